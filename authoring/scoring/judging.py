"""Judge one candidate. Its process sees only arguments; the comparing is done here.

This needs only the standard library, because Harbor tasks carry a copy.
"""

import json
import marshal
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from authoring.errors import Problem, WorkerError
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.programs import Results, call_each
from authoring.scoring.candidates import candidate_program
from authoring.scoring.harness import Harness, PartCheck
from authoring.scoring.replies import NoCode
from authoring.source.program import Program

Verdict = Literal["repaired", "overfit", "failed", "timeout", "error"]
Decision = bool | str
"""Whether a result is right, or else what `accept` raised when it was asked."""


@dataclass(frozen=True)
class FailedCheck:
    label: str
    args: list[Any]
    actual: Any
    expected: Any


@dataclass(frozen=True)
class Searched:
    """What came of a search, or why one that was due could not run."""

    inputs: int = 0
    failure: FailedCheck | None = None
    why_not: str | None = None


_NO_SEARCH = Searched()


class NoDecision(WorkerError):
    """The case's `accept` failed, which says nothing of the candidate."""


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
    faults_fixed: int = 0
    faults_total: int = 1
    edit_precision: float = 0.0
    searched: int = 0
    not_searched: str | None = None

    @property
    def repaired(self) -> bool:
        return self.verdict == "repaired"

    @property
    def is_caught_by_search(self) -> bool:
        return self.verdict == "overfit" and self.hidden_passed == self.hidden_total

    def __str__(self) -> str:
        visible = f"{self.visible_passed} of {self.visible_total} visible checks"
        passed = f"passed {visible} and {self.hidden_passed} of {self.hidden_total} hidden"
        if self.repaired and self.searched:
            passed += f", and a search of {self.searched:,} inputs"
        return f"{self.verdict}: {self.reason or passed}"


