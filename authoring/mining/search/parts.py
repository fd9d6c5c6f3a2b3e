"""The parts of a combined fault: that each matters, and the checks that tell whether a repair has mended it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from authoring.mining.fixtures.bit_sets import bit_set
from authoring.mining.fixtures.format import BOTH, BROKEN, Row
from authoring.mining.search.context import Search
from authoring.mining.search.separation import Separation
from authoring.oracle.outcome import Outcome, Stop
from authoring.oracle.samples import Sample, in_order
from authoring.spec.mechanism import Fault

_CHECKS_PER_PART = 6
_OPTIONS_PER_CLASS = 25


@dataclass(frozen=True)
class _Option:
    sample: Sample
    mended: list[Any]
    """The results of the programs in which the part is mended. The reference's comes first."""
    detects: int
    """The programs with the part unmended whose result is none of those."""
    hangs: bool


class Parts:
    """Programs are numbered as `Fault.subsets`, and then come the parts' own attempts."""

    def __init__(self, search: Search, fault: Fault) -> None:
        self.search, self.oracle, self.fault = search, search.oracle, fault
        faults = {each.name: each for each in self.oracle.mechanism.faults}
        self.parts = [faults[name] for name in fault.parts]
        self.codes = [*fault.subsets, *(part.attempt or part.broken for part in self.parts)]
        self.programs = [self.oracle.stage(code, "a part") for code in self.codes]
        self.everything = len(fault.subsets) - 1
        self.found: list[Sample] = []
        self.checks: list[Row] = []

    def find_checks(self, starts: Sequence[Sample]) -> str | None:
        """Returns what is wrong with the combination, if anything."""
        for index, part in enumerate(self.parts):
            alone = self._separation(1 << index, 1 << index)
            hints = [self.search.space.adopted(self.oracle.sample(example.args)) for example in part.examples]
            alone.separate([*filter(None, hints), *starts])
            if alone.missing():
                return f"cannot show that its part `{part.name}` matters once the others are mended"
            failed_fix = self._separation(len(self.fault.subsets) + index, 1 << index)
            amid = self._separation(self.everything, self.everything ^ 1 << index)
            failing = alone.found[BOTH]
            amid.separate([*failing, *starts], amid.differ)
            if not amid.found[BROKEN]:
                amid.vary_rare_classes()
            for sample in (*amid.found[BROKEN], *starts):
                failed_fix.classify(sample)
            differing = [each for each in amid.found[BOTH] if amid.exposures[each].differ]
            groups = (amid.found[BROKEN], differing, failing, failed_fix.found[BROKEN], failed_fix.found[BOTH])
            samples = [each for group in groups for each in in_order(group)[:_OPTIONS_PER_CLASS]]
            self.found += samples
            options = [option for each in dict.fromkeys(samples) if (option := self._option(index, each))]
            if not any(option.detects >> self.everything & 1 for option in options):
                reason = "another part's attempt fails in the same way" if amid.differ() else "they hide it"
                return f"cannot show that its part `{part.name}` matters while the others are broken: {reason}"
            self.checks += [
                {"part": index, "args": each.sample.args, "mended": each.mended} for each in _covering(options)
            ]
        return None

    def _separation(self, *numbers: int) -> Separation:
        return Separation(self.search, [self.programs[n] for n in numbers], [self.codes[n] for n in numbers])

    def _option(self, index: int, sample: Sample) -> _Option | None:
        oracle, own_attempt = self.oracle, len(self.fault.subsets) + index
        outcomes = [oracle.call(program, sample.frozen) for program in self.programs]
        unmended = [n for n in range(len(outcomes)) if n == own_attempt or (n <= self.everything and n >> index & 1)]
        mended = [sample.expected]
        for number, outcome in enumerate(outcomes):
            if number not in unmended and isinstance(outcome, Stop):
                return None
            if number not in unmended and not self._is_among(sample, outcome, mended):
                mended.append(oracle.codec.result(outcome))
        detects = bit_set(
            n for n in unmended if outcomes[n] is not Stop.LIMIT and not self._is_among(sample, outcomes[n], mended)
        )
        return _Option(sample, mended, detects, Stop.RUNAWAY in outcomes)

    def _is_among(self, sample: Sample, outcome: Outcome, results: list[Any]) -> bool:
        oracle = self.oracle
        if not oracle.is_wrong(sample, outcome):
            return True
        return any(oracle.convention.equal(oracle.codec.result(outcome), each) for each in islice(results, 1, None))

    def mended_by(self, sample: Sample) -> int:
        """The parts such that the check passes once that part alone is mended."""
        others = (self.programs[self.everything ^ 1 << index] for index in range(len(self.parts)))
        return bit_set(
            i for i, each in enumerate(others) if not self.oracle.is_wrong(sample, self.oracle.call_on(each, sample))
        )


def _covering(options: list[_Option]) -> list[_Option]:
    """Checks that together detect every program that any does. One with a single answer is the most telling."""
    options = sorted((each for each in options if each.detects), key=lambda each: (each.hangs, len(each.mended)))
    chosen, detected = list[_Option](), 0
    for option in options:
        is_spare = len(chosen) < _CHECKS_PER_PART and (option.hangs, len(option.mended)) == (False, 1)
        if option.detects & ~detected or is_spare:
            chosen.append(option)
            detected |= option.detects
    return chosen
