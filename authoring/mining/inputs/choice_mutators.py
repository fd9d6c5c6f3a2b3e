"""Change the choices that made a draw. The strategy then makes the new input, so it needs no `valid`."""

from random import Random
from typing import Any

from authoring import tuning
from authoring.mining.inputs.constants import Constants
from authoring.mining.inputs.provider import lottery
from authoring.oracle.samples import Sample

Choices = list[Any]


class ChoiceMutators:
    """tuning.py weighs the methods by their names."""

    def __init__(self, constants: Constants, random: Random) -> None:
        self.constants, self.random = constants, random
        self._options = [getattr(self, name) for name in lottery(tuning.CHOICE_MUTATORS)]

    def mutated(self, sample: Sample, donor: Sample) -> Choices:
        choices: Choices = self.random.choice(self._options)(list(sample.choices or ()), sample, donor)
        return choices

    def change_choice(self, choices: Choices, sample: Sample, donor: Sample) -> Choices:
        random = self.random
        # A boolean mostly says whether a collection goes on, which the moves on items change better.
        at = min(random.sample(range(len(choices)), min(2, len(choices))), key=lambda at: type(choices[at]) is bool)
        old = choices[at]
        options = [[each for each in (*choices, *(donor.choices or ())) if type(each) is type(old)]]
        if type(old) in (int, float):
            known = [type(old)(each) for each in self.constants.numbers]
            options += [[old + 1, old - 1], [old // 2, old * 2, type(old)(random.randint(0, 9))], known or [old]]
        elif type(old) in (str, bytes):
            cut, known = random.randint(0, len(old)), self.constants.texts if type(old) is str else []
            pieces = [old[:0], old[cut : cut + 1] * 2, old, random.choice(options[0]), random.choice(known or [old])]
            options += [[old[:cut] + piece + old[cut + 1 :] for piece in pieces]] * 3
        choices[at] = not old if type(old) is bool else random.choice(random.choice(options))
        return choices

    def redraw_tail(self, choices: Choices, sample: Sample, donor: Sample) -> Choices:
        return choices[: self.random.randrange(len(choices))]

    def drop_item(self, choices: Choices, sample: Sample, donor: Sample) -> Choices:
        if not sample.items:
            return self.change_choice(choices, sample, donor)
        _, start, end = self.random.choice(sample.items)
        return choices[:start] + choices[end:]

    def insert_item(self, choices: Choices, sample: Sample, donor: Sample) -> Choices:
        """Put an item of this input or of the donor beside one that the same strategy drew."""
        if not sample.items:
            return self.redraw_tail(choices, sample, donor)
        label, *ends = self.random.choice(sample.items)
        alike = [
            (each.choices or [])[start:end]
            for each in (sample, donor)
            for other, start, end in each.items or ()
            if other == label
        ]
        at = self.random.choice(ends)
        return choices[:at] + self.random.choice(alike) + choices[at:]
