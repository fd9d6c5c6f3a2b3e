"""The tasks of a dataset, as targets."""

import ast
import copy
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from authoring.errors import AuthoringError, Problem, bad_input
from authoring.generation.harvesting.datasets.layouts import Task, tasks
from authoring.generation.harvesting.datasets.rows import dataset_name, is_dataset, placed
from authoring.generation.harvesting.datasets.rows import rows as dataset_lines
from authoring.generation.harvesting.finding import describing, parameter_types
from authoring.generation.harvesting.finding.definitions import linked, linker, stem_of, unreadable_as_unfit
from authoring.generation.harvesting.finding.screening import screen_calls, screen_code
from authoring.generation.harvesting.targets import Passed, Target, Test, Unfit, costing_only_itself
from authoring.licensing.attribution import Attribution, stated_license
from authoring.source.library import File
from authoring.source.module import Module
from authoring.source.renaming import renamed, unused_name
from authoring.source.scopes import bound_name, parameters
from authoring.source.text import Definition, Import, parse
from authoring.spec.workspace import slug

__all__ = ["dataset_lines", "dataset_targets", "is_dataset"]
_SHOWN_TESTS, _LONGEST_SHOWN_TEST = 3, 400


def dataset_targets(path: Path, licence: str | None) -> Iterator[Target | Passed | Problem]:
    for number, task in tasks(path):
        if isinstance(task, Problem):
            yield task
            continue
        try:
            with costing_only_itself():
                target = _target(dataset_name(path), task, licence)
        except AuthoringError as error:
            yield placed(error.problems[0].message, path, number)
        except Unfit as unfit:
            yield Passed(task.id, unfit.skip)
        else:
            yield target


def _target(dataset: str, task: Task, licence: str | None) -> Target:
    file = File(task.code)
    definitions = {each.name: each for each in file.tree.body if isinstance(each, Definition)}
    node = definitions[task.entry]
    screen_calls(node, describing.Index(file.tree).imported)
    # A statement's own examples are often loosely written, so only the tests can fail a solution.
    examples = [
        each._replace(output=None, is_binding=False) for each in describing.Index(ast.Module([], [])).doctests(node)
    ]
    listed = [Test(call := f"{task.entry}(*{each!r})", call, is_binding=False) for each in task.inputs]
    parts = linked(file, node, [*(Test(each, each) for each in task.tests), *examples, *listed])
    stated = task.license
    return Target(
        origin=task.id,
        stored_origin=task.id,
        is_class=isinstance(node, ast.ClassDef),
        name=task.entry,
        stem=stem_of(dataset, slug(task.id)),
        category=dataset or "Tasks",
        description=_statement(task, file, definitions, parts.program.code),
        attribution=Attribution(stated_license(licence or stated), dataset),
        annotations=parameter_types.annotations(node),
        bug=_known_bug(task, parts.program.code) if task.buggy_code and parts.program.entry == "reference" else "",
        precondition=_precondition(task, node),
        **parts._asdict(),
    )


def _precondition(task: Task, node: Definition) -> str:
    """EvalPlus's `contract` is written to open the function's body. It may use what the solution imports."""
    if not task.contract or not isinstance(node, ast.FunctionDef):
        return ""
    signature = copy.deepcopy(node.args)
    for each in parameters(signature):
        each.annotation = None
    imports = [each for each in parse(task.code).body if isinstance(each, Import)]
    used = [each for each in imports if any(str(bound_name(alias)) in task.contract for alias in each.names)]
    body = "\n".join(map(ast.unparse, [*used, *parse(task.contract).body]))
    return f"def precondition({ast.unparse(signature)}):\n{textwrap.indent(body or 'pass', '    ')}"


def _statement(task: Task, file: File, definitions: dict[str, Definition], code: str) -> str:
    """With the other functions of the prompt that it refers to."""
    if task.text:
        # Such a statement is too short to stand without its tests, which is how MBPP is always posed.
        first, *others = [each for each in task.tests if "assert" in each][:_SHOWN_TESTS] or [""]
        shown = "\n".join([first, *(each for each in others if len(each) <= _LONGEST_SHOWN_TEST)])
        return f"{task.text}\n\n{shown}".strip()
    text = describing.docstring(definitions[task.entry])
    parts = [text]
    for name, other in definitions.items():
        if name != task.entry and name in text and describing.docstring(other):
            is_used = Module(code).line_of(name) is not None  # its code may come to hold a fault
            parts.append(f"{name}: {describing.docstring(other)}" if is_used else file.source.segment(other))
    return "\n\n".join(parts)


def _known_bug(task: Task, reference: str) -> str:
    """The buggy code, sharing the reference's helpers unless any of its own differ."""
    with suppress(Unfit), unreadable_as_unfit():
        linking = linker()
        if linking.add(File(task.buggy_code), task.entry, called="given"):
            screen_code("\n".join(linking.statements) + "\n", "reference")
            theirs, ours = Module("\n".join(linking.statements) + "\n").statements, Module(reference).statements
            shared, bound = {each.text for each in ours}, {name for each in ours for name in each.binds}
            fresh = [each for each in theirs if each.text not in shared]
            if not any(each.binds & bound for each in fresh):
                return "".join(f"{each.text}\n" for each in fresh)
            fresh = [each for each in theirs if each.text not in shared or not each.imports]
            names = {name: unused_name(name, bound) for each in fresh for name in each.binds}
            return renamed("".join(f"{each.text}\n" for each in fresh), names)
    raise bad_input(f"its buggy code is not valid Python that defines `{task.entry}` and stands alone")
