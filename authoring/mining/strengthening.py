"""Turn a fault's raw finds into fixtures from which strong variants can be chosen."""

from dataclasses import replace
from functools import partial

from authoring.mining.fixtures import BOTH, BROKEN, CLASSES, Fixture
from authoring.mining.hunting import Hunt
from authoring.mining.killing import bits
from authoring.mining.samples import Sample
from authoring.mining.selection import Chooser, breadth, coverage, kills_of
from authoring.mining.separating import Separation
from authoring.mining.variety import Variety
from authoring.spec.mechanism import VARIANTS

_ROUNDS = VARIANTS + 1
_IMPROVE_TRIES = 450
_WITNESS_TRIES = 900
_BROADEN_TRIES = 380
_TRIM_TRIES = 10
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
        self.variety = Variety(hunt.explorer.tracer, separation.pool.shape)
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
                self.variety.of(sample),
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
            chosen = self._trimmed(self._broadened(self._improved(self.chooser.choose(options, places))))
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
        return self.fixture(sample) if self._is_new(self.fixture(sample), others) else None

    def _broadened(self, chosen: list[Fixture]) -> list[Fixture]:
        """Vary a variant's inputs to gain breadth, losing no kill and no class."""
        slots = [index for index, fixture in enumerate(chosen) if not fixture.minimal]
        mutants, hard = self.hunt.mutants, self.hunt.hard
        subject = self.space.subject
        limit = subject.spent + _BROADEN_TRIES
        while slots and subject.spent < limit:
            subject.spent += 1
            slot, donor = self.random.choice(slots), self.random.choice(self.hunt.samples)
            held, others = chosen[slot], [*self.chooser.examples, *chosen[:slot], *chosen[slot + 1 :]]
            once, twice, traits = coverage(others)
            roll, parent = self.random.random(), self.samples[held]
            make = self.space.joined if roll < 0.25 else self.space.vary
            sample = self.space.at_an_extreme(parent) if roll > 0.8 else make(parent, donor)
            if not sample or not self._fits(sample, held) or not mutants.kills_all(sample, held.kills & ~once):
                continue
            gained = breadth(mutants.kills(sample, hard & ~twice), self.variety.of(sample), twice, traits)
            if gained > breadth(held.kills, held.traits, twice, traits) and self._is_new(self.fixture(sample), others):
                chosen[slot] = self.fixture(sample)
        return chosen

    def _fits(self, sample: Sample, held: Fixture) -> bool:
        verdict = self.separation.classify(sample)
        return verdict is not None and (verdict.exposes, verdict.differ) == (held.exposes, held.differ)

    def _is_new(self, fixture: Fixture, others: list[Fixture]) -> bool:
        chooser = self.chooser
        return not chooser.uses[fixture.identity] and not any(chooser.likeness(fixture, other) for other in others)

    def _trimmed(self, chosen: list[Fixture]) -> list[Fixture]:
        """Cut what an input doesn't need for its class and its kills. Fully shrunk inputs are weak."""
        for slot, held in enumerate(chosen):
            if not held.minimal:
                holds = partial(self._is_as_good, held, [*self.chooser.examples, *chosen[:slot], *chosen[slot + 1 :]])
                chosen[slot] = self.fixture(self.space.shrunk(self.samples[held], holds, _TRIM_TRIES, thoroughly=False))
        return chosen

    def _is_as_good(self, held: Fixture, others: list[Fixture], sample: Sample) -> bool:
        once, twice, traits = coverage(others)
        return (
            all(self.hunt.mutants.kills_all(sample, held.kills & ~spare) for spare in (once, twice))
            and (self.variety.of(sample) & ~traits).bit_count() >= (held.traits & ~traits).bit_count()
            and self._fits(sample, held)
            and self._is_new(self.fixture(sample), others)
        )

    def finished(self, samples: list[Sample]) -> list[Fixture]:
        """The fixtures as they are stored, with their kills among all distinguishable mutants."""
        fixtures, mutants = [self.fixture(sample) for sample in samples], self.hunt.distinguishable
        traits = coverage(fixtures)[2]
        return [
            replace(
                each,
                kills=_packed(self.hunt.mutants.kills(sample, mutants), mutants),
                traits=_packed(each.traits, traits),
            )
            for sample, each in zip(samples, fixtures)
        ]


def _packed(members: int, universe: int) -> int:
    """Renumber a set's members by their places in the universe."""
    return sum((members >> index & 1) << place for place, index in enumerate(bits(universe)))
