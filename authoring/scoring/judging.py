"""Judge one candidate. Its process sees only arguments; the comparing is done here."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from authoring import limits, runtime
from authoring.cases.harness import FORMAT
from authoring.cases.records import Record, digest, read_record
from authoring.errors import Problem, WorkerError, bad_input
from authoring.files import shown
from authoring.running.programs import call_each, chosen_sandbox
from authoring.running.workers import Sandbox
from authoring.scoring.replies import candidate_source

Verdict = Literal["repaired", "overfit", "failed", "timeout", "error"]


@dataclass(frozen=True)
class FailedCheck:
    label: str
    args: list[Any]
    actual: Any
    expected: Any


@dataclass(frozen=True)
class Score:
    """`first_failure` is a visible check. `hidden_failure` is kept only on request."""

    verdict: Verdict
    visible_passed: int
    visible_total: int
    hidden_passed: int
    hidden_total: int
    reason: str = ""
    first_failure: FailedCheck | None = None
    hidden_failure: FailedCheck | None = None

    @property
    def repaired(self) -> bool:
        return self.verdict == "repaired"

    def __str__(self) -> str:
        visible, hidden = (
            f"{self.visible_passed} of {self.visible_total}",
            f"{self.hidden_passed} of {self.hidden_total}",
        )
        return f"{self.verdict}: {self.reason or f'passed {visible} visible checks and {hidden} hidden'}"


@dataclass(frozen=True)
class Harness:
    """The visible checks come first, one for each label. Arguments and expected values are JSON texts."""

    labels: list[str]
    args: list[str]
    expected: list[str]
    accept: str | None
    cpu_seconds: int

    @cached_property
    def expected_values(self) -> list[Any]:
        values: list[Any] = json.loads(f"[{','.join(self.expected)}]")
        return values

    def extended(self, rows: list[dict[str, str]]) -> "Harness":
        args, expected = ([row[key] for row in rows] for key in ("args", "expected"))
        return Harness(self.labels, self.args + args, self.expected + expected, self.accept, self.cpu_seconds)


def read_case(path: Path) -> tuple[Record, Harness]:
    record = read_record(path)
    return record, harness_of(record, shown(path))


def harness_of(record: Record, path: str) -> Harness:
    if "harness" not in record:
        raise bad_input("has no harness, as public records don't; score against the full record", path)
    if digest(record) != record["sha256"]:
        raise bad_input("does not match its digest, so its harness cannot be trusted; emit it again", path)
    try:
        stored = record["harness"]
        if stored["format"] != FORMAT:
            raise bad_input(f"has harness format {stored['format']!r}, which needs a newer fm-author", path)
        labels = [row["label"] for row in stored["visible"]]
        empty = Harness(labels, [], [], stored["accept"], int(stored["cpu_seconds"]))
        harness = empty.extended([*stored["visible"], *stored["hidden"]])
        if not labels or len(harness.expected_values) != len(harness.args):
            raise ValueError
    except (KeyError, TypeError, ValueError):
        raise bad_input("has a harness that fm-author did not write", path) from None
    return harness


def judge(harness: Harness, text: str, *, sandbox: bool = True, reveal: bool = False) -> Score:
    kind = chosen_sandbox(sandbox)
    visible, total = len(harness.labels), len(harness.args)
    if len(text) > limits.SOURCE_BYTES:
        return Score("error", 0, visible, 0, total - visible, "it is larger than the limit of 1 MB")
    results = call_each(candidate_source(text), harness.args, sandbox=kind, cpu_seconds=harness.cpu_seconds)
    passed = _passes(harness, results.values, kind)

    def first_failure(start: int, end: int) -> FailedCheck | None:
        for index in range(start, min(end, len(passed))):
            if not passed[index]:
                label = harness.labels[index] if index < visible else "hidden"
                args = json.loads(harness.args[index])
                return FailedCheck(label, args, results.values[index], harness.expected_values[index])
        return None

    verdict: Verdict
    if results.problem:
        verdict = "timeout" if results.timed_out else "error"
    else:
        verdict = "repaired" if all(passed) else "overfit" if all(passed[:visible]) else "failed"
    return Score(
        verdict,
        sum(passed[:visible]),
        visible,
        sum(passed[visible:]),
        total - visible,
        results.problem,
        first_failure(0, visible),
        first_failure(visible, total) if reveal else None,
    )


def _passes(harness: Harness, values: list[Any], sandbox: Sandbox) -> list[bool]:
    if not harness.accept:
        return list(map(runtime.equal, values, harness.expected_values))
    # `accept` is the author's code and sees the answers, so it gets a process of its own.
    triples = [
        f"[{args},{json.dumps(value)},{expected}]"
        for args, value, expected in zip(harness.args, values, harness.expected)
    ]
    decisions = call_each(harness.accept, triples, entry="accept", sandbox=sandbox, cpu_seconds=4 * harness.cpu_seconds)
    if decisions.problem:
        raise WorkerError(Problem(f"the case's `accept` gave no decision: {decisions.problem}", kind="failure"))
    return [decision is True for decision in decisions.values]
