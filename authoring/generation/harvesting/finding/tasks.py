"""The rows of a dataset in the HumanEval or the MBPP layout, as targets."""

import ast
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import read_jsonl, require_writable
from authoring.generation.harvesting.finding import describing
from authoring.generation.harvesting.finding.definitions import linked, stem_of, unreadable_as_unfit
from authoring.generation.harvesting.finding.library import File
from authoring.generation.harvesting.finding.licences import UNKNOWN
from authoring.generation.harvesting.finding.linking import Linker
from authoring.generation.harvesting.finding.screening import screen_code
from authoring.generation.harvesting.targets import Attribution, Passed, Target, Test, Unfit, costing_only_itself
from authoring.source.module import Module
from authoring.source.renaming import renamed, unused_name
from authoring.source.text import Definition, parse, syntax_error
from authoring.spec.workspace import slug

SUFFIXES = (".jsonl", ".jsonl.gz")
_SHOWN_TESTS, _LONGEST_SHOWN_TEST = 3, 400
Row = dict[str, Any]


class _Task(NamedTuple):
    code: str
    entry: str
    text: str
    """The statement, where it is not in the code."""
    tests: list[str]
    buggy_code: str


def is_dataset(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES)


def dataset_lines(path: Path) -> Iterator[tuple[int, Row | Problem]]:
    try:
        yield from read_jsonl(path)
    except AuthoringError as error:
        yield 0, error.problems[0]


def dataset_targets(path: Path, licence: str | None) -> Iterator[Target | Passed | Problem]:
    for number, row in dataset_lines(path):
        if isinstance(row, Problem):
            yield row
            continue
        try:
            _require_id(row)
            task = _human_eval_task(row) if "canonical_solution" in row or "entry_point" in row else _mbpp_task(row)
            with costing_only_itself():
                target = _target(path, row, task, licence)
        except AuthoringError as error:
            yield Problem(error.problems[0].message, str(path), number)
        except Unfit as unfit:
            yield Passed(str(row["task_id"]), unfit.skip)
        else:
            yield target


def _require_id(row: Row) -> None:
    require_writable(row, "")
    if isinstance(number_id := row.get("task_id"), float) and number_id.is_integer():
        row["task_id"] = int(number_id)  # as a table with gaps saves it
    if type(row.get("task_id")) not in (str, int) or not str(row["task_id"]).strip():
        raise bad_input("has no `task_id` that is text or a whole number")


def _text(row: Row, *keys: str, is_required: bool = True) -> str:
    """The first of the keys that is filled. Tables give an absent value as null or as empty text."""
    key = next((key for key in keys if row.get(key)), None)
    if key is None and is_required:
        layouts = "HumanEval has prompt, canonical_solution, test and entry_point, and MBPP text, code and test_list"
        raise bad_input(f"task {row['task_id']} has no `{keys[0]}`; {layouts}")
    value = row[key] if key else ""
    if key in ("test_list", "challenge_test_list", "test_imports") and isinstance(value, list):
        value = "\n".join(textwrap.dedent(str(each)) for each in value)
    if not isinstance(value, str):
        raise bad_input(f"`{key}` of task {row['task_id']} is not text")
    return value.replace("\r\n", "\n").replace("\r", "\n")


def _tree(code: str, what: str, row: Row) -> ast.Module:
    if error := syntax_error(code):
        raise bad_input(f"{what} of task {row['task_id']} is not valid Python: {error.msg} on its line {error.lineno}")
    return parse(code)


def _joined(head: str, body: str) -> str:
    """A solution continues its prompt, though a prompt may have lost its last newline."""
    return head + body if not syntax_error(head + body) else f"{head}\n{body}"


def _human_eval_task(row: Row) -> _Task:
    prompt, entry, test = _text(row, "prompt"), _text(row, "entry_point").strip(), _text(row, "test")
    code = _joined(prompt, _text(row, "canonical_solution"))
    _tree(code, "the solution", row)
    statements = _tree(test, "the test", row).body
    has_check = any(isinstance(each, ast.FunctionDef) and each.name == "check" for each in statements)
    bug = _text(row, "buggy_solution", is_required=False)
    buggy_code = bug and _joined(_text(row, "declaration", "prompt"), bug)
    is_run = any(isinstance(each, ast.Expr) and ast.unparse(each) == f"check({entry})" for each in statements)
    return _Task(code, entry, "", [f"{test}\n" + f"check({entry})\n" * (has_check and not is_run)], buggy_code)


