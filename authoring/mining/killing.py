"""The reference's mutants, and which inputs kill them. Sets of mutants are the bits of an integer."""

import ast
import marshal
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from authoring.mining import instrument
from authoring.mining.lab import RUNAWAY, STOPPED, TOO_DEEP, Program
from authoring.mining.samples import Sample
from authoring.mining.subject import Subject
from authoring.running.watchdog import Interrupted
from authoring.source.mutants import Mutant, mutants
from authoring.source.text import Source

_MOST_MUTANTS = 400
_CALLS_PER_TRY = 8


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def load_mutant(subject: Subject, code: str, has_comprehension: bool = True, entry: str = "solve") -> Program | None:
    """A mutant as a program, or None if it doesn't compile or fails at its top level."""
    try:
        tree = ast.parse(code)
        instrument.count_steps(tree, branches=False)
        if has_comprehension:
            instrument.count_comprehension_steps(tree)
        return subject.lab.load(tree, entry, seconds=subject.lab.call_seconds * 2)
    except (Exception, SystemExit, Interrupted):
        return None


@dataclass(slots=True)
class _Entry:
    mutant: Mutant
    program: Program
    line: int
    first_killers: list[Sample] = field(default_factory=list)
    is_plain: bool = False
    """A different value is a wrong one: it doesn't merely swap tuples and lists."""
    is_slow: bool | None = None
    """It finishes after far more steps than the reference. None until it first passes its allowance."""


class Mutants:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        source = Source(subject.code)
        found = mutants(source)
        if len(found) > _MOST_MUTANTS:
            found = [found[index] for index in sorted(Random(0).sample(range(len(found)), _MOST_MUTANTS))]
        has_comprehension = any(isinstance(node, ast.comprehension) for node in ast.walk(source.tree))
        self.entries = [
            _Entry(mutant, program, source.line_of(mutant.splice.start))
            for mutant in found
            if (program := load_mutant(subject, mutant.apply(subject.code), has_comprehension))
        ]
        self.everything = (1 << len(self.entries)) - 1
        self.killed = 0
        self.stopped = 0
        """Mutants that only a limit on time or memory ended. That is no kill, so they leave the count."""

    def kills(self, sample: Sample, among: int) -> int:
        for index in bits(among & ~sample.tested & ~self.stopped):
            if self._is_killed(index, sample):
                sample.kills |= 1 << index
                if len(killers := self.entries[index].first_killers) < 3:
                    killers.append(sample)
        sample.tested |= among
        self.killed |= sample.kills
        return sample.kills & among & ~self.stopped

    @property
    def alive(self) -> int:
        return self.everything & ~self.killed & ~self.stopped

    def kills_all(self, sample: Sample, among: int) -> bool:
        return all(self.kills(sample, 1 << index) for index in bits(among & ~self.stopped))

    def _is_killed(self, index: int, sample: Sample) -> bool:
        subject, entry = self.subject, self.entries[index]
        lab = subject.lab
        raw = lab.run(entry.program, sample.frozen, 4 * sample.steps + 300, sample.depth)
        subject.spent += (1 + lab.steps_used / 60) / _CALLS_PER_TRY
        if raw == sample.raw:
            return False
        if raw == RUNAWAY and entry.is_slow is not False:
            ample = lab.safe_steps if entry.is_slow else min(lab.steps, lab.safe_steps + 100 * sample.steps)
            raw = lab.run(entry.program, sample.frozen, ample, sample.depth)
            if raw == RUNAWAY and entry.is_slow:
                return False
            entry.is_slow = bool(entry.is_slow) or (raw != RUNAWAY and not subject.is_wrong(sample, raw))
        if raw == STOPPED:
            self.stopped |= 1 << index
            return False
        if raw in (RUNAWAY, TOO_DEEP):
            return True
        if raw[0] != 33 and not subject.mechanism.accept:
            is_equal = marshal.loads(raw) == sample.returned
            # Equal and as long means keys in another order: a boolean is shorter than a number.
            if len(raw) == len(sample.raw) if is_equal else entry.is_plain:
                return not is_equal
        entry.is_plain = subject.is_wrong(sample, raw)
        return entry.is_plain

    def describe(self, index: int) -> dict[str, str]:
        mutant = self.entries[index].mutant
        before, after = mutant.lines(self.subject.code)
        return {"operator": mutant.operator.name, "before": before, "after": after}
