"""The mutants that visible checks are scored on, and the inputs whose kills among them are all known."""

from authoring import tuning
from authoring.mining.fixtures.bit_sets import bit_set, bits
from authoring.oracle.samples import Sample

_FEW = 2


class Rating:
    def __init__(self, scored: int, rated: list[Sample]) -> None:
        self.scored, self.rated = scored, rated
        # Mutants that the same inputs kill mostly stand or fall together, so a few of each such group serve for all.
        groups: dict[tuple[Sample, ...], list[int]] = {}
        for index in bits(scored):
            killers = tuple(sample for sample in rated if sample.kills >> index & 1)
            if len(killers) <= tuning.EASY_SHARE * len(rated):
                groups.setdefault(killers, []).append(index)
        self.hard = bit_set(i for killers, group in groups.items() for i in group[: _FEW if killers[_FEW:] else None])
        """Those that many inputs miss. Only they need watching."""
