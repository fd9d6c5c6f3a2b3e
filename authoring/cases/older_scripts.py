"""Cut the code out of a script, for the records that don't hold it: those of formats 1 and 2, and foreign ones."""

import ast
import re
from functools import lru_cache

from authoring.source.text import Source, SourceError, Splice, spliced, syntax_error
from authoring.source.versions import why_invalid

_TITLE = '"""A Failure Map reproducer. It needs only the Python standard library."""\n'
_JUDGE = "\n\n# The judge, as more than one result may be right.\n"
_RUNTIME_STARTS = ("\n# The checks. Their names", "\nclass NotJSON(")


def _code_and_checks(script: str) -> tuple[str, str]:
    """Of a foreign script, all is code. Ours is cut from the end, since the code's strings may hold anything."""
    table = max(script.rfind("\ncases = [\n"), script.rfind("\n    cases = [\n"))
    runtime = max(script.rfind(mark, 0, table) for mark in _RUNTIME_STARTS) + 1
    if not script.startswith(_TITLE) or not runtime:
        return script, ""
    return script[script.find("\n\n\n") + 3 : runtime], script[runtime:table]


def stage_code(script: str, entry: str) -> str:
    code, checks = _code_and_checks(script)
    if checks and not _calls_accept(checks):
        return code.rstrip() + "\n"
    return code.rpartition(_JUDGE)[0].rstrip() + "\n" if _JUDGE in code else _lifted(code, entry)


def accept_code(script: str) -> str | None:
    code, checks = _code_and_checks(script)
    if not _calls_accept(checks):
        return None
    return code.rpartition(_JUDGE)[2].rstrip() + "\n" if _JUDGE in code else _lifted(code, "accept")


def step_limit(script: str) -> int | None:
    guard = re.search(r"(?:outcome_within|within_steps)\((\d{1,10}), ", _code_and_checks(script)[1])
    return int(guard[1]) if guard else None


def _calls_accept(checks: str) -> bool:
    return bool(re.search(r"= (is_)?accepted\(accept, ", checks))


@lru_cache(maxsize=64)
def _lifted(text: str, entry: str) -> str:
    # Imported late, as scoring seldom gets here and black is slow to load.
    from authoring.source.formatting import formatted
    from authoring.source.lifting import lift
    from authoring.source.module import Module

    if error := syntax_error(text):
        raise SourceError(f"the script {why_invalid(text, error)}")
    module = Module(text)
    if module.line_of(entry) is None:
        raise SourceError(f"the script does not define `{entry}`")
    return formatted(_without_repeated_imports(lift(module, entry)))


def _without_repeated_imports(code: str) -> str:
    """A stage may import what `accept` or the script around it imports too."""
    source = Source(code)
    seen: set[str] = set()
    repeats = []
    for node in source.tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            if source.segment(node) in seen:
                repeats.append(Splice(source.start(node), source.end(node) + 1, ""))
            seen.add(source.segment(node))
    return spliced(code, repeats)
