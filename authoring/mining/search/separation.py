"""Find the inputs that tell two wrong programs from the reference and from each other."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from authoring import limits, tuning
from authoring.mining.fixtures.format import ATTEMPT, BOTH, BROKEN, CLASSES, CONTROL
from authoring.mining.search.context import Search
from authoring.mining.search.coverage import Explorer
from authoring.oracle.outcome import Outcome, Stop, size_of
from authoring.oracle.runner import Loaded
from authoring.oracle.samples import Sample

_KEPT_PER_CLASS = 60
_MOST_DOUBTFUL = 1000
_RARE = 8
_LARGEST_WRONG_RESULT = limits.RESULT_BYTES // 8


class Exposure(NamedTuple):
    """What an input shows of a fault."""

    exposes: str
    differ: bool
    outcomes: tuple[Outcome, Outcome]

    @property
    def hangs(self) -> bool:
        return Stop.RUNAWAY in self.outcomes


class Separation:
    """The programs are called broken and the attempt. To search against one, pass it as both."""

    def __init__(
        self, search: Search, programs: Sequence[Loaded], codes: Sequence[str], *, is_shown: bool = True
    ) -> None:
        self.search, self.oracle, self.programs, self.codes = search, search.oracle, programs, codes
        self.found: dict[str, list[Sample]] = {name: [] for name in CLASSES}
        self.exposures: dict[Sample, Exposure] = {}
        """Those of the inputs that may be used."""
        self.given: list[Sample] = []
        self.doubtful: dict[Sample, Exposure] = {}
        """Inputs that would show something, if the reference's result on them could be trusted."""
        self.tried = self.unusable = 0
        self._is_shown = is_shown
        self._unproven: list[Sample] = []
        self._proofs_left = tuning.HANG_PROOFS
        for code in dict.fromkeys(codes):
            search.pool.learn_constants(code)

    @property
    def is_exhausted(self) -> bool:
        return any(program.is_exhausted for program in self.programs)

    def glance(self, sample: Sample) -> Exposure | None:
        """It takes a call that passes its share of a limit for a runaway, without proof."""
        oracle, (first, second) = self.oracle, self.programs
        if self.is_exhausted:
            return None
        broken = oracle.call_on(first, sample)
        attempt = broken if second is first else oracle.call_on(second, sample)
        if Stop.LIMIT in (broken, attempt) or max(size_of(broken), size_of(attempt)) > _LARGEST_WRONG_RESULT:
            return None
        broken_fails = oracle.is_wrong(sample, broken)
        attempt_fails = broken_fails if attempt == broken else oracle.is_wrong(sample, attempt)
        if broken_fails and attempt_fails:
            differ = broken != attempt and not oracle.convention.equal(*map(oracle.codec.result, (broken, attempt)))
            return Exposure(BOTH, differ, (broken, attempt))
        exposes = BROKEN if broken_fails else ATTEMPT if attempt_fails else CONTROL
        return Exposure(exposes, exposes != CONTROL, (broken, attempt))

    def classify(self, sample: Sample, *, insist: bool = False) -> Exposure | None:
        """A sure exposure, or None for an input that may not be used. `insist` pays for any proof that it takes."""
        if sample in self.exposures:
            return self.exposures[sample]
        if not (sample.is_given or sample.can_be_shown or not self._is_shown):
            return None
        self.tried += 1
        if not (exposure := self.glance(sample)):
            self.unusable += 1
            return None
        is_wanted = len(self.found[exposure.exposes]) < _KEPT_PER_CLASS or (exposure.differ and not self.differ())
        if (
            not (insist or is_wanted)
            or not self._is_trusted(sample, exposure)
            or not self._is_proven(sample, exposure, insist)
        ):
            return None
        self.exposures[sample] = exposure
        (self.given if sample.is_given else self.found[exposure.exposes]).append(sample)
        return exposure

    def _is_trusted(self, sample: Sample, exposure: Exposure) -> bool:
        if self.oracle.trusts(sample) or sample.is_given:
            return True
        if exposure.exposes != CONTROL and len(self.doubtful) < _MOST_DOUBTFUL:
            self.doubtful[sample] = exposure
        return False

    def _is_proven(self, sample: Sample, exposure: Exposure, insist: bool) -> bool:
        """Proving that a call runs away is costly, so only a few inputs get that proof."""
        stops = [(program, each) for program, each in zip(self.programs, exposure.outcomes) if isinstance(each, Stop)]
        if exposure.hangs and not insist:
            is_first = not self.found[exposure.exposes] or (exposure.differ and not self.differ())
            if self._proofs_left <= (-tuning.HANG_PROOFS if is_first else 0):
                if len(self._unproven) < _KEPT_PER_CLASS:
                    self._unproven.append(sample)
                return False
        is_proven = all(self.oracle.runner.proves(program, sample.frozen, stop) for program, stop in stops)
        if not is_proven:
            self.unusable += 1
            self.search.budget.spend(0, self.oracle.runner.steps_used)
        elif exposure.hangs:
            self._proofs_left -= 1
        return is_proven

    def differ(self) -> bool:
        """Whether some input has told the two programs apart."""
        return any(exposure.differ for exposure in self.exposures.values())

    def missing(self, exposures: Iterable[Exposure] = ()) -> str | None:
        """What no input has shown yet, of all that a case needs, even with some more `exposures`."""
        known = [*self.exposures.values(), *exposures]
        shown = {each.exposes for each in known}
        if not shown & {BOTH, BROKEN}:
            return "`broken` from the reference"
        if not shown & {BOTH, ATTEMPT}:
            return "the attempt from the reference"
        is_one_program = self.programs[0] is self.programs[1]
        return None if is_one_program or any(each.differ for each in known) else "`broken` from the attempt"

    @cached_property
    def _explorer(self) -> Explorer:
        found = [each for samples in self.found.values() for each in samples[:_RARE]]
        return self.search.explorer([*self.search.pool.starts[:30], *found, *self.given], self.codes)

    def separate(self, starts: Iterable[Sample], is_done: Callable[[], bool] | None = None) -> None:
        """Search until a case has what it needs, or until `is_done`, and then for more of each scarce kind."""
        is_done = is_done or (lambda: not self.missing())
        for sample in starts:
            self.classify(sample)
        self._mutate(self._scarce, tuning.QUOTA / 4)
        for sample in self._explorer.inputs(tuning.NEEDLE) if not is_done() else ():
            known = len(self.exposures)
            exposure = self.classify(sample)
            if self.is_exhausted or (len(self.exposures) > known and is_done()):
                break
            if exposure and exposure.exposes != CONTROL:
                self._explorer.favour(sample)  # a failed fix tends to go wrong near the fault
        self._mutate(self._scarce, tuning.QUOTA)

    def vary_rare_classes(self) -> None:
        def rare() -> list[Sample]:
            return [sample for samples in self.found.values() if len(samples) < _RARE for sample in samples]

        self._mutate(rare, tuning.QUOTA / 4)

    def fill(self, wanted: int) -> None:
        """Where nearly every input hangs, pay for more proofs, so that variants are full and still differ."""
        for sample in self._unproven[: 2 * wanted]:
            if sum(map(len, self.found.values())) < wanted:
                self.classify(sample, insist=True)

    def counts(self) -> tuple[int, int, int]:
        """The inputs on which broken fails, on which the attempt fails, and the controls."""
        both, broken, attempt, controls = map(len, self.found.values())
        return both + broken, both + attempt, controls

    def _scarce(self) -> list[Sample]:
        """The inputs of each kind that is under its quota, to mutate for more."""
        kinds = (BOTH, BROKEN), (BOTH, ATTEMPT), (CONTROL,)
        quotas = tuning.FAILING_WANTED, tuning.FAILING_WANTED, tuning.CONTROLS_WANTED
        names = [name for kind, count, quota in zip(kinds, self.counts(), quotas) if count < quota for name in kind]
        given = [sample for sample in self.given if self.exposures[sample].exposes in names]
        return [*given, *(sample for name in names for sample in self.found[name])]

    def _mutate(self, parents: Callable[[], list[Sample]], tries: float) -> None:
        search, allowance = self.search, self.search.budget.allow(tries)
        while allowance.lasts() and not self.is_exhausted and (options := parents()):
            for parent in search.random.choices(options, k=_RARE):
                if sample := search.space.mutated(parent, search.random.choice(search.pool.starts)):
                    self.classify(sample)

    def witness(self) -> Sample | None:
        """An input that exposes broken, shrunk as far as it goes."""
        failing = sorted(self.found[BROKEN] + self.found[BOTH], key=lambda each: len(each.frozen))[:20]
        if not failing:
            return None

        def fails(sample: Sample) -> bool:
            exposure = self.glance(sample)
            return bool(exposure and exposure.exposes in (BROKEN, BOTH) and self._is_trusted(sample, exposure))

        start = min(failing, key=lambda each: each.complexity)
        shrunk = self.search.space.shrunk(start, fails, tuning.WITNESS)
        return shrunk if self.classify(shrunk, insist=True) else start
