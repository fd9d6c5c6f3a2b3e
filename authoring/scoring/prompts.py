"""A case as a request for a repair. It shows nothing that the public edition holds back."""

import re

from authoring.cases.literals import read_table
from authoring.cases.records import Record
from authoring.cases.stage_code import stage_code
from authoring.values import to_json


def repair_prompt(record: Record, *, show_attempt: bool = False) -> str:
    parts = [
        f"`solve({record['contract_signature']})` must meet this contract:",
        record["contract"],
        "This version has a fault:",
        *_stage(record, "broken"),
    ]
    if show_attempt:
        parts += ["This attempt at a fix is wrong too:", *_stage(record, "attempt")]
    parts.append(
        "Repair `solve` so that it meets the contract for every input, not only those above. Use the Python standard "
        "library alone. Reply with one fenced Python block that holds `solve` and everything it needs."
    )
    return "\n\n".join(parts)


def _stage(record: Record, stage: str) -> list[str]:
    script = record["implementations"][stage]["source"]
    code = stage_code(script)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    checks = read_table(script)[record["variant"] - 1]
    failures = [
        f"- {to_json(check.args)} gives {to_json(seen['actual'])}, but should give {to_json(check.expected)}"
        for check, seen in zip(checks, record["verification"][stage]["observations"])
        if not seen["passed"]
    ]
    return [f"{fence}python\n{code}{fence}", "\n".join(["It fails for these argument lists, in JSON:", *failures])]
