"""The reference's mutants, and which inputs kill them.

A mutant runs only on inputs that reach its block.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from authoring import limits, tuning
from authoring.mining.fixtures.bit_sets import bit_set, bits, union
from authoring.mining.search.mutant_loading import Entry
from authoring.oracle.instrument import FLAGS_PER_BLOCK
from authoring.oracle.oracle import Oracle
from authoring.oracle.outcome import Outcome, Stop
from authoring.oracle.samples import Sample
from authoring.oracle.shared_copy import SharedCopy

_MOST_CACHED = 5000


class MutationAnalysis:
    """Sets of mutants are bit sets of their places in `entries`."""

    def __init__(self, oracle: Oracle, shared: SharedCopy, entries: Iterable[Entry]) -> None:
        self.oracle, self.entries, self._mend = oracle, list(entries), shared.mend
        self.stopped = 0
        """Mutants that only a limit on time or memory ended. That is no kill, so they leave the count."""
        self._in_block = [0] * oracle.reference.block_count
        for index, entry in enumerate(self.entries):
            for block in entry.blocks:
                self._in_block[block] |= 1 << index
        self._always_reached = bit_set(i for i, each in enumerate(self.entries) if not each.blocks)
        self._reached: dict[bytes, int] = {}
        self.everything = (1 << len(self.entries)) - 1
        self.for_hidden_checks = bit_set(
            i for i, each in enumerate(self.entries) if each.mutant.operator.is_for_repairs
        )

    def reached_by(self, sample: Sample) -> int:
        flags = sample.blocks[::FLAGS_PER_BLOCK]
        if flags not in self._reached:
            if len(self._reached) > _MOST_CACHED:
                self._reached.clear()
            self._reached[flags] = self._always_reached | union(each for each, ran in zip(self._in_block, flags) if ran)
        return self._reached[flags] & ~self.stopped

    def kills(self, sample: Sample, among: int) -> int:
        untested = among & ~sample.tested
        for index in bits(untested & self.reached_by(sample)) if untested else ():
            if self._is_killed(index, sample):
                sample.kills |= 1 << index
        sample.tested |= among
        return sample.kills & among & ~self.stopped

    def survivors(self, sample: Sample, among: int) -> Iterator[int]:
        """One at a time, for a caller that may stop at the first."""
        return (index for index in bits(among & ~sample.kills & ~self.stopped) if not self.kills(sample, 1 << index))

    def _run(self, entry: Entry, sample: Sample, steps: int) -> Outcome:
        runner = self.oracle.runner
        depth = limits.GIVEN_DEPTH if sample.is_given else limits.MINED_DEPTH
        if entry.swap:
            function, code = entry.swap
            original, function.__code__ = function.__code__, code
            outcome = runner.run(entry.program, sample.frozen, steps, depth)
            function.__code__ = original
        else:
            outcome = runner.run(entry.program, sample.frozen, steps, depth)
        self.oracle.budget.spent += tuning.MUTANT_CALL + runner.steps_used / tuning.STEPS_PER_TRY
        return outcome

    def _is_killed(self, index: int, sample: Sample) -> bool:
        entry, runner = self.entries[index], self.oracle.runner
        outcome = self._run(entry, sample, 4 * sample.steps + 300)
        if outcome == sample.outcome:
            return False
        if self._mend and self._mend():  # the difference may be another mutant's doing
            outcome = self._run(entry, sample, 4 * sample.steps + 300)
            self._mend()
        if outcome is Stop.RUNAWAY and entry.is_slow is not False:
            outcome = self._run(entry, sample, runner.safe_steps + 20 * sample.steps)
            if outcome is Stop.RUNAWAY and entry.is_slow:
                return False
            entry.is_slow = entry.is_slow or not self.oracle.is_wrong(sample, outcome)
        if outcome is Stop.LIMIT:
            self.stopped |= 1 << index
            return False
        return self.oracle.is_wrong(sample, outcome)

    def describe(self, index: int) -> dict[str, Any]:
        """`repeat` tells equal lines apart, and `number` finds the mutant again."""
        entry, units = self.entries[index], self.oracle.units
        before, after = entry.mutant.lines(units[entry.unit])
        earlier = "\n".join(["", *units[: entry.unit], *units[entry.unit].split("\n")[: entry.line - 1], ""])
        first = before.partition("\n")[0].strip()
        repeat = sum(line.strip() == first for line in earlier.split("\n")) if first in earlier else 0
        row = {"operator": entry.mutant.operator.name, "before": before, "after": after, "number": index}
        return row | ({"repeat": repeat} if repeat else {})
