"""Where new inputs come from.

With `valid`, an input's genes are its values, and any mutation that `valid` accepts may be tried. Without it, they are
Hypothesis's choices, so every input is one that `inputs` can draw.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from random import Random
from typing import Any

from authoring import tuning
from authoring.mining.inputs import knobs, placing
from authoring.mining.inputs.choice_mutators import ChoiceMutators
from authoring.mining.inputs.constants import Constants
from authoring.mining.inputs.drawing import Drawing
from authoring.mining.inputs.mutators import Mutators
from authoring.mining.inputs.shapes import Shape
from authoring.mining.inputs.shrinking import plainer, smaller
from authoring.oracle.oracle import Oracle
from authoring.oracle.samples import Sample
from authoring.values import leaves, replaced


class Space:
    def __init__(self, oracle: Oracle, drawing: Drawing, shape: Shape, constants: Constants, random: Random) -> None:
        self.oracle, self.budget, self.shape, self.constants, self.random = (
            oracle,
            oracle.budget,
            shape,
            constants,
            random,
        )
        self.mutators = Mutators(shape, constants, random)
        self._drawing = drawing
        self._choice_mutators = ChoiceMutators(constants, random)
        self._has_valid = oracle.mechanism.has_valid

    def draw(self, prefix: Sequence[Any] = (), *, far: bool = False, simplest: bool = False) -> Sample | None:
        return self.adopted(self._drawing.draw(prefix, far=far, simplest=simplest))

    def adopted(self, sample: Sample | None) -> Sample | None:
        """A sample from elsewhere may have a type where the first draws never did. Its values are then left alone."""
        if sample and self._has_valid:
            sample.fits_shape = self.shape.admits(sample.args)
        return sample

    def by_value(self, sample: Sample) -> bool:
        return self._has_valid and sample.fits_shape

    def genes(self, sample: Sample) -> list[Any]:
        return sample.args if self.by_value(sample) else sample.choices or []

    def rebuilt(self, sample: Sample, genes: list[Any]) -> Sample | None:
        """The input that other genes of the same kind make."""
        return self.oracle.sample(genes) if self.by_value(sample) else self.draw(genes, simplest=True)

    def mutated(self, sample: Sample, donor: Sample) -> Sample | None:
        # A strict `valid`, as for a checksum, rejects most mutations, while the strategy keeps to it.
        if self.by_value(sample) and self.random.random() > tuning.REDRAW:
            return self.oracle.sample(self.mutators.mutated(sample.args, donor.args))
        if not sample.choices or self.random.random() < tuning.FRESH_DRAW:
            return self.draw(far=self.random.random() < tuning.FAR_DRAW)
        return self.draw(self._choice_mutators.mutated(self._with_items(sample), self._with_items(donor)))

    def _with_items(self, sample: Sample) -> Sample:
        """Stored choices come without the places of their items, which a replay finds."""
        if sample.choices and sample.items is None:
            self.draw(sample.choices, simplest=True)
        return sample

    def at_an_extreme(self, sample: Sample) -> Sample | None:
        """The input with one part made empty, zero, or as small or as large as was drawn."""
        if self.by_value(sample):
            return self.oracle.sample(placing.at_an_extreme(sample.args, self.shape, self.mutators))
        choices = self.genes(sample) or [0]
        at = self.random.randrange(len(choices))
        return self.draw(replaced(choices, (at,), type(choices[at])()))

    def turned(self, sample: Sample, knob: knobs.Knob, amount: float) -> Sample | None:
        return self.rebuilt(sample, knobs.turned(self.genes(sample), knob, amount))

    def substituted(self, sample: Sample, old: str, new: str) -> Sample | None:
        """The input with a text that the code compared in vain replaced by the one that it was compared with."""
        genes = self.genes(sample)
        if not (places := [(path, value) for path, value in leaves(genes) if type(value) is str and old in value]):
            return None
        path, value = self.random.choice(places)
        genes = replaced(genes, path, value.replace(old, new, 1))
        return self.rebuilt(sample, genes) if not self.by_value(sample) or self.shape.admits(genes) else None

    def planted(self, sample: Sample, value: Any) -> Sample | None:
        """The input with a value that the code computed put somewhere in it, so that a lookup may hit."""
        if self.by_value(sample):
            return self.oracle.sample(placing.planted(sample.args, value, self.shape, self.mutators))
        places = [at for at, choice in enumerate(self.genes(sample)) if type(choice) is type(value)]
        return self.draw(replaced(sample.choices, (self.random.choice(places),), value)) if places else None

    def shrunk(
        self, sample: Sample, holds: Callable[[Sample], bool], tries: float, *, cut_only: bool = False
    ) -> Sample:
        """The simplest input found for which `holds`."""
        allowance = self.budget.allow(tries)
        passes: list[Callable[[Any], Iterator[Any]]] = [smaller] if cut_only else [smaller, plainer]
        # After a success, a pass goes on from about where it was, since what came before has just failed.
        skipped, has_gained = 0, False
        while True:
            candidates = chain.from_iterable(each(self.genes(sample)) for each in passes)
            for index, genes in enumerate(islice(candidates, skipped, None), skipped):
                if not allowance.lasts():
                    return sample
                found = self.rebuilt(sample, genes) if not self.by_value(sample) or self.shape.admits(genes) else None
                if found and found.complexity < sample.complexity and holds(found):
                    sample, skipped, has_gained = found, index, True
                    break
            else:
                if not (has_gained and skipped):
                    return sample
                skipped, has_gained = 0, False
