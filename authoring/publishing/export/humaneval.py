"""A record as a HumanEval problem, with HumanEvalFix's `declaration` and `buggy_solution`."""

import textwrap

from authoring.cases.case import Case
from authoring.cases.script_runtime import runtime_code
from authoring.publishing.export.completions import Completions, completions, indented_completions
from authoring.publishing.export.rows import (
    DIFFICULTY,
    KEY_COLUMNS,
    PROVENANCE_COLUMNS,
    REQUIREMENTS,
    Column,
    Row,
    common_columns,
)
from authoring.publishing.signatures import argument_names
from authoring.publishing.templating import render
from authoring.values.showing import literal

HUMANEVAL_COLUMNS = (
    Column("task_id", "The case's id."),
    Column("prompt", "The declaration, with the contract as its docstring."),
    Column("declaration", "The first line of the program: the head of `solve`, or `if True:`."),
    Column("canonical_solution", "The rest of the repaired program, with its imports, constants and helpers."),
    Column("buggy_solution", "The same with the fault."),
    Column("test", "Defines `check(candidate)`."),
    Column("entry_point", "`solve`, or the name of the class."),
    *KEY_COLUMNS,
    *PROVENANCE_COLUMNS,
    REQUIREMENTS,
    DIFFICULTY,
)


def humaneval_row(case: Case) -> Row:
    """For the `human-eval` runner, which takes a solution whole and calls `check`."""
    if case.convention.class_name:  # its head and its body may both need what comes before it
        return _row(case, indented_completions(*_texts(case)))
    arities = frozenset(len(check.args) for checks in (*case.table, case.hidden) for check in checks)
    names = argument_names(case.prose.contract_signature)
    return _row(case, completions(*_texts(case), names, arities, bool(case.convention.keywords)))


def humanevalfix_row(case: Case) -> Row:
    """For bigcode-evaluation-harness, which cuts a solution at its first unindented line and calls nothing."""
    row = _row(case, indented_completions(*_texts(case)))
    return row | {"test": f"{row['test']}\n\ncheck({row['entry_point']})\n"}


def _texts(case: Case) -> tuple[str, str, str]:
    return case.broken.code, case.stages["fixed"].code, case.prose.contract


def _row(case: Case, program: Completions) -> Row:
    entry = case.convention.entry
    return {"task_id": case.id, **program._asdict(), "test": _test(case), "entry_point": entry, **common_columns(case)}


def _test(case: Case) -> str:
    needs = {"saved_state": True, "within_steps": case.steps, "is_accepted": case.accept}
    runtime = runtime_code(case.convention, frozenset(filter(needs.get, needs)))
    return render(
        "export/humaneval_test.py.jinja",
        runtime=textwrap.indent(runtime.strip(), "    "),
        accept=[literal(line) for line in (case.accept or "").splitlines(True)],
        steps=case.steps,
        visible=[literal(tuple(check)) for check in case.checks],
        hidden=[literal((check.args, check.expected)) for check in case.hidden],
    )
