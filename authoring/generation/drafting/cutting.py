"""Cut a patch down to the edits that matter."""

from collections.abc import Iterator, Sequence

from authoring.generation.drafting.bench import Bench, Version
from authoring.generation.drafting.overlay import changes
from authoring.oracle.samples import Sample
from authoring.source.text import Splice, spliced

_MOST_MISTAKES = _WITNESSES = 3
_MOST_REGROWTHS = 4


def needed(bench: Bench, base: str, version: Version, samples: Sequence[Sample]) -> list[Splice]:
    """As few of the version's changes to `base` as give its results on these inputs."""
    wanted = [bench.outcome(version.program, each) for each in samples]

    def is_enough(chosen: list[Splice]) -> bool:
        program = bench.load(spliced(base, chosen))
        return bool(program and all(bench.outcome(program, each) == own for each, own in zip(samples, wanted)))

    kept = changes(base, version.code)
    # Changes that only work together, such as a renaming, can't be dropped one at a time.
    kept = next(([each] for each in kept if is_enough([each])), kept)
    for change in kept[::-1]:  # from the last, since a line is needed until its uses are gone
        if is_enough(others := [each for each in kept if each != change]):
            kept = others
    return kept


def _part_of(bench: Bench, whole: Version, failing: Sequence[Sample]) -> tuple[list[Splice], Version | None]:
    """It must not fail where the whole is right, as half of a renaming does. That would be the cut's own mistake."""
    base, witnesses = bench.reference, [*whole.failures][:_WITNESSES]
    chosen, samples = min(((needed(bench, base, whole, [each]), [each]) for each in witnesses), key=lambda x: len(x[0]))
    for _ in range(_MOST_REGROWTHS):
        part = bench.run(spliced(base, chosen), failing, may_hang=True)
        spoiled = [each for each in part.failures if not bench.fails(whole.program, each)] if part else []
        if not spoiled:
            return chosen, part
        samples.append(spoiled[0])
        chosen = needed(bench, base, whole, samples)
    return changes(base, whole.code), whole


def mistakes(bench: Bench, whole: Version) -> Iterator[Version]:
    """The fewest changes that explain a simple failure, then the same for the other changes, and so on."""
    base, failing, rest = bench.reference, [*whole.failures], whole
    for _ in range(_MOST_MISTAKES):
        chosen, part = _part_of(bench, rest, failing)
        yield part if part and part.failures else rest
        others = bench.run(
            spliced(base, (each for each in changes(base, rest.code) if each not in chosen)), failing, may_hang=True
        )
        if not (others and others.failures):
            return
        sample = bench.small_example([*others.failures], others)
        if bench.outcome(others.program, sample) != bench.outcome(whole.program, sample):
            return  # half of a change that only works whole
        rest = others
