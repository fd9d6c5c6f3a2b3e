"""Turn wrong repairs into failed fixes and new faults. It runs in a confined worker."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from authoring.generation.drafting.attempts import Attempt
from authoring.generation.drafting.bench import Bench, Version, on_a_bench
from authoring.generation.drafting.cutting import mistakes, needed
from authoring.generation.drafting.leaks import holds_repair
from authoring.generation.drafting.members import differing
from authoring.generation.drafting.proposals import Draft, Proposal
from authoring.generation.drafting.validation import Refused, Validator
from authoring.generation.models.proposing import MOST_FAILING
from authoring.mining.inputs import hypothesis_adapter
from authoring.oracle.samples import in_order
from authoring.source.text import spliced
from authoring.spec.mechanism import Mechanism

_INPUTS_OF_A_KIND = 12

before_forks = hypothesis_adapter.prepare


class WrongRepair(NamedTuple):
    fault: str
    patch: str
    model: str
    inputs: Sequence[list[Any]]
    """Some that it is known to fail on."""


class FailedFix(NamedTuple):
    """One for wrong/."""

    fault: str
    code: str
    model: str
    args: list[Any]
    """An input that it fails."""


@dataclass
class Lessons:
    drafts: list[Draft] = field(default_factory=list)
    """New faults, and existing ones with a new attempt."""
    fixes: list[FailedFix] = field(default_factory=list)
    unused: Counter[str] = field(default_factory=Counter)
    """Why the other repairs gave nothing."""


def learn(mechanism: Mechanism, repairs: Sequence[WrongRepair], replaceable: Collection[str]) -> Lessons:
    """The faults that are `replaceable` take the first real failed fix as their attempt."""
    return on_a_bench(mechanism, lambda bench: _learn(bench, repairs, replaceable))


def _learn(bench: Bench, repairs: Sequence[WrongRepair], replaceable: Collection[str]) -> Lessons:
    learner = _Learner(Validator(bench), replaceable)
    for repair in repairs:
        if reason := learner.add(repair):
            learner.lessons.unused[reason] += 1
    return learner.lessons


class _Learner:
    def __init__(self, validator: Validator, replaceable: Collection[str]) -> None:
        self._validator, self._bench, self._replaceable = validator, validator.bench, set(replaceable)
        self.lessons = Lessons()
        mechanism = self._bench.mechanism
        known = [*(each.attempt for each in mechanism.faults if each.attempt), *(each.code for each in mechanism.wrong)]
        self._fixes = [version for code in known if (version := self._run(self._bench.reference, code))]
        self._searched = cache(self._bench.searched)

    def _run(self, base: str, patch: str, inputs: Sequence[list[Any]] = ()) -> Version | None:
        code = self._validator.laid_over(base, patch)
        return self._bench.run(code, self._bench.trusted(inputs), may_hang=True) if code else None

    def add(self, repair: WrongRepair) -> str:
        """Returns why it gives nothing, if it doesn't."""
        broken = self._validator.faults[repair.fault]
        if not (broken and (whole := self._run(broken.code, repair.patch, repair.inputs))):
            return "could not be run as an edit of the reference"
        if not whole.failures:
            return "failed no input that can be trusted"
        broken = self._searched(broken)
        attempt = self._as_attempt(broken, whole)
        gives_fix = bool(attempt and self._add_fix(repair, *attempt))
        gives_fault = self._add_faults(repair, broken, whole, is_attempt=bool(attempt))
        return "" if gives_fix or gives_fault else "gave neither a new partial fix nor a new fault"

    def _as_attempt(self, broken: Version, whole: Version) -> tuple[Version, Attempt] | None:
        """None unless it fixes some inputs of the fault, leaves others, and lacks the whole repair."""
        bench = self._bench
        # A near miss is wrong on few of the fault's inputs, so the fault is seen through some of each kind.
        left = bench.failures(broken.program, in_order(whole.failures), may_hang=True) or {}
        fixed = [each for each in in_order(broken.failures) if not bench.fails(whole.program, each)]
        if not (left and fixed):
            return None
        seen = {each: broken.failures[each] for each in fixed[:_INPUTS_OF_A_KIND]}
        broken = Version(broken.code, broken.program, seen | dict([*left.items()][:_INPUTS_OF_A_KIND]))
        own = self._validator.attempts_at(broken).brought(whole.code)
        return (broken, own) if own else None

    def _add_fix(self, repair: WrongRepair, broken: Version, own: Attempt) -> bool:
        bench, attempts = self._bench, self._validator.attempts_at(broken)
        changes = needed(bench, broken.code, own.version, [*own.fixed, *own.unfixed])
        fix = (attempts.brought(spliced(broken.code, changes)) or own).version
        if any(bench.are_alike(fix, each) for each in self._fixes):
            return False
        self._fixes.append(fix)
        if repair.fault in self._replaceable:
            proposal = Proposal(broken.code, fix.code, repair.fault, attempt_origin={"attempt_by": repair.model})
            with suppress(Refused):
                if (draft := self._validator.finish(proposal, broken)).has_own_attempt:
                    self._replaceable.remove(repair.fault)
                    self.lessons.drafts.append(draft)
                    return True
        self.lessons.fixes.append(FailedFix(repair.fault, fix.code, repair.model, in_order(fix.failures)[0].args))
        return True

    def _add_faults(self, repair: WrongRepair, broken: Version, whole: Version, *, is_attempt: bool) -> bool:
        bench, before = self._bench, len(self.lessons.drafts)

        def brings_a_bug(version: Version) -> bool:
            """A new bug may also lie wholly among the inputs that the fault, now repaired, got wrong."""
            is_elsewhere = any(not bench.fails(broken.program, each) for each in version.failures)
            return is_elsewhere or (
                not is_attempt and holds_repair(*differing(bench.reference, broken.code, version.code))
            )

        origin = {"machine_made": True, "broken_by": repair.model}
        for part in mistakes(bench, whole) if brings_a_bug(whole) else ():
            if brings_a_bug(part) and bench.share(part) <= MOST_FAILING:
                with suppress(Refused):
                    proposal = Proposal(part.code, origin=origin, is_known_bug=True)
                    self.lessons.drafts.append(self._validator.finish(proposal, part))
        return len(self.lessons.drafts) > before
