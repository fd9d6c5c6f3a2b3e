"""A package's program as a folder: write one out to be edited, and read an edited one back."""

import ast
import io
import tokenize
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from authoring import limits
from authoring.errors import AuthoringError, bad_input
from authoring.files import python_text, read_bytes
from authoring.source.excerpts import excerpt
from authoring.source.library import Library, Symbol, resolve
from authoring.source.program import Program
from authoring.spec.projects import Layout, Project, is_inside
from authoring.spec.trees import is_library_file, source_tree


def checkout_files(program: Program, layout: Layout, project: Project | None) -> dict[str, bytes]:
    """The SOURCE folder with a stage's edit. Without its project, only the files that the program needs."""
    original = project.library(layout.imports).files if project else {}
    contents = dict(project.contents) if project else {}
    for path, text in program.files.items():
        if original.get(path) != text:
            contents[layout.imports + path] = _saved_like(contents.get(layout.imports + path, b""), text)
    return {
        path.removeprefix(layout.folder): data
        for path, data in contents.items()
        if path.startswith(layout.folder) and is_inside(path) and not _is_installers(path)
    }


def _saved_like(original: bytes, text: str) -> bytes:
    """With the file's own encoding and line ends, so that the edit is all that differs."""
    encoding, _ = tokenize.detect_encoding(io.BytesIO(original or text.encode()).readline)
    return (text.replace("\n", "\r\n") if b"\r\n" in original else text).encode(encoding)


def _is_installers(path: str) -> bool:
    return path.endswith(".dist-info/METADATA")


def program_in(folder: Path, layout: Layout, broken: Program) -> Program:
    """The program that an edited copy of the SOURCE folder holds. Its tests and configuration are not taken."""
    files = {path: text for path, text in broken.files.items() if not layout.in_folder(path) or _is_installers(path)}
    library = Library(files | dict(_sources_in(folder, layout, broken.files)))
    module = library.module(broken.module)
    if not module or module.path not in library.files:
        expected = layout.in_folder(next(span.path for span in reversed(broken.excerpt)))
        raise bad_input(f"has no {expected}, so it is no copy of the source; `fm-author checkout` writes one", folder)
    needed = [path for path in broken.files if path in library.files]
    reached = library.reached_from([module.path, *(path for path in needed if path.endswith(".py"))])
    files = {path: library.files[path] for path in sorted({*needed, *(file.path for file in reached)})}
    program = replace(broken, files=files, excerpt=())
    with suppress(SyntaxError, ValueError, RecursionError):  # loading it will say what is wrong
        beside = _classes_in(library, broken)
        program = replace(program, excerpt=excerpt(module, broken.entry, beside))
    return program


def _sources_in(folder: Path, layout: Layout, known: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for relative, file in source_tree(folder):
        whole = layout.folder + relative
        path = whole.removeprefix(layout.imports)
        is_source = path.endswith(".py") and is_library_file(relative)
        if whole.startswith(layout.imports) and (path in known or is_source):
            try:
                data = read_bytes(file, limits.SOURCE_BYTES)
                yield path, python_text(data, str(file)) if path.endswith(".py") else data.decode(errors="replace")
            except AuthoringError:
                if path in known:
                    raise


def _classes_in(library: Library, program: Program) -> list[Symbol]:
    """The classes of a program's excerpt, where another copy of its package has them."""
    found = (
        resolve(library.file(span.path), node.name)
        for span, node in zip(program.excerpt, program.nodes)
        if isinstance(node, ast.ClassDef)
    )
    return [each for each in found if isinstance(each, Symbol)]
