"""The program that a candidate's text stands for. It needs only the standard library, as Harbor tasks carry a copy."""

import ast
import re
from contextlib import suppress
from dataclasses import replace

from authoring import limits
from authoring.scoring.harness import Harness
from authoring.scoring.replies import NoCode, candidate_source, defines
from authoring.scoring.replies.patching import patched
from authoring.scoring.replies.scanning import scan
from authoring.scoring.statements import BUILTINS, binds, parsing, reads, statements_of
from authoring.source.program import Program, statement_spans
from authoring.source.text import Import, syntax_error

_FILE_HEADER = re.compile(r"(?m)^--- .*\n\+\+\+ (\S+).*\n")


def candidate_program(harness: Harness, text: str) -> Program:
    """Raises `NoCode`. A case whose scripts hold a copy lifted out of a package takes a repair of either."""
    if len(text) > limits.SOURCE_BYTES:
        raise NoCode(f"it is larger than the limit of {limits.SOURCE_BYTES // limits.MB} MB")
    text, broken = harness.without_script_checks(text), harness.broken
    if broken.is_package:
        return _in_package(broken, text)
    project = harness.project[0] if harness.project else None
    if project and _names_a_file(project, text):
        with suppress(NoCode):
            return _in_package(project, text)
    try:
        source = candidate_source(text, broken.code, harness.convention.entry)
    except NoCode:
        if project:
            with suppress(NoCode):
                return _in_package(project, text)
        raise
    if project and _needs_its_package(project, source, text, harness.convention.entry):
        return _in_package(project, text)
    return broken.patched(source)


def _needs_its_package(project: Program, source: str, text: str, entry: str) -> bool:
    statements = statements_of(source) or []
    if project.entry != entry and defines(text, project.entry) and not defines(text, entry):
        return True
    tops = {path.split("/")[0].removesuffix(".py") for path in project.files}
    for node in (node for each in statements for node in ast.walk(each) if isinstance(node, Import)):
        modules = [each.name for each in node.names] if isinstance(node, ast.Import) else [node.module or ""]
        if getattr(node, "level", 0) or any(module.partition(".")[0] in tops for module in modules):
            return True
    undefined = reads(*statements) - binds(*statements) - BUILTINS
    return any(re.search(rf"\b{name}\b", file) for name in undefined for file in project.files.values())


def _in_package(broken: Program, text: str) -> Program:
    if (files := _carried_files(text)) and not files.keys().isdisjoint(broken.files):
        return _with_files(broken, {**broken.files, **files})
    if _names_a_file(broken, text) and not defines(text, broken.entry) and (program := _with_diffs(broken, text)):
        return program
    is_solution = broken.entry != "solve" and defines(text, "solve") and not defines(text, broken.entry)
    source = candidate_source(text, "", "solve") if is_solution else candidate_source(text, broken.code, broken.entry)
    with parsing:
        if error := syntax_error(source):
            raise NoCode(f"it is not valid Python: {error.msg} on line {error.lineno}")
        return broken.patched(source, is_whole=binds(*broken.nodes) <= binds(*statements_of(source) or []))


def _path_in(program: Program, name: str) -> str | None:
    """A diff's path starts in any folder above the package, or inside it."""
    name = re.sub(r"^[ab]/", "", name)
    matches = [path for path in program.files if f"/{name}".endswith(f"/{path}") or path.endswith(f"/{name}")]
    return max(matches, key=lambda path: (path in {span.path for span in program.excerpt}, len(path)), default=None)


def _names_a_file(program: Program, text: str) -> bool:
    return any(_path_in(program, name) for name in _FILE_HEADER.findall(text))


def _with_diffs(broken: Program, text: str) -> Program | None:
    """A diff of the real files, which may change what the excerpt doesn't hold."""
    files = dict(broken.files)
    for hunk in scan(text).hunks:
        if not (path := _path_in(broken, hunk.path)):
            continue  # a test or a changelog
        if (changed := patched(files[path], [hunk])) is None:
            return None
        files[path] = changed
    return _with_files(broken, files) if files != broken.files else None


def _carried_files(text: str) -> dict[str, str] | None:
    """The script of a package's case holds its files, which a learner edits there."""
    for each in statements_of(text) or [] if "FILES = {" in text else []:
        if isinstance(each, ast.Assign) and binds(each) == {"FILES"}:
            with suppress(ValueError, TypeError, AttributeError):
                return {str(path): str(code) for path, code in ast.literal_eval(each.value).items()}
    return None


def _with_files(broken: Program, files: dict[str, str]) -> Program:
    """Its excerpt gains each statement that was changed."""
    excerpt = []
    for path in dict.fromkeys(span.path for span in broken.excerpt):
        with parsing:
            if error := syntax_error(files[path]):
                raise NoCode(f"it leaves {path} with a syntax error on line {error.lineno}: {error.msg}")
            old, new = statement_spans(path, broken.files[path]), statement_spans(path, files[path])
        others = {ast.dump(node) for span, node in old.items() if span not in broken.excerpt}
        excerpt += [span for span, node in new.items() if ast.dump(node) not in others]
    return replace(broken, files=files, excerpt=tuple(excerpt))
