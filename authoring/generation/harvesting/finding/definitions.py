"""The public functions and classes of a source's files, as targets."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from authoring.errors import AuthoringError, bad_input
from authoring.files import python_text
from authoring.generation.harvesting.evidence import Evidence
from authoring.generation.harvesting.finding import describing, parameter_types
from authoring.generation.harvesting.finding.manuals import Manual
from authoring.generation.harvesting.finding.screening import (
    screen_calls,
    screen_code,
    screen_definition,
    screen_excerpt,
)
from authoring.generation.harvesting.projects.source import CodeSource
from authoring.generation.harvesting.targets import Cause, Passed, SuiteCalls, Target, Test, Unfit, costing_only_itself
from authoring.generation.inference.literals import IMPORTS
from authoring.generation.inference.rendering import MODEL_NAMES
from authoring.licensing.attribution import attribution
from authoring.source.excerpts import excerpt
from authoring.source.library import File, Symbol, resolve
from authoring.source.linking import Linker, Scope
from authoring.source.program import Program
from authoring.source.text import Definition, syntax_error
from authoring.source.versions import why_invalid
from authoring.spec.workspace import slug
from authoring.values import to_json

_STEM_LENGTH = 80
_NO_DESCRIPTION = "Starter: state the rule, exactly enough for a stranger to write the reference."


class Linked(NamedTuple):
    """A definition as a program of one file, in which a function is called `reference`, and its tests to match."""

    program: Program
    setup: tuple[str, ...]
    tests: tuple[Test, ...]


def stem_of(*words: str) -> str:
    """`pkg-rotate` rather than `pkg-rotate-rotate`."""
    slugs = [slug(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", word) if word is words[-1] else word) for word in words]
    kept = [one for one, later in zip(slugs, [*slugs[1:], ""]) if one and not f"{later}-".startswith(f"{one}-")]
    return "-".join(kept)[-_STEM_LENGTH:].strip("-") or "harvested"


@contextmanager
def unreadable_as_unfit() -> Iterator[None]:
    """A sibling module that can't be read is no fault of this file's."""
    try:
        with costing_only_itself():
            yield
    except AuthoringError as error:
        raise Unfit(Cause.NOT_ALONE, str(error)) from None


def linker() -> Linker:
    return Linker(MODEL_NAMES, IMPORTS)


def linked(file: File, node: Definition, tests: Iterable[Test], classes: Iterable[str] = ()) -> Linked:
    """`classes` are those whose instances it may be given."""
    screen_definition(node)
    linking, scope, rewritten = linker(), _own_module(file), []
    with unreadable_as_unfit():
        entry = linking.add(file, node.name, called=None if isinstance(node, ast.ClassDef) else "reference")
        own = len(linking.statements)
        code = "".join(f"{statement}\n" for statement in linking.statements)
        if not entry:
            raise Unfit(Cause.NOT_ALONE, "its name is bound again, to a module")
        screen_code(code, entry)
        for name in classes:
            linking.add(file, name)
    for test in tests:
        with suppress(Unfit), unreadable_as_unfit():
            rewritten.append(test._replace(source=linking.rewritten(test.source, file, scope)))
    return Linked(Program.single(code, entry), tuple(linking.statements[own:]), tuple(rewritten))


def _own_module(file: File) -> Scope:
    """Examples often say `module.function(...)` without importing the module."""
    parts = file.name.split(".")
    names = {parts[0]: file.imported(parts[0]), parts[-1]: file} if file.path else {}
    return {name: module for name, module in names.items() if not file.module.defines(name)}


class SourceModule:
    """One file of a source. Raises `AuthoringError` if it can't be read."""

    def __init__(self, source: CodeSource, path: str, manual: Manual | None = None) -> None:
        self.source, self.path, self.manual = source, path, manual or Manual({})
        if problem := source.copy.problems.get(path):
            raise bad_input(problem.message, source.shown(path))
        if error := syntax_error(text := python_text(source.copy.contents[path], source.shown(path))):
            raise bad_input(why_invalid(text, error), source.shown(path), error.lineno)
        self.file, self.layout = source.file(path)
        self.real_path = source.copy.top / path
        self._index = describing.Index(self.file.tree)

    def targets(self, suite: SuiteCalls, licence: str | None) -> Iterator[Target | Passed]:
        for node in describing.public_definitions(self.file.tree):
            try:
                with unreadable_as_unfit():
                    target = self.target(node, suite, licence)
            except Unfit as unfit:
                yield Passed(f"{self.source.shown(self.path)}::{node.name}", unfit.skip)
            else:
                yield target

    def target(self, node: Definition, suite: SuiteCalls, licence: str | None, *, is_copied: bool = False) -> Target:
        """One that `is_copied` out of its package is for an author to edit, who will also write a missing contract."""
        file, source, parts = self.file, self.source, self.file.name.split(".")
        key = f"{self.real_path.resolve()}::{node.name}"
        screen_definition(node)
        evidence = suite.evidence.get(key, Evidence())
        annotations = parameter_types.annotations(node)
        annotated = re.findall(r"\b[A-Z]\w*", to_json([list(each.values()) for each in annotations.values()]))
        passed = to_json([[call.args, call.keywords] for session in evidence.sessions for call in session])
        classes = sorted({*annotated, *re.findall(r'"\$(?:class|enum|namedtuple|subclass) (\w+)"', passed)})
        screen_calls(node, self._index.imported)
        program = None if is_copied else self._program(node, classes)
        if evidence.failure:
            raise Unfit(Cause.FAILS_TESTS, evidence.failure)
        manual = self.manual.entries.get(node.name, "")
        tests = [*self._index.doctests(node), *describing.written_calls(node.name, describing.docstring(node))]
        tests += describing.examples_in(manual, is_checked=False)
        tests += [] if tests or evidence.sessions else self._index.borrowed_calls(node)
        if not evidence.sessions:
            tests += describing.written_calls(node.name, self.manual.calls_of(node.name))
        description = describing.description(node, self._index, manual)
        code = Linked(program, (), tuple(tests)) if program else linked(file, node, tests, classes)
        paths = [source.copy.top / self.layout.imports / span.path for span in code.program.excerpt]
        carried = [path for path in program.files if path.endswith(".py")] if program else []
        imported = [source.copy.top / self.layout.imports / path for path in carried]
        is_standard = source.copy.top == Path(os.__file__).resolve().parent
        return Target(
            origin=f"{source.shown(self.path)}::{node.name}",
            stored_origin=f"{source.shown(self.path, source.public_name)}::{node.name}",
            standard_origin=f"{file.name}.{node.name}" if is_standard else "",
            name=node.name,
            is_class=isinstance(node, ast.ClassDef),
            stem=stem_of(*parts, node.name),
            category=".".join(parts[:-1] if len(parts) > 2 else parts),
            description=description or (_NO_DESCRIPTION if is_copied else ""),
            attribution=attribution([self.real_path, *paths], source.path, licence, imported),
            annotations=annotations,
            evidence=evidence,
            is_library=True,
            layout=self.layout if program else None,
            **code._asdict(),
        )

    def _program(self, node: Definition, classes: Iterable[str]) -> Program:
        if "." in self.file.path.removesuffix(".py"):
            raise Unfit(Cause.NOT_ALONE, "a file with a dot in its path cannot be imported")
        if resolve(self.file, node.name) != Symbol(self.file, node.name):
            raise Unfit(Cause.NOT_ALONE, "its name is bound again, by an import")
        spans = excerpt(self.file, node.name, filter(None, map(self._class_named, classes)))
        screen_excerpt(self.file.library, spans, self.source.providers.keys())
        return self.source.program(self.file, self.layout, node.name, spans)

    def _class_named(self, name: str) -> Symbol | None:
        """A test may pass a class that the module never names, or names only for type checkers."""
        if isinstance(found := resolve(self.file, name), Symbol):
            return found if isinstance(found.file.binders[found.name][-1], ast.ClassDef) else None
        top = self.file.name.partition(".")[0]
        paths = self.file.library.classes.get(name, ())
        return next((Symbol(self.file.library.file(path), name) for path in paths if path.startswith(f"{top}/")), None)