def _mbpp_task(row: Row) -> _Task:
    text, code = _text(row, "text", "prompt").strip(), _text(row, "code")
    defined = {each.name for each in _tree(code, "the code", row).body if isinstance(each, Definition)}
    asserts = _tree(f"{_text(row, 'test_list')}\n{_text(row, 'challenge_test_list', is_required=False)}", "a test", row)
    called = [
        each.func.id for each in ast.walk(asserts) if isinstance(each, ast.Call) and isinstance(each.func, ast.Name)
    ]
    entry = next((name for name in called if name in defined), None)
    if entry is None:
        raise bad_input(f"the tests of task {row['task_id']} call nothing that its code defines")
    setup = [_text(row, key, is_required=False) for key in ("test_imports", "test_setup_code")]
    tests = [*filter(None, setup), *map(ast.unparse, asserts.body)]
    return _Task(code, entry, text, tests, _text(row, "buggy_code", is_required=False))


def _target(path: Path, row: Row, task: _Task, licence: str | None) -> Target:
    file, origin = File(task.code), str(row["task_id"])
    definitions = {each.name: each for each in file.tree.body if isinstance(each, Definition)}
    if task.entry not in definitions:
        raise bad_input(f"the solution of task {origin} does not define `{task.entry}`")
    node, dataset = definitions[task.entry], path.name[: path.name.lower().rindex(".jsonl")]
    # A statement's own examples are often loosely written, so only the tests can fail a solution.
    examples = [each._replace(output=None, is_binding=False) for each in describing.doctests(node, ast.Module([], []))]
    parts = linked(file, node, [*(Test(each, each) for each in task.tests), *examples])
    stated = row.get("license")
    return Target(
        origin=origin,
        name=task.entry,
        stem=stem_of(dataset, slug(origin)),
        category=dataset or "Tasks",
        description=_statement(task, file, definitions, parts.code),
        attribution=Attribution(licence or (stated if stated and isinstance(stated, str) else UNKNOWN), dataset),
        annotations=describing.annotations(node),
        bug=_known_bug(task, parts.code) if task.buggy_code and parts.entry == "reference" else "",
        **parts._asdict(),
    )


def _statement(task: _Task, file: File, definitions: dict[str, Definition], code: str) -> str:
    """With the other functions of the prompt that it refers to."""
    if task.text:
        # Such a statement is too short to stand without its tests, which is how MBPP is always posed.
        first, *others = [each for each in task.tests if "assert" in each][:_SHOWN_TESTS] or [""]
        shown = "\n".join([first, *(each for each in others if len(each) <= _LONGEST_SHOWN_TEST)])
        return describing.require_description(f"{task.text}\n\n{shown}".strip())
    text = describing.docstring(definitions[task.entry])
    parts = [text]
    for name, other in definitions.items():
        if name != task.entry and name in text and describing.docstring(other):
            is_used = Module(code).line_of(name) is not None  # its code may come to hold a fault
            parts.append(f"{name}: {describing.docstring(other)}" if is_used else file.source_text.segment(other))
    return describing.require_description("\n\n".join(parts))


def _known_bug(task: _Task, reference: str) -> str:
    """The buggy code, sharing the reference's helpers unless any of its own differ."""
    with suppress(Unfit), unreadable_as_unfit():
        linker = Linker()
        if linker.add(File(task.buggy_code), task.entry, called="given"):
            screen_code("\n".join(linker.statements) + "\n", "reference")
            theirs, ours = Module("\n".join(linker.statements) + "\n").statements, Module(reference).statements
            shared, bound = {each.text for each in ours}, {name for each in ours for name in each.binds}
            fresh = [each for each in theirs if each.text not in shared]
            if not any(each.binds & bound for each in fresh):
                return "".join(f"{each.text}\n" for each in fresh)
            fresh = [each for each in theirs if each.text not in shared or not each.imports]
            names = {name: unused_name(name, bound) for each in fresh for name in each.binds}
            return renamed("".join(f"{each.text}\n" for each in fresh), names)
    raise bad_input(f"its buggy code is not valid Python that defines `{task.entry}` and stands alone")
