"""One layout for all stages, so that they differ only at the fault.

Black is slow, and stages share most of their code. So each definition is formatted once, by itself, wherever the
blank lines that black would put around it are certain.
"""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from authoring.source.caching import cached_by_code
from authoring.source.pieces import pieces, shared_source
from authoring.source.stripping import is_bare_string
from authoring.source.text import Definition, Function, Source

_LINE_LENGTH = 100
_REACHES_ACROSS_STATEMENTS = re.compile(r"#.*\b(fmt|yapf):|[\f\r]")
# Black keeps a comment with the definition after it, and lets stubs such as `def f(): ...` stand close together.
_BINDS_TO_NEXT = re.compile(r"(#.*|\.\.\.[ )\n]*)\s*\Z")
_ANY_CLASS = "class _:\n"
_SHORTEST_CLASS_TO_CUT = 30


@lru_cache(maxsize=256)
def formatted(code: str) -> str:
    try:
        parts = pieces(code)
    except SyntaxError:  # black may know a newer Python
        parts = []
    if not parts or not code.strip() or _REACHES_ACROSS_STATEMENTS.search(code):
        return _black(code)
    return "\n\n".join(map(_formatted_section, _sections(parts)))


def _sections(parts: list[Source]) -> Iterator[str]:
    """Each definition, and each run of other statements."""
    section = parts[0].text
    for before, after in pairwise(parts):
        if _is_set_apart(before, after):
            yield section
            section = ""
        section += after.text
    yield section


def _is_set_apart(before: Source, after: Source) -> bool:
    edges = [*before.tree.body[-1:], *after.tree.body[:1]]
    if len(edges) < 2 or any(map(is_bare_string, edges)):
        return False  # a docstring has rules of its own
    return any(isinstance(edge, Definition) for edge in edges) and not _binds_to_next(before.text)


def _binds_to_next(text: str) -> bool:
    return bool(_BINDS_TO_NEXT.search(text.rstrip().rpartition("\n")[2]))


@cached_by_code
def _formatted_section(section: str) -> str:
    head, *methods = _cut_at_methods(section)
    return "\n".join([_black(head), *(_black(_ANY_CLASS + each).removeprefix(_ANY_CLASS) for each in methods)])


def _cut_at_methods(section: str) -> list[str]:
    if section.count("\n") < _SHORTEST_CLASS_TO_CUT or "class" not in section:
        return [section]
    source = shared_source(section)
    body = source.tree.body
    members = body[0].body[1:] if len(body) == 1 and isinstance(body[0], ast.ClassDef) else []
    starts = [section.rindex("\n", 0, source.start(each)) + 1 for each in members if isinstance(each, Function)]
    cuts = [start for start in starts if not _binds_to_next(section[:start])]
    return [section[start:end] for start, end in pairwise([0, *cuts, len(section)])]


@cached_by_code
def _black(code: str) -> str:
    # Importing it takes a sixth of a second, and most commands format nothing.
    import black
    from black.mode import TargetVersion
    from black.parsing import InvalidInput

    def with_targets(*versions: TargetVersion) -> str:
        mode = black.Mode(target_versions=set(versions), line_length=_LINE_LENGTH, magic_trailing_comma=False)
        return black.format_str(code, mode=mode)

    try:
        return with_targets(TargetVersion.PY39)
    except InvalidInput:
        return with_targets()
