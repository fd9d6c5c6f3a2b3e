"""The search for one fault's fixtures. It starts from the draws and from what fixtures.json holds for all faults."""

from collections.abc import Sequence
from dataclasses import replace

from authoring import tuning
from authoring.errors import AuthoringError
from authoring.mining.fixtures.bit_sets import Numbering, union
from authoring.mining.fixtures.format import CLASSES, FaultFixtures, Fixture, Note
from authoring.mining.fixtures.selection import Chooser
from authoring.mining.search import explaining
from authoring.mining.search.context import Search
from authoring.mining.search.parts import Parts
from authoring.mining.search.rating import Rating
from authoring.mining.search.reference import require_trusted_examples
from authoring.mining.search.separation import Separation
from authoring.oracle.samples import Sample, in_order
from authoring.oracle.stability import instability, unstable_reference
from authoring.spec.mechanism import VARIANTS, Fault


class _Unsound(Exception):
    """Why the fault can have no fixtures."""


def search_fault(search: Search, fault: Fault, hidden: Sequence[Sample], rating: Rating) -> FaultFixtures:
    try:
        return _fixtures(search, fault, hidden, rating)
    except _Unsound as reason:
        return FaultFixtures(fault.fingerprint, problem=str(reason))


def _fixtures(search: Search, fault: Fault, hidden: Sequence[Sample], rating: Rating) -> FaultFixtures:
    oracle, budget = search.oracle, search.budget
    if not fault.attempt:
        raise _Unsound(f"it has no attempt yet; `fm-author suggest {oracle.mechanism.name} --write` drafts one")
    oracle.doubts.clear()
    starts = list(dict.fromkeys([*rating.rated, *hidden, *search.pool.draws, *search.pool.doubtful]))
    programs = [oracle.stage(fault.broken, "`broken`"), oracle.stage(fault.attempt, "the attempt")]
    separation, parts = Separation(search, programs, [fault.broken, fault.attempt]), None
    given = _given(search, fault, separation)
    if fault.parts:
        with budget.phase(f"{fault.name}: parts") as found:
            parts = Parts(search, fault)
            if problem := parts.find_checks(starts):
                raise _Unsound(problem)
            starts = [*rating.rated, *parts.found, *starts]
            found["checks"] = len(parts.checks)
    with budget.phase(f"{fault.name}: separate") as found:
        separation.separate(starts)
        if separation.missing():
            raise _Unsound(explaining.cannot_tell(separation, starts))
        separation.vary_rare_classes()
        separation.fill(fault.checks - len(fault.examples) + VARIANTS)
        found |= {"inputs": separation.tried} | {name: len(samples) for name, samples in separation.found.items()}
    with budget.phase(f"{fault.name}: shrink"):
        witness = separation.witness()
    with budget.phase(f"{fault.name}: select") as found:
        selection = _Selection(search, separation, rating, parts, witness)
        kept = selection.kept(given[: len(fault.examples)], fault.checks - len(fault.examples))
        fixtures = selection.as_stored([*given, *kept])
        found["kept"] = len(kept)
    with budget.phase(f"{fault.name}: repeat"):
        _require_stable(search, separation, [*given, *kept], set(hidden))
    inputs = sorted(fixtures[len(given) :], key=lambda fixture: CLASSES.index(fixture.exposes))
    notes = [*explaining.doubtful_checks(search, given), *(Note(*each) for each in oracle.doubts.findings())]
    warnings = [note for note in notes if note.kind != "notice"]
    return FaultFixtures(
        fault.fingerprint, fixtures[: len(given)], inputs, None, parts.checks if parts else [], warnings
    )


def _given(search: Search, fault: Fault, separation: Separation) -> list[Sample]:
    oracle = search.oracle
    imported = {repr(check.args): check.args for variant in fault.published or () for check in variant}
    given = [*oracle.examples(fault.examples), *(oracle.given(args, fault.line) for args in imported.values())]
    try:
        require_trusted_examples(search, given[: len(fault.examples)], given[len(fault.examples) :])
    except AuthoringError as error:
        raise _Unsound(error.problems[0].message) from None
    for sample in given:
        search.space.adopted(sample)
        if not separation.classify(sample, insist=True):
            raise _Unsound(explaining.unusable_example(separation, sample))
    return given


