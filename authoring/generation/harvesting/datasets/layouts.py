"""A row in the layout of HumanEval, MBPP or EvalPlus's versions of them, as a task."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import require_writable
from authoring.generation.harvesting.datasets.rows import Row, placed, rows
from authoring.source.text import Definition, Function, parse, syntax_error

_LAYOUTS = "HumanEval has prompt, canonical_solution, test and entry_point, and MBPP text, code and test_list"
_LISTS_OF_LINES = ("test_list", "challenge_test_list", "test_imports")
_HELPER = re.compile(r"(?i)(build|make|create|new|insert|push|print|same|equal|to|from|as)(_|$)|.*_(to|from)_|.*equal$")
_MOST_INPUTS, _LONGEST_INPUT = 150, 600


class Task(NamedTuple):
    id: str
    code: str
    entry: str
    text: str
    """The statement, where it is not in the code."""
    tests: list[str]
    buggy_code: str
    contract: str
    """Statements that raise for arguments outside the precondition."""
    inputs: list[list[Any]]
    """Arguments that its tests pass, where they are listed without results."""
    license: object


def tasks(path: Path) -> Iterator[tuple[int, Task | Problem]]:
    """Each with its row's number."""
    for number, row in rows(path):
        try:
            found = row if isinstance(row, Problem) else _task(row)
        except AuthoringError as error:
            found = placed(error.problems[0].message, path, number)
        yield number, found


def task_texts(path: Path) -> Iterator[tuple[str, str]]:
    """Each task's solution and statement."""
    for _, task in tasks(path):
        if isinstance(task, Problem):
            raise AuthoringError(task)
        yield task.code, task.text or _string_in(definitions(task.code)[task.entry])


def definitions(code: str) -> dict[str, Definition]:
    return {each.name: each for each in parse(code).body if isinstance(each, Definition)}


def _string_in(node: ast.Module | Definition) -> str:
    values = (getattr(each.value, "value", None) for each in node.body if isinstance(each, ast.Expr))
    return next((inspect.cleandoc(each) for each in values if isinstance(each, str)), "")


def _task(row: Row) -> Task:
    if isinstance(number_id := row.get("task_id"), float) and number_id.is_integer():
        row["task_id"] = int(number_id)  # as a table with gaps saves it
    if type(row.get("task_id")) not in (str, int) or not str(row["task_id"]).strip():
        raise bad_input("has no `task_id` that is text or a whole number")
    require_writable(row["task_id"], "")
    is_mbpp = not row.get("canonical_solution") and (row.get("code") or "entry_point" not in row)
    code, entry, text, tests, buggy_code = _mbpp(row) if is_mbpp else _human_eval(row)
    if entry not in definitions(code):
        raise bad_input(f"the solution of task {row['task_id']} does not define `{entry}`")
    contract = textwrap.dedent(_text(row, "contract", is_required=False)).strip()
    _tree(contract, "the contract", row)
    listed = (each for key in ("base_input", "plus_input") if isinstance(row.get(key), list) for each in row[key])
    inputs = [each for each in listed if isinstance(each, list) and len(repr(each)) <= _LONGEST_INPUT][:_MOST_INPUTS]
    return Task(str(row["task_id"]), code, entry, text, tests, buggy_code, contract, inputs, row.get("license"))


def _text(row: Row, *keys: str, is_required: bool = True) -> str:
    """The first of the keys that is filled. Tables give an absent value as null or as empty text."""
    key = next((key for key in keys if row.get(key)), None)
    if key is None and is_required:
        raise bad_input(f"task {row['task_id']} has no `{keys[0]}`; {_LAYOUTS}")
    value = row[key] if key else ""
    if key in _LISTS_OF_LINES and isinstance(value, list):
        value = "\n".join(textwrap.dedent(str(each)) for each in value)
    if not isinstance(value, str):
        raise bad_input(f"`{key}` of task {row['task_id']} is not text")
    require_writable(value, "")
    return value.replace("\r\n", "\n").replace("\r", "\n")


def _tree(code: str, what: str, row: Row) -> ast.Module:
    if error := syntax_error(code):
        raise bad_input(f"{what} of task {row['task_id']} is not valid Python: {error.msg} on its line {error.lineno}")
    return parse(code)


def _joined(head: str, body: str) -> str:
    """A solution continues its prompt, though a prompt may have lost its last newline."""
    return head + body if not syntax_error(head + body) else f"{head}\n{body}"


def _human_eval(row: Row) -> tuple[str, str, str, list[str], str]:
    """MBPP+ has these keys too, but its prompt is one string and its tests are bare assertions."""
    prompt, entry = _text(row, "prompt"), _text(row, "entry_point").strip()
    code = _joined(prompt, _text(row, "canonical_solution"))
    own = definitions(ast.unparse(tree := _tree(code, "the solution", row))).get(entry)
    text = "" if not own or _string_in(own) else re.sub(r"(?m)^assert .*", "", _string_in(tree)).strip()
    bug = _text(row, "buggy_solution", is_required=False)
    buggy_code = bug and _joined(_text(row, "declaration", "prompt"), bug)
    test = _text(row, "test", "assertion")
    statements = _tree(test, "the test", row).body
    if "check" not in definitions(test):
        return code, entry, text, list(map(ast.unparse, statements)), buggy_code
    is_run = any(isinstance(each, ast.Expr) and ast.unparse(each) == f"check({entry})" for each in statements)
    return code, entry, text, [f"{test}\n" if is_run else f"{test}\ncheck({entry})\n"], buggy_code


def _mbpp(row: Row) -> tuple[str, str, str, list[str], str]:
    text, code = _text(row, "text", "prompt").strip(), _text(row, "code")
    _tree(code, "the code", row)
    asserts = _tree(f"{_text(row, 'test_list')}\n{_text(row, 'challenge_test_list', is_required=False)}", "a test", row)
    entry = _text(row, "entry_point", is_required=False).strip() or _tested(definitions(code), asserts, row)
    setup = [_text(row, key, is_required=False) for key in ("test_imports", "test_setup_code")]
    tests = [*filter(None, setup), *map(ast.unparse, asserts.body)]
    return code, entry, text, tests, _text(row, "buggy_code", is_required=False)


def _tested(defined: dict[str, Definition], asserts: ast.Module, row: Row) -> str:
    """Tests may call helpers too, which build the arguments or read the result."""
    calls = [each for each in ast.walk(asserts) if isinstance(each, ast.Call)]
    called = [name for name in defined if any(getattr(each.func, "id", "") == name for each in calls)]
    if not called:
        raise bad_input(f"the tests of task {row['task_id']} call nothing that its code defines")
    called = [name for name in called if isinstance(defined[name], Function)] or called
    called = [name for name in called if not _HELPER.match(name)] or called
    if len(called) > 1:
        names = " and ".join(f"`{name}`" for name in called)
        raise bad_input(f"the tests of task {row['task_id']} call {names}; name the one to solve in `entry_point`")
    return called[0]
