"""A record as a HumanEval problem, with HumanEvalFix's `declaration` and `buggy_solution`."""

import json
import textwrap

from authoring.cases.records import Record
from authoring.cases.script_parts import script_parts
from authoring.cases.script_runtime import runtime_code
from authoring.cases.stage_code import stage_code
from authoring.publishing.export.completions import Completions, completions, indented_completions
from authoring.publishing.export.rows import (
    CREDIT_COLUMNS,
    DIFFICULTY,
    KEY_COLUMNS,
    Column,
    Row,
    credit_and_difficulty,
)
from authoring.publishing.signatures import argument_names
from authoring.publishing.templating import render
from authoring.scoring.cases import code_of
from authoring.values.convention import Convention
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
    *CREDIT_COLUMNS,
    DIFFICULTY,
)


def humaneval_row(record: Record) -> Row:
    """For the `human-eval` runner, which takes a solution whole and calls `check`."""
    convention = Convention.of(record)
    if convention.class_name:  # its head and its body may both need what comes before it
        return _row(record, indented_completions(*_texts(record)))
    table = script_parts(record["implementations"]["broken"]["source"]).checks
    inputs = [*(check.args for variant in table for check in variant), *(args for args, _ in _hidden(record))]
    names = argument_names(record["contract_signature"])
    return _row(record, completions(*_texts(record), names, frozenset(map(len, inputs)), bool(convention.keywords)))


def humanevalfix_row(record: Record) -> Row:
    """For bigcode-evaluation-harness, which cuts a solution at its first unindented line and calls nothing."""
    row = _row(record, indented_completions(*_texts(record)))
    return row | {"test": f"{row['test']}\n\ncheck({row['entry_point']})\n"}


def _texts(record: Record) -> tuple[str, str, str]:
    return code_of(record, "broken"), code_of(record, "fixed"), record["contract"]


def _hidden(record: Record) -> list[tuple[list[object], object]]:
    rows = record.get("harness", {}).get("hidden", [])
    return [(json.loads(row["args"]), json.loads(row["expected"])) for row in rows]


def _row(record: Record, program: Completions) -> Row:
    return {
        "task_id": record["id"],
        "prompt": program.prompt,
        "declaration": program.declaration,
        "canonical_solution": program.canonical,
        "buggy_solution": program.buggy,
        "test": _test(record),
        "entry_point": Convention.of(record).entry,
        **{column.name: record[column.name] for column in KEY_COLUMNS},
        **credit_and_difficulty(record),
    }


def _test(record: Record) -> str:
    script = record["implementations"]["broken"]["source"]
    parts = script_parts(script)
    needs = {"saved_state": True, "within_steps": parts.steps, "is_accepted": parts.has_accept}
    runtime = runtime_code(Convention.of(record), frozenset(filter(needs.get, needs)))
    return render(
        "export/humaneval_test.py.jinja",
        runtime=textwrap.indent(runtime.strip(), "    "),
        accept=[literal(line) for line in stage_code(script, "accept").splitlines(True)] if parts.has_accept else [],
        steps=parts.steps,
        visible=[literal(tuple(check)) for check in parts.checks[record["variant"] - 1]],
        hidden=[literal(check) for check in _hidden(record)],
    )
