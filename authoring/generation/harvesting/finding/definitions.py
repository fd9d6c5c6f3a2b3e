"""The public functions and classes of Python files, as targets."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from authoring.errors import AuthoringError
from authoring.generation.harvesting.finding import describing
from authoring.generation.harvesting.finding.library import File, module_parts, open_file
from authoring.generation.harvesting.finding.licences import attribution
from authoring.generation.harvesting.finding.linking import Linker, Scope
from authoring.generation.harvesting.finding.screening import screen_code, screen_definition
from authoring.generation.harvesting.targets import Cause, Passed, SuiteCalls, Target, Test, Unfit, costing_only_itself
from authoring.source.text import Definition
from authoring.spec.workspace import slug
from authoring.values import to_json

_STEM_LENGTH = 80
_NO_DESCRIPTION = "Starter: state the rule, exactly enough for a stranger to write the reference."


class Linked(NamedTuple):
    code: str
    entry: str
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


def linked(file: File, node: Definition, tests: Iterable[Test], classes: Iterable[str] = ()) -> Linked:
    """`classes` are those whose instances it may be given."""
    screen_definition(node)
    linker, scope, rewritten = Linker(), _own_module(file), []
    with unreadable_as_unfit():
        entry = linker.add(file, node.name, called=None if isinstance(node, ast.ClassDef) else "reference")
        own = len(linker.statements)
        code = "".join(f"{statement}\n" for statement in linker.statements)
        if not entry:
            raise Unfit(Cause.NOT_ALONE, "its name is bound again, to a module")
        screen_code(code, entry)
        for name in classes:
            linker.add(file, name)
    for test in tests:
        with suppress(Unfit), unreadable_as_unfit():
            rewritten.append(test._replace(source=linker.rewritten(test.source, file, scope)))
    return Linked(code, entry, tuple(linker.statements[own:]), tuple(rewritten))


def _own_module(file: File) -> Scope:
    """Examples often say `module.function(...)` without importing the module."""
    parts = module_parts(file.path) if file.path else ()
    names = {parts[0]: file.imported(parts[0]), parts[-1]: file} if parts else {}
    return {name: module for name, module in names.items() if not file.module.defines(name)}


def definition_target(
    path: Path, file: File, node: Definition, suite: SuiteCalls, licence: str | None, *, is_for_editing: bool = False
) -> Target:
    """One that `is_for_editing` may lack a description, which its author will write."""
    assert file.path
    tree, key, parts = file.tree, f"{file.path.resolve()}::{node.name}", module_parts(file.path)
    if key in suite.failures:
        raise Unfit(Cause.FAILS_TESTS, suite.failures[key])
    sessions = suite.sessions.get(key, [])
    annotations = describing.annotations(node)
    annotated = re.findall(r"\b[A-Z]\w*", to_json([list(each.values()) for each in annotations.values()]))
    classes = sorted({*annotated, *re.findall(r'"\$(?:class|enum|namedtuple) (\w+)"', to_json(sessions))})
    tests = [*describing.doctests(node, tree), *describing.written_calls(node.name, describing.docstring(node))]
    tests += [] if tests or sessions else describing.borrowed_calls(node, tree)
    description = describing.description(node, tree)
    parts_linked = linked(file, node, tests, classes)
    return Target(
        origin=f"{path}::{node.name}",
        name=node.name,
        stem=stem_of(*parts, node.name),
        category=".".join(parts[:-1] if len(parts) > 2 else parts),
        description=(description or _NO_DESCRIPTION) if is_for_editing else describing.require_description(description),
        attribution=attribution(file.path, file.text, licence),
        annotations=annotations,
        sessions=sessions,
        **parts_linked._asdict(),
    )


def file_at(path: Path, source: Path) -> File:
    return open_file(path.resolve(), source.resolve())


def file_targets(path: Path, source: Path, suite: SuiteCalls, licence: str | None) -> Iterator[Target | Passed]:
    file = file_at(path, source)
    for node in describing.public_definitions(file.tree):
        try:
            with unreadable_as_unfit():
                target = definition_target(path, file, node, suite, licence)
        except Unfit as unfit:
            yield Passed(f"{path}::{node.name}", unfit.skip)
        else:
            yield target
