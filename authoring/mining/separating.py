"""Find the inputs that tell one fault's stages apart."""

from collections.abc import Callable
from typing import NamedTuple

from authoring import limits, runtime
from authoring.errors import failure
from authoring.mining.exploring import Explorer
from authoring.mining.fixtures import ATTEMPT, BOTH, BROKEN, CLASSES, CONTROL
from authoring.mining.lab import RUNAWAY, STOPPED, TOO_DEEP, decode
from authoring.mining.pool import Pool
from authoring.mining.samples import Sample
from authoring.values import brief

_SEARCH_TRIES = 100_000
_EXTRA_CLASS_TRIES = 2500
_VARIETY_TRIES = 1500
QUOTAS = {"broken fails": 10, "the attempt fails": 10, "control": 5}
# Proving that a call runs away takes ten times the limit, so only a few inputs get the proof.
_MOST_PROOFS: dict[bytes, float] = {RUNAWAY: 5, TOO_DEEP: 60}


class Verdict(NamedTuple):
    exposes: str
    differ: bool
    raws: tuple[bytes, bytes]

    @property
    def hangs(self) -> bool:
        return RUNAWAY in self.raws


class Separation:
    def __init__(self, pool: Pool, broken: str, attempt: str) -> None:
        self.pool = pool
        self.subject = pool.space.subject
        self.codes = [broken, attempt]
        self.programs = [self.subject.stage(broken, "`broken`"), self.subject.stage(attempt, "the attempt")]
        self.found: dict[str, list[Sample]] = {name: [] for name in CLASSES}
        self.differing = 0
        self.unusable = 0
        self.verdicts: dict[Sample, Verdict | None] = {}
        self.given: dict[Sample, Verdict] = {}
        self._proofs = [dict(_MOST_PROOFS), dict(_MOST_PROOFS)]
        self._explorer: Explorer | None = None
        known_patterns = len(pool.space.constants.patterns)
        pool.space.constants.read(broken, attempt)
        pool.learn_patterns(pool.space.constants.patterns[known_patterns:])

    @property
    def is_exhausted(self) -> bool:
        return any(program.is_exhausted for program in self.programs)

    def glance(self, sample: Sample) -> Verdict | None:
        """A verdict that takes a call past a tenth of a limit for a runaway, without proof."""
        if self.is_exhausted:
            return None
        return self._verdict(sample, *(self.subject.call(program, sample.frozen) for program in self.programs))

    def _verdict(self, sample: Sample, broken: bytes, attempt: bytes) -> Verdict | None:
        if STOPPED in (broken, attempt) or max(len(broken), len(attempt)) > limits.RESULT_BYTES // 8:
            return None
        broken_fails = self.subject.is_wrong(sample, broken)
        attempt_fails = broken_fails if attempt == broken else self.subject.is_wrong(sample, attempt)
        if broken_fails and attempt_fails:
            differ = broken != attempt and not runtime.equal(decode(broken), decode(attempt))
            return Verdict(BOTH, differ, (broken, attempt))
        exposes = BROKEN if broken_fails else ATTEMPT if attempt_fails else CONTROL
        return Verdict(exposes, exposes != CONTROL, (broken, attempt))

    def classify(self, sample: Sample, *, insist: bool = False) -> Verdict | None:
        """A sure verdict, or None for an input that may not be used. `insist` spends one more proof."""
        if sample not in self.verdicts or (insist and not self.verdicts[sample]):
            verdict = self.glance(sample) if not sample.is_given else None
            if verdict and not self._proven(sample, verdict, insist):
                verdict = None
            self.verdicts[sample] = verdict
            self.unusable += verdict is None
            if verdict and sample.is_small:
                self.found[verdict.exposes].append(sample)
                self.differing += verdict.differ
        return self.verdicts[sample] if sample.is_small else None

    def _proven(self, sample: Sample, verdict: Verdict, insist: bool) -> bool:
        doubts = [each for each in zip(self.programs, verdict.raws, self._proofs) if each[1] in _MOST_PROOFS]
        # The last proofs are saved for a class that has no input yet.
        reserve = -3 if not self.found[verdict.exposes] or (verdict.differ and not self.differing) else 0
        if doubts and not insist and (not sample.is_small or any(left[raw] <= reserve for _, raw, left in doubts)):
            return False
        for program, raw, left in doubts:
            if not self.subject.lab.confirms_runaway(program, sample.frozen, raw):
                left[raw] -= 0.1
                return False
            left[raw] -= 1
        return True

    def classify_given(self, sample: Sample, line: int) -> Verdict:
        subject = self.subject
        raws = [subject.run_given(program, sample.frozen) for program in self.programs]
        verdict = self._verdict(sample, *raws)
        for program, raw in zip(self.programs, raws):
            if raw in _MOST_PROOFS and not subject.lab.confirms_runaway(program, sample.frozen, raw):
                verdict = None
        if not verdict:
            raise failure(
                f"for the example {brief(sample.args)} a stage comes near a limit on steps (see `steps:`), "
                "depth, time or size, so its result would vary by machine",
                subject.mechanism.spec_path,
                line,
            )
        self.pool.adopt(sample)
        self.verdicts[sample] = self.given[sample] = verdict
        return verdict

    def counts(self) -> dict[str, int]:
        sizes = {name: len(samples) for name, samples in self.found.items()}
        return dict(zip(QUOTAS, (sizes[BOTH] + sizes[BROKEN], sizes[BOTH] + sizes[ATTEMPT], sizes[CONTROL])))

    def _has_quotas(self) -> bool:
        return all(count >= QUOTAS[kind] for kind, count in self.counts().items())

    def missing(self) -> str | None:
        """What no input has shown yet, of all that a case needs."""
        shown = {name for name in CLASSES if self.found[name]} | {each.exposes for each in self.given.values()}
        if not shown & {BOTH, BROKEN}:
            return "`broken` from the reference"
        if not shown & {BOTH, ATTEMPT}:
            return "the attempt from the reference"
        differ = self.differing or any(each.differ for each in self.given.values())
        return None if differ else "`broken` from the attempt"

    def explorer(self) -> Explorer:
        """Follows the comparisons of all three stages."""
        if not self._explorer:
            starts = [
                *self.pool.draws[:40],
                *(each for samples in self.found.values() for each in samples[:8]),
            ]
            starts += self.given
            self._explorer = self.pool.explorer([self.subject.code, *self.codes], starts)
        return self._explorer

    def separate(self, starts: list[Sample], budget: float) -> None:
        """Search until each stage has failed, and the quotas are met or out of reach."""
        # The strongest first, since only the first few that run away get a proof.
        for sample in sorted(starts, key=lambda each: -each.kills.bit_count()):
            self.classify(sample)
        self._vary(self._short, _VARIETY_TRIES / 5)
        for sample in self.explorer().inputs(_SEARCH_TRIES * budget) if self.missing() else ():
            verdict = self.classify(sample)
            if not self.missing() or self.is_exhausted:
                break
            if verdict and sample in self.found[verdict.exposes][:6]:
                self.explorer().corpus.append(sample)
            if verdict and verdict.exposes != CONTROL:  # a failed fix tends to go wrong near the fault
                self.explorer().favour(sample)
        self._vary(self._short, _VARIETY_TRIES * budget)
        if not self.missing() and not self._has_quotas():
            for sample in self.explorer().inputs(_SEARCH_TRIES / 20 * budget):
                self.classify(sample)
                if self._has_quotas():
                    break

    def seek_every_class(self, budget: float) -> None:
        """A class may be empty by nature, so this search is short."""

        def rare() -> list[Sample]:
            return [sample for samples in self.found.values() if len(samples) < 12 for sample in samples]

        if not all(self.found.values()):
            for sample in self.explorer().inputs(_EXTRA_CLASS_TRIES * budget):
                self.classify(sample)
        self._vary(rare, _VARIETY_TRIES / 3 * budget)

    def fill(self, wanted: int) -> None:
        """Where nearly every input hangs, pay for more proofs, so that variants are full and still differ."""
        doubted = [sample for sample, verdict in self.verdicts.items() if not verdict and sample.is_small]
        for sample in sorted(doubted, key=lambda each: -each.kills.bit_count())[: 2 * wanted]:
            if sum(map(len, self.found.values())) < wanted:
                self.classify(sample, insist=True)

    def _short(self) -> list[Sample]:
        """The inputs of each kind that is under its quota, to vary for more."""
        kinds = dict(zip(QUOTAS, ((BOTH, BROKEN), (BOTH, ATTEMPT), (CONTROL,))))
        names = [name for kind, count in self.counts().items() if count < QUOTAS[kind] for name in kinds[kind]]
        given = [sample for sample, verdict in self.given.items() if verdict.exposes in names]
        return [*given, *(sample for name in names for sample in self.found[name])]

    def _vary(self, parents: Callable[[], list[Sample]], tries: float) -> None:
        space, limit = self.pool.space, self.subject.spent + tries
        while self.subject.spent < limit and (options := parents()):
            for _ in range(8):
                if sample := space.vary(space.random.choice(options), space.random.choice(self.pool.draws)):
                    self.classify(sample)