def _require_stable(search: Search, separation: Separation, samples: list[Sample], known: set[Sample]) -> None:
    if problem := unstable_reference(search.oracle, [each for each in samples if each not in known]):
        raise _Unsound(problem)
    for index, title in enumerate(("`broken`", "the attempt")):
        seen = [(each, separation.exposures[each].outcomes[index]) for each in samples]
        if problem := instability(search.oracle, separation.codes[index], seen):
            raise _Unsound(f"the result of {title} {problem}")


class _Selection:
    """Turns a separation's finds into enough fixtures for several strong variants."""

    def __init__(
        self, search: Search, separation: Separation, rating: Rating, parts: Parts | None, witness: Sample | None
    ) -> None:
        self.search, self.separation, self.rating, self.parts, self.witness = search, separation, rating, parts, witness
        self._fixtures: dict[Sample, Fixture] = {}
        self._samples: dict[Fixture, Sample] = {}

    def _fixture(self, sample: Sample) -> Fixture:
        if sample not in self._fixtures:
            exposure = self.separation.exposures[sample]
            fixture = self._fixtures[sample] = Fixture(
                sample.args,
                sample.expected,
                exposure.exposes,
                exposure.differ,
                exposure.hangs,
                minimal=self.witness is not None and sample.frozen == self.witness.frozen,
                kills=self.search.mutants.kills(sample, self.rating.hard),
                traits=self.search.traits(sample),
                doubtful=sample.doubt is not None,
                mended_by=self.parts.mended_by(sample) if self.parts else 0,
            )
            self._samples[fixture] = sample
        return self._fixtures[sample]

    def _options(self, places: int) -> list[Sample]:
        """Of each class, the inputs that are already rated, and enough of the richest others."""
        search, rated, options = self.search, set(self.rating.rated), [self.witness] if self.witness else []
        for found in self.separation.found.values():
            readable = [each for each in found if search.pool.is_readable(each)]
            known = [each for each in readable if each in rated]
            fresh = [each for each in readable if each not in rated] if readable else in_order(found)
            wanted = max(tuning.RATED_PER_CLASS - len(known) // 2, places + VARIANTS - len(known))
            richest = sorted(fresh[: 4 * wanted], key=lambda each: -search.traits(each).bit_count())
            options += known + (richest if readable else fresh)[: max(0, wanted)]
        return list(dict.fromkeys(options))

    def kept(self, examples: list[Sample], places: int) -> list[Sample]:
        search = self.search
        options = [self._fixture(each) for each in self._options(places)]
        chooser = Chooser([self._fixture(each) for each in examples], search.random, freshness_first=True)
        kept = [each for each in options if each.minimal]
        for _ in range(VARIANTS if places else 0):
            chooser.record(variant := chooser.choose(options, places))
            kept += variant
        for name in CLASSES:
            kept += [each for each in dict.fromkeys([*kept, *options]) if each.exposes == name][
                : tuning.SPARES_PER_CLASS
            ]
        given = {each.text for each in examples}
        samples = [*(self._samples[each] for each in kept), *self._for_quotas(kept), *self._showing_one_part(places)]
        return [each for each in in_order(samples) if each.text not in given]

    def _for_quotas(self, kept: list[Fixture]) -> list[Sample]:
        """The hidden checks get at least ten inputs that each stage fails, where there are so many."""
        found, more = self.separation.found, []
        for alone in ("broken", "attempt"):
            held = [self._samples[each] for each in kept if each.exposes in (alone, "both")]
            more += list(dict.fromkeys([*held, *found["both"], *found[alone]]))[: tuning.FAILING_WANTED]
        return more

    def _showing_one_part(self, places: int) -> list[Sample]:
        if not (parts := self.parts):
            return []
        groups: dict[tuple[int, str, bool], list[Sample]] = {}
        for found in self.separation.found.values():
            for sample in filter(self.search.pool.is_readable, found):
                exposure = self.separation.exposures[sample]
                groups.setdefault((parts.mended_by(sample), exposure.exposes, exposure.differ), []).append(sample)
        return [each for (mended_by, *_), found in groups.items() if mended_by for each in found[: places // 2 + 1]]

    def as_stored(self, samples: list[Sample]) -> list[Fixture]:
        """With their kills among all the scored mutants."""
        fixtures = [self._fixture(sample) for sample in samples]
        mutants, traits = Numbering(self.rating.scored), Numbering(union(each.traits for each in fixtures))
        kills = [mutants.packed(self.search.mutants.kills(sample, self.rating.scored)) for sample in samples]
        return [replace(each, kills=killed, traits=traits.packed(each.traits)) for each, killed in zip(fixtures, kills)]