class Trial:
    """One run of a candidate on a harness.

    `call_seconds` limits each call. With `stop_early`, the first wrong result ends the run, so a verdict other than
    `repaired` and the counts of checks say little.
    """

    def __init__(
        self,
        harness: Harness,
        candidate: str | Program | NoCode,
        *,
        sandbox: bool,
        call_seconds: float | None = None,
        stop_early: bool = False,
        hash_seed: int = 0,
    ) -> None:
        self.harness, self._sandbox = harness, chosen_sandbox(sandbox)
        self._call_seconds, self._hash_seed = call_seconds, hash_seed
        self.program: Program | None = None
        try:
            if isinstance(candidate, NoCode):
                raise candidate
            self.program = candidate_program(harness, candidate) if isinstance(candidate, str) else candidate
        except NoCode as reason:
            self._results = Results([], str(reason))
        else:
            self.harness = harness.in_project if self.program.is_package else harness
            self._results = self._call(harness.args, harness.cpu_seconds, stop_early=stop_early and not harness.accept)
        self.has_loaded = self._results.has_loaded
        self._decisions = self._decided(harness.args, self._results.values, harness.expected_values)
        self.verdict = self._verdict()

    def score(self, searched: Searched = _NO_SEARCH, *, reveal: bool = False) -> Score:
        harness, faults_fixed = self.harness, self.faults_fixed(searched)
        visible, total = len(harness.labels), len(harness.args)
        reasons = [self._results.problem, self._results.denied if self.verdict != "repaired" else ""]
        if searched.failure:
            reasons.append("it passes every stored check, but a search found an input that it fails")
        return Score(
            "overfit" if searched.failure else self.verdict,
            self._decisions[:visible].count(True),
            visible,
            self._decisions[visible:].count(True),
            total - visible,
            "; ".join(filter(None, reasons)),
            self._first_failure(0, visible),
            searched.failure or self._first_failure(visible, total) if reveal else None,
            faults_fixed,
            harness.faults,
            self.edit_precision(faults_fixed),
            searched.inputs,
            searched.why_not,
        )

    def failures(self) -> list[FailedCheck]:
        return [self._failure(index) for index, decision in enumerate(self._decisions) if decision is False]

    def visible_outcomes(self) -> list[FailedCheck | None]:
        """For each visible check that was reached, its failure, or None."""
        decisions = self._decisions[: len(self.harness.labels)]
        return [None if decision is True else self._failure(index) for index, decision in enumerate(decisions)]

    def _first_failure(self, start: int, end: int) -> FailedCheck | None:
        return self._failure(self._decisions.index(False, start)) if False in self._decisions[start:end] else None

    def _failure(self, index: int) -> FailedCheck:
        harness = self.harness
        label = harness.labels[index] if index < len(harness.labels) else "hidden"
        args, expected = json.loads(harness.args[index]), json.loads(harness.expected[index])
        return FailedCheck(label, args, self._results.values[index], expected)

    def faults_fixed(self, searched: Searched = _NO_SEARCH) -> int:
        if self.verdict == "repaired" and not searched.failure:
            return self.harness.faults
        if not self.harness.parts or not self.program:
            return 0
        seen = dict(zip(self.harness.args, self._results.values))
        return sum(self._mends(part, seen) for part in self.harness.parts)

    def edit_precision(self, faults_fixed: int) -> float:
        code = self.program.code if self.program and faults_fixed else ""
        return self.harness.repair.precision(code, faults_fixed, self.harness.faults)

    def _mends(self, part: list[PartCheck], seen: dict[str, Any]) -> bool:
        # A run of its own, since another part's fault may have kept the first from getting this far.
        if unseen := [check.args for check in part if check.args not in seen]:
            seen.update(zip(unseen, self._call(unseen, self.harness.cpu_seconds / self.harness.faults).values))
        if not part or any(check.args not in seen for check in part):
            return False
        equal = self.harness.convention.equal
        rest = [check for check in part if not any(equal(seen[check.args], each) for each in check.mended[1:])]
        args = [check.args for check in rest]
        decisions = self._decided(args, [seen[each] for each in args], [check.mended[0] for check in rest])
        return all(decision is True for decision in decisions)

    def _call(self, args: Sequence[str], cpu_seconds: float, *, stop_early: bool = False) -> Results:
        harness = self.harness

        def is_wrong(index: int, value: Any) -> bool:
            expected = harness.expected_values[index]
            return value != expected and not harness.convention.equal(value, expected)

        assert self.program
        return call_each(
            self.program,
            args,
            sandbox=self._sandbox,
            convention=harness.convention,
            cpu_seconds=cpu_seconds,
            call_seconds=self._call_seconds,
            hash_seed=self._hash_seed,
            withheld=harness.withheld,
            until=is_wrong if stop_early else None,
        )

    def _decided(self, args: Sequence[str], values: list[Any], expected: list[Any]) -> list[Decision]:
        harness = self.harness
        doubtful = (
            [] if _same(values, expected) else [i for i, same in enumerate(map(_same, values, expected)) if not same]
        )
        if doubtful and harness.accept:
            triples = [
                f"[{args[index]},{json.dumps(values[index])},{json.dumps(expected[index])}]" for index in doubtful
            ]
            answers = self._ask(harness.accept, triples)
        else:
            answers = [harness.convention.equal(values[index], expected[index]) for index in doubtful]
        decisions: list[Decision] = [True] * len(values)
        for index, answer in zip(doubtful, answers):
            decisions[index] = answer
        return decisions

    def _ask(self, accept: str, triples: list[str]) -> list[Decision]:
        """`accept` is the author's code and sees the answers, so it gets a process of its own."""
        convention, seconds = self.harness.convention, 4 * self.harness.cpu_seconds
        program = Program.single(accept, "accept", self.harness.broken.requirements)
        answers = call_each(
            program, triples, entry="accept", sandbox=self._sandbox, convention=convention, cpu_seconds=seconds
        )
        if answers.problem:
            raise _no_decision(answers.problem)
        return answers.values

    def _verdict(self) -> Verdict:
        if self._results.problem:
            return "timeout" if self._results.timed_out else "error"
        visible = len(self.harness.labels)
        groups: dict[Verdict, list[Decision]] = {
            "failed": self._decisions[:visible],
            "overfit": self._decisions[visible:],
        }
        for verdict, decisions in groups.items():
            if False in decisions:
                return verdict
            # No verdict may rest on a slip in `accept`.
            if raised := next((each for each in decisions if each is not True), None):
                raise _no_decision(f"it {raised}; that is a mistake in the mechanism, and no verdict on the candidate")
        return "repaired"


def _same(actual: Any, expected: Any) -> bool:
    """Most results are the reference's very own, which is quick to see. Their bytes tell True from 1."""
    return bool(actual == expected) and marshal.dumps(actual, 2) == marshal.dumps(expected, 2)


def _no_decision(why: str) -> NoDecision:
    return NoDecision(Problem(f"the case's `accept` gave no decision: {why}", kind="failure"))
