"""Find believable faults, each with a failed fix, among the reference's mutants. It runs in a worker."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from authoring.execution.budget import Budget
from authoring.execution.lab import Program
from authoring.execution.outcome import Outcome, Raised, Stop, size_of
from authoring.execution.samples import Sample
from authoring.execution.stability import instability
from authoring.execution.subject import Subject
from authoring.execution.units import compiled
from authoring.fixtures.bit_sets import bits
from authoring.inputs import hypothesis_adapter
from authoring.inputs.pool import Pool, draw_pool
from authoring.review.edit_finding import as_edit
from authoring.review.suggestions import Evidence, Idea
from authoring.running.watchdog import Interrupted
from authoring.search.context import Search
from authoring.search.reference import explored
from authoring.source.mutants import Mutant, mutants
from authoring.source.text import Source, SourceError, Splice, spliced
from authoring.spec.mechanism import Mechanism
from authoring.spec.stages import Model

_MOST_MUTANTS = 500
_MOST_SAMPLES = 220
_STEPS_PER_VERSION = 25_000
_SECOND_EDITS = 50
_WITNESS_TRIES = 300

before_forks = hypothesis_adapter.prepare


@dataclass(frozen=True, eq=False)
class _Version:
    """The reference with one stretch of its text changed, and how that behaves."""

    change: Splice
    origin: Mutant
    program: Program
    raws: tuple[Outcome | None, ...]
    """Its wrong results, with None where it is right."""

    @cached_property
    def wrong(self) -> int:
        return sum(1 << index for index, raw in enumerate(self.raws) if raw)

    @cached_property
    def crash_share(self) -> float:
        return sum(isinstance(raw, Raised) for raw in self.raws if raw) / self.wrong.bit_count()

    @cached_property
    def appeal(self) -> float:
        """A good fault is one that a person might write, is right most of the time, and fails quietly."""
        rate = self.wrong.bit_count() / len(self.raws)
        return (
            self.origin.operator.likelihood
            - 5 * self.crash_share
            - 4 * max(0, rate - 0.4)
            - len(self.change.text) / 150
        )


def invent_faults(mechanism: Mechanism, count: int) -> list[Idea]:
    subject = Subject(mechanism, Budget())

    def search() -> list[Idea]:
        subject.load()
        pool = draw_pool(subject, 1, mechanism.examples)
        samples = dict.fromkeys([*pool.draws, *filter(Search(pool).can_show, explored(Search(pool)).corpus)])
        return _Inventor(pool, list(samples)).ideas(count)

    return subject.lab.watchdog.isolated(search)


class _Inventor:
    def __init__(self, pool: Pool, samples: list[Sample]) -> None:
        self.space, self.subject = pool.space, pool.space.subject
        self.model = Model(self.subject.mechanism.model)
        self.source = self.model.module.source
        self.indices = self.model.module.needed_by("reference")[0]
        self.samples: list[Sample] = []
        steps = 0
        for sample in self.space.random.sample(samples, min(len(samples), _MOST_SAMPLES)):
            if steps < _STEPS_PER_VERSION or len(self.samples) < 40:
                self.samples.append(sample)
                steps += sample.steps
        self.samples.sort(key=lambda sample: sample.complexity)
        found = mutants(self.source, [self.model.module.nodes[index] for index in self.indices])
        found = [mutant for mutant in found if not mutant.operator.is_for_repairs]
        found.sort(key=lambda mutant: -mutant.operator.likelihood)
        self.versions = [each for mutant in found[:_MOST_MUTANTS] if (each := self._version(mutant.splice, mutant))]

    def _behaviour(self, program: Program) -> tuple[Outcome | None, ...] | None:
        """None for a program that hangs or passes a limit, whose soundness only the miner could prove."""
        raws = []
        for sample in self.samples:
            raw = self.subject.lab.run(program, sample.frozen, 6 * sample.steps + 300)
            if isinstance(raw, Stop) or size_of(raw) > 4000:
                return None
            raws.append(raw if self.subject.is_wrong(sample, raw) else None)
        return tuple(raws)

    def _version(self, change: Splice, origin: Mutant) -> _Version | None:
        parts = ["from __future__ import annotations"]
        for start, end in self.model.editor.spans:
            inside = [Splice(change.start - start, change.end - start, change.text)] * (start <= change.start < end)
            parts.append(spliced(self.source.text[start:end], inside))
        try:
            lab = self.subject.lab
            program = lab.stage(lab.execute([compiled(ast.parse("\n".join(parts)))], 1), self.model.root)
        except (Exception, SystemExit, Interrupted):
            return None
        raws = self._behaviour(program)
        return _Version(change, origin, program, raws) if raws and any(raws) else None

    def ideas(self, count: int) -> list[Idea]:
        subject = self.subject
        existing = [code for fault in subject.mechanism.faults for code in (fault.broken, fault.attempt)]
        taken = {self._behaviour(subject.stage(code, "a stage")) for code in existing}
        left = [version for version in self.versions if not all(version.raws)]
        chosen: list[tuple[float, Idea]] = []
        used: Counter[object] = Counter()

        def traits(version: _Version) -> tuple[object, ...]:
            return self.source.line_of(version.change.start), version.origin.operator.name, hex(version.wrong)

        while left and len(chosen) < count + 2:
            # Each use of a line, an operator or a set of failing inputs makes the next one less welcome.
            broken = max(
                left, key=lambda each: each.appeal - sum(n * used[t] for n, t in zip((2, 1.5, 3), traits(each)))
            )
            left.remove(broken)
            if broken.raws not in taken and (found := self._idea(broken)):
                attempt, idea = found
                repeats = sum(used[trait] for trait in traits(broken))
                chosen.append((broken.appeal + 2 * idea.mends_witness - repeats, idea))
                taken.update((broken.raws, attempt.raws) if len(left) > 40 else (broken.raws,))
                used.update(traits(broken))
        return [idea for _, idea in sorted(chosen, key=lambda pair: -pair[0])[:count]]

    def _idea(self, broken: _Version) -> tuple[_Version, Idea] | None:
        witness = self._minimal(broken.program, self.samples[next(bits(broken.wrong))])
        ranked = [
            (self._merit(broken, each, witness), each)
            for each in self._attempts(broken)
            if each.raws != broken.raws and (each.wrong | broken.wrong).bit_count() < len(self.samples)
        ]
        for _, attempt in sorted(ranked, key=lambda pair: -pair[0])[:4]:
            edits = [as_edit(self.model.editor, version.change) for version in (broken, attempt)]
            if not (edits[0] and edits[1]) or not self._differ(broken, attempt):
                continue
            try:
                codes = [self.model.edited_stage([edit]) for edit in filter(None, edits)]
            except SourceError:
                continue
            if any(map(self._is_unstable, codes, (broken, attempt))):
                continue
            fresh = attempt.wrong & ~broken.wrong or attempt.wrong
            counter = self._minimal(attempt.program, self.samples[next(bits(fresh))])
            return attempt, Idea(
                operator=broken.origin.operator.name,
                slip=broken.origin.operator.slip,
                line=self.source.line_of(broken.change.start),
                broken=edits[0],
                attempt=edits[1],
                broken_code=codes[0],
                attempt_code=codes[1],
                witness=self._evidence(broken.program, witness),
                attempt_witness=self._evidence(attempt.program, counter),
                mends_witness=not self._fails(attempt.program, witness),
                failing_share=broken.wrong.bit_count() / len(self.samples),
            )
        return None

    def _attempts(self, broken: _Version) -> Iterator[_Version]:
        """Other slips on the same lines, and further edits of the broken code there."""
        start, end, new = broken.change
        first, last = self.source.line_of(start), self.source.line_of(end)
        yield from (each for each in self.versions if first <= self.source.line_of(each.change.start) <= last)
        try:
            edited = Source(spliced(self.source.text, [broken.change]))
        except SyntaxError:
            return
        new_end = start + len(new)
        nearby = mutants(edited, within=range(first, edited.line_of(new_end) + 1))
        touching = [each for each in nearby if each.splice.start <= new_end and each.splice.end >= start]
        for second in sorted(touching, key=lambda each: len(each.splice.text))[:_SECOND_EDITS]:
            low, high = min(start, second.splice.start), max(new_end, second.splice.end)
            text = edited.text[low : second.splice.start] + second.splice.text + edited.text[second.splice.end : high]
            if version := self._version(Splice(low, high - new_end + end, text), second):
                yield replace(version, origin=broken.origin)

    def _merit(self, broken: _Version, attempt: _Version, witness: Sample) -> float:
        """The best failed fix mends the reported input and much else, and breaks little that worked."""
        mended = (broken.wrong & ~attempt.wrong).bit_count() / broken.wrong.bit_count()
        spoiled = (attempt.wrong & ~broken.wrong).bit_count() / max(1, len(self.samples) - broken.wrong.bit_count())
        same_place = attempt.change.start <= broken.change.end and attempt.change.end >= broken.change.start
        return (
            4 * (not self._fails(attempt.program, witness))
            + 3 * same_place
            + 2 * mended
            - 3 * spoiled
            - 5 * attempt.crash_share
            + attempt.origin.operator.likelihood / 3
            - len(attempt.change.text) / 40
        )

    def _differ(self, broken: _Version, attempt: _Version) -> bool:
        return any(
            a != b and (not a or not b or self.subject.codec.result(a) != self.subject.codec.result(b))
            for a, b in zip(broken.raws, attempt.raws)
        )

    def _is_unstable(self, code: str, version: _Version) -> bool:
        seen = [(self.samples[index], raw) for index, raw in enumerate(version.raws) if raw]
        return bool(instability(self.subject, code, seen[-30:]))

    def _fails(self, program: Program, sample: Sample) -> bool:
        raw = self.subject.call(program, sample.frozen)
        return not isinstance(raw, Stop) and self.subject.is_wrong(sample, raw)

    def _minimal(self, program: Program, start: Sample) -> Sample:
        return self.space.shrunk(
            start, lambda sample: self._fails(program, sample) and self.subject.trusts(sample), _WITNESS_TRIES
        )

    def _evidence(self, program: Program, sample: Sample) -> Evidence:
        return Evidence(
            sample.args, self.subject.codec.result(self.subject.call(program, sample.frozen)), sample.expected
        )
