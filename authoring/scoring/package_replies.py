"""A reply as a repair of a package: a diff of its files, changed definitions, or a program that defines `solve`.

It needs only the standard library, as Harbor tasks carry a copy.
"""

import ast
import re
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from authoring.scoring.replies import NoCode, candidate_source, defines
from authoring.scoring.replies.overlaying import with_members
from authoring.scoring.replies.patching import patched
from authoring.scoring.replies.scanning import scan
from authoring.scoring.statements import BUILTINS, binds, reads, statements_of
from authoring.source.program import Program, statement_spans
from authoring.source.text import Import, syntax_error

_FILE_HEADER = re.compile(r"(?m)^[ \t]*--- .*\n[ \t]*\+\+\+ (\S+)")


def program_of(broken: Program, text: str) -> Program:
    """Raises `NoCode`."""
    if (files := _carried_files(text)) and not files.keys().isdisjoint(broken.files):
        return _with_files(broken, {**broken.files, **files})
    if names_a_file(broken, text) and not defines(text, broken.entry) and (program := _with_diffs(broken, text)):
        return program
    if broken.entry == "solve" or not defines(text, "solve") or defines(text, broken.entry):
        return _with_definitions(broken, text)
    source = _valid(candidate_source(text, "", "solve"))
    statements = statements_of(source) or []
    changes = binds(*(each for each in statements if not isinstance(each, Import))) & binds(*broken.nodes)
    if changes and uses_package(broken, source) and not re.search(rf"\b{broken.entry}\b", source):
        # It is the excerpt, with the entry called `solve`. The rest of the package must see its changes.
        return _with_definitions(broken, re.sub(r"\bsolve\b", broken.entry, source))
    return _with_imports(broken.with_solution(source), broken)


def uses_package(package: Program, source: str) -> bool:
    """Whether a program imports from a package, or takes one of its names for granted."""
    statements, tops = statements_of(source) or [], _top_names(package)
    for node in (node for each in statements for node in ast.walk(each) if isinstance(node, Import)):
        modules = [each.name for each in node.names] if isinstance(node, ast.Import) else [node.module or ""]
        if getattr(node, "level", 0) or any(module.partition(".")[0] in tops for module in modules):
            return True
    undefined = reads(*statements) - binds(*statements) - BUILTINS
    return any(re.search(rf"\b{name}\b", file) for name in undefined for file in package.files.values())


def names_a_file(package: Program, text: str) -> bool:
    return any(_path_in(package, name) for name in _FILE_HEADER.findall(text))


def _top_names(package: Program) -> set[str]:
    return {path.split("/")[0].removesuffix(".py") for path in package.files}


def _valid(source: str) -> str:
    if error := syntax_error(source):
        raise NoCode(f"it is not valid Python: {error.msg} on line {error.lineno}")
    return source


def _with_definitions(broken: Program, text: str) -> Program:
    """Code outside the excerpt may call any method, so a class keeps those that the reply leaves out."""
    source = _valid(candidate_source(text, broken.code, broken.entry))
    given = statements_of(source) or []
    members = binds(*(member for each in broken.nodes if isinstance(each, ast.ClassDef) for member in each.body))
    if (whole := with_members(given, broken.nodes, members)) is not given:
        source = ast.unparse(ast.Module(whole, []))
    return _with_imports(broken.patched(source, is_whole=binds(*broken.nodes) <= binds(*whole)), broken)


def _with_imports(program: Program, broken: Program) -> Program:
    """A prompt shows several files in one block, so a reply may use one file's name in another without importing it."""
    homes = {name: span.path for span, node in zip(program.excerpt, program.nodes) for name in binds(node)}
    homes = {name: span.path for span, node in zip(broken.excerpt, broken.nodes) for name in binds(node)} | homes
    old_names = reads(*broken.nodes)
    files = dict(program.files)
    for path, pairs in groupby(zip(program.excerpt, program.nodes), lambda pair: pair[0].path):
        names = reads(*(node for _, node in pairs))
        if foreign := [name for name in sorted(names) if homes.get(name, path) != path]:
            known = binds(*statements_of(files[path]) or [])
            known |= reads(*statements_of(broken.files.get(path, "")) or []) & old_names
            # At the end of the file, no line of the excerpt moves.
            files[path] += "".join(
                f"\nfrom {_module(homes[name])} import {name}\n" for name in foreign if name not in known
            )
    return program if files == program.files else replace(program, files=files)


def _module(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _path_in(package: Program, name: str) -> str | None:
    """A diff's path starts in any folder above the package, or inside it."""
    name = re.sub(r"^[ab]/", "", name)
    matches = [path for path in package.files if f"/{name}".endswith(f"/{path}") or path.endswith(f"/{name}")]
    return max(matches, key=lambda path: (path in {span.path for span in package.excerpt}, len(path)), default=None)


def _new_path(package: Program, name: str) -> str | None:
    """That of a module which a diff adds to the package."""
    parts = name.split("/")
    start = max((at for at, part in enumerate(parts[:-1]) if part in _top_names(package)), default=None)
    return None if start is None or not name.endswith(".py") else "/".join(parts[start:])


def _with_diffs(broken: Program, text: str) -> Program | None:
    """A diff of the real files, which may change what the excerpt doesn't hold."""
    files, answer = dict(broken.files), scan(text.replace("\r\n", "\n"))
    for name, group in groupby([*answer.hunks, *answer.additions], lambda hunk: hunk.path):
        first, *_ = hunks = list(group)
        if path := _path_in(broken, name):
            if (changed := patched(files[path], hunks)) is None:
                return None
            files[path] = changed
        elif (path := _new_path(broken, name)) and not (first.before or first.removed or first.after):
            files[path] = "\n".join(first.added) + "\n"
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
        if error := syntax_error(files[path]):
            raise NoCode(f"it leaves {path} with a syntax error on line {error.lineno}: {error.msg}")
        old, new = statement_spans(path, broken.files[path]), statement_spans(path, files[path])
        others = {ast.dump(node) for span, node in old.items() if span not in broken.excerpt}
        excerpt += [span for span, node in new.items() if ast.dump(node) not in others]
    return replace(broken, files=files, excerpt=tuple(excerpt))
