"""Turn a fault's raw finds into fixtures from which strong variants can be chosen."""

from dataclasses import replace

from authoring.mining.fixtures import BOTH, BROKEN, CLASSES, Fixture
from authoring.mining.hunting import Hunt
from authoring.mining.killing import bits
from authoring.mining.samples import Sample
from authoring.mining.selection import Chooser, kills_of
from authoring.mining.separating import Separation
from authoring.spec.mechanism import VARIANTS

_ROUNDS = VARIANTS + 2
_IMPROVE_TRIES = 450
_WITNESS_TRIES = 900
_TRIM_TRIES = 14
_RATED_PER_CLASS = 24
_SPARES_PER_CLASS = 10


class Strengthening:
    def __init__(self, separation: Separation, hunt: Hunt, examples: list[Sample], budget: float) -> None:
        self.separation = separation
        self.hunt = hunt
        self.space = separation.pool.space
        self.random = self.space.random
        self.budget = budget
        self.samples: dict[Fixture, Sample] = {}
        self.fixtures: dict[Sample, Fixture] = {}
        self.witness = self._minimal_witness()
        self.chooser = Chooser([self.fixture(each) for each in examples], self.random, freshness_first=True)

    def fixture(self, sample: Sample) -> Fixture:
        """The sample with its verdict, and its kills among the hard mutants."""
        if sample not in self.fixtures:
            verdict = self.separation.verdicts[sample]
            assert verdict
            kills = self.hunt.mutants.kills(sample, self.hunt.hard)
            is_witness = self.witness is not None and sample.frozen == self.witness.frozen
            fixture = Fixture(
                sample.args,
                sample.expected,
                verdict.exposes,
                verdict.differ,
                verdict.hangs,
                is_witness,
                kills,
            )
            self.fixtures[sample], self.samples[fixture] = fixture, sample
        return self.fixtures[sample]

    def _minimal_witness(self) -> Sample | None:
        separation = self.separation
        failing = sorted(separation.found[BROKEN] + separation.found[BOTH], key=lambda each: len(each.frozen))[:20]
        if not failing:
            return None

        def fails(sample: Sample) -> bool:
            verdict = separation.glance(sample)
            return verdict is not None and verdict.exposes in (BROKEN, BOTH)

        start = min(failing, key=lambda each: each.complexity)
        shrunk = self.space.shrunk(start, fails, _WITNESS_TRIES, thoroughly=True)
        return shrunk if separation.classify(shrunk, insist=True) else start

    def kept(self, places: int) -> list[Sample]:
        """Enough for several strong variants, and spares of each class for other seeds and the harness."""
        rated = [self.witness] if self.witness else []
        for found in self.separation.found.values():
            fresh = [sample for sample in found if sample.tested & self.hunt.hard != self.hunt.hard]
            rated += [sample for sample in found if sample.tested & self.hunt.hard == self.hunt.hard]
            rated += self.random.sample(fresh, min(len(fresh), _RATED_PER_CLASS))
        options = self._shortlist([self.fixture(sample) for sample in dict.fromkeys(rated)], places)
        kept = [self.fixture(self.witness)] if self.witness else []
        for _ in range(_ROUNDS if places else 0):
            chosen = self._trimmed(self._improved(self.chooser.choose(options, places)))
            self.chooser.record(chosen)
            kept += chosen
        for name in CLASSES:
            spares = [each for each in dict.fromkeys([*kept, *options]) if each.exposes == name]
            kept += spares[:_SPARES_PER_CLASS]
        given = {fixture.text for fixture in self.chooser.examples}
        return [self.samples[fixture] for fixture in dict.fromkeys(kept) if fixture.text not in given]

    def _shortlist(self, fixtures: list[Fixture], places: int) -> list[Fixture]:
        """Of each class, inputs that between them kill what the examples don't, several times over."""
        shortlist = [fixture for fixture in fixtures if fixture.minimal]
        wanted = self.hunt.hard & ~kills_of([*self.chooser.examples, *shortlist])
        for name in CLASSES:
            left, alive = [fixture for fixture in fixtures if fixture.exposes == name], wanted
            for _ in range(min(len(left), max(20, 5 * places))):
                best = max(
                    left,
                    key=lambda each: ((each.kills & alive).bit_count(), each.differ, each.kills.bit_count()),
                )
                alive = alive & ~best.kills if alive & best.kills else wanted
                left.remove(best)
                shortlist.append(best)
        return list(dict.fromkeys(shortlist))

    def _improved(self, chosen: list[Fixture]) -> list[Fixture]:
        """Vary a variant's inputs, each within its class, until they also kill its survivors."""
        subject = self.space.subject
        limit = subject.spent + _IMPROVE_TRIES * self.budget
        slots = [index for index, fixture in enumerate(chosen) if not fixture.minimal]
        while slots and subject.spent < limit:
            subject.spent += 1
            alive = self.hunt.hard & ~self.hunt.mutants.stopped & ~kills_of([*self.chooser.examples, *chosen])
            if not alive:
                break
            slot = self.random.choice(slots)
            others = [*self.chooser.examples, *chosen[:slot], *chosen[slot + 1 :]]
            for sample in self._proposals(self.samples[chosen[slot]], self.random.choice(list(bits(alive)))):
                if better := self._replacement(chosen[slot], sample, others):
                    chosen[slot] = better
                    break
        return chosen

    def _proposals(self, held: Sample, survivor: int) -> list[Sample]:
        """Inputs between the one held and one that kills a survivor."""
        killer = self.random.choice(self.hunt.killers[survivor])
        roll, explorer = self.random.random(), self.hunt.explorer
        if roll < 0.15 and (near := [each for each in explorer.gaps(killer).items() if each[1] in (0, 1, -1)]):
            # Move to the rarest of the boundaries that the killer sits on.
            boundary, goal = min(self.random.sample(near, min(len(near), 3)), key=lambda hit: len(explorer.hits[hit]))
            climb = explorer.climb(held, boundary, int(goal))
            for _ in zip(range(30), climb):
                pass
            return [climb.best]
        pairs = [(held, killer)] * 3 if roll < 0.7 else [(killer, held)] * 3
        proposals = [self.space.vary(*pair) for pair in pairs] + [self.space.joined(held, killer), killer]
        return [sample for sample in proposals if sample]

    def _replacement(self, held: Fixture, sample: Sample, others: list[Fixture]) -> Fixture | None:
        mutants, needed = self.hunt.mutants, self.hunt.hard & ~kills_of(others)
        gained = 0 if sample.is_given else mutants.kills(sample, needed & ~held.kills).bit_count()
        if not gained or not (verdict := self.separation.classify(sample)):
            return None
        keeps_role = verdict.exposes == held.exposes and verdict.differ >= held.differ
        is_spare = any(
            each.exposes == held.exposes and each.differ >= held.differ for each in others[len(self.chooser.examples) :]
        )
        if not (keeps_role or is_spare):
            return None
        if gained <= (held.kills & needed & ~mutants.kills(sample, needed & held.kills)).bit_count():
            return None
        fixture = self.fixture(sample)
        is_new = not self.chooser.uses[fixture.identity] and not any(self.chooser.likeness(fixture, o) for o in others)
        return fixture if is_new else None

    def _trimmed(self, chosen: list[Fixture]) -> list[Fixture]:
        """Cut what an input doesn't need for its class and its kills. Fully shrunk inputs are weak."""
        for slot, held in enumerate(chosen):
            others = [*self.chooser.examples, *chosen[:slot], *chosen[slot + 1 :]]
            alone = held.kills & ~kills_of(others)

            def holds(sample: Sample, held: Fixture = held, alone: int = alone, others: list[Fixture] = others) -> bool:
                mutants = self.hunt.mutants
                if not (mutants.kills_all(sample, alone) and mutants.kills_all(sample, held.kills)):
                    return False
                verdict = self.separation.classify(sample)
                if not verdict or (verdict.exposes, verdict.differ) != (held.exposes, held.differ):
                    return False
                fixture = self.fixture(sample)
                return not self.chooser.uses[fixture.identity] and not any(
                    self.chooser.likeness(fixture, o) for o in others
                )

            if not held.minimal:
                chosen[slot] = self.fixture(self.space.shrunk(self.samples[held], holds, _TRIM_TRIES, thoroughly=False))
        return chosen

    def finished(self, sample: Sample) -> Fixture:
        """The fixture as it is stored: its kills are of all distinguishable mutants, numbered from 0."""
        kills = self.hunt.mutants.kills(sample, self.hunt.distinguishable)
        packed = sum((kills >> index & 1) << position for position, index in enumerate(bits(self.hunt.distinguishable)))
        return replace(self.fixture(sample), kills=packed)
