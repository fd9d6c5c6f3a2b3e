"""A record as a HumanEval problem, with HumanEvalFix's `declaration` and `buggy_solution`."""

import json
import textwrap

from authoring.cases.literals import literal
from authoring.cases.records import Record
from authoring.cases.stage_code import stage_code
from authoring.publishing.export.completions import completions
from authoring.publishing.export.rows import KEY_COLUMNS, Column, Row
from authoring.publishing.script_parts import script_parts
from authoring.publishing.signatures import argument_names
from authoring.publishing.templating import render

HUMANEVAL_COLUMNS = (
    Column("task_id", "The case's id."),
    Column("prompt", "The head of `solve`, with the contract as its docstring."),
    Column("declaration", "The head of `solve` alone."),
    Column("canonical_solution", "The repaired body, then the imports, constants and helpers that it uses."),
    Column("buggy_solution", "The same with the fault."),
    Column("test", "Defines `check(candidate)`."),
    Column("entry_point", "Always `solve`."),
    *KEY_COLUMNS,
)


def humaneval_row(record: Record) -> Row:
    broken, fixed = (record["implementations"][stage]["source"] for stage in ("broken", "fixed"))
    parts = script_parts(broken)
    visible = parts.checks[record["variant"] - 1]
    hidden = [
        (json.loads(row["args"]), json.loads(row["expected"])) for row in record.get("harness", {}).get("hidden", [])
    ]
    arities = {len(check.args) for variant in parts.checks for check in variant} | {len(args) for args, _ in hidden}
    names = argument_names(record["contract_signature"])
    program = completions(stage_code(broken), stage_code(fixed), record["contract"], names, frozenset(arities))
    test = render(
        "export/humaneval_test.py.jinja",
        # The script's own runtime, so that the test and the script agree on every result.
        runtime=textwrap.indent(parts.runtime.strip().replace("\n\n\n", "\n\n"), "    "),
        accept=[literal(line) for line in stage_code(broken, "accept").splitlines(True)] if parts.has_accept else [],
        steps=parts.steps,
        visible=[literal(tuple(check)) for check in visible],
        hidden=[literal(check) for check in hidden],
    )
    return {
        "task_id": record["id"],
        "prompt": program.prompt,
        "declaration": program.declaration,
        "canonical_solution": program.canonical,
        "buggy_solution": program.buggy,
        "test": test,
        "entry_point": "solve",
        **{column.name: record[column.name] for column in KEY_COLUMNS},
    }
