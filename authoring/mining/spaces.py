"""Where new inputs come from. Without `valid`, only what Hypothesis draws; with it, variation too."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from random import Random
from typing import Any

from authoring.mining import drawing
from authoring.mining.constants import Constants
from authoring.mining.samples import Sample
from authoring.mining.shapes import Shape
from authoring.mining.simpler import plainer, smaller
from authoring.mining.subject import Subject
from authoring.mining.text_numbers import DATE, DIGITS, days_later, with_number
from authoring.mining.variation import Variation
from authoring.values import leaves, replaced

# A knob is a number that can be turned: a path, and for text the index of a run of digits, or _DAYS.
Knob = tuple[tuple[Any, ...], int | None]
Holds = Callable[[Sample], bool]

_DAYS = -1
_DRAW_COST = 5


class DrawnSpace:
    """Varies Hypothesis's choices rather than values, so that every input is one that `inputs` draws."""

    def __init__(self, subject: Subject, constants: Constants, random: Random) -> None:
        self.subject = subject
        self.constants = constants
        self.random = random
        self.last_value: Any = None

    def draw(self, prefix: Sequence[Any] = ()) -> Sample | None:
        subject = self.subject
        subject.spent += _DRAW_COST
        drawn = subject.in_strategy(lambda: drawing.draw(subject.strategy, self.random, self.constants, prefix))
        if not drawn:
            subject.skipped["the filters in `inputs` rejected"] += 1
            return None
        self.last_value = drawn[0]
        return subject.from_draw(*drawn)

    def vary(self, sample: Sample, donor: Sample) -> Sample | None:
        random, choices = self.random, list(sample.choices or ())
        if not choices or random.random() < 0.3:
            return self.draw()
        at = random.randrange(len(choices))
        old, other = choices[at], list(donor.choices or choices)
        if random.random() < 0.3:
            end = at + random.randint(1, 5)
            return self.draw(random.choice((choices[:at], choices[:at] + other[at:], choices[:end] + choices[at:])))
        options = [each for each in (*choices, *other[at : at + 1]) if type(each) is type(old)]
        if type(old) is int:
            options += [
                old + 1,
                old - 1,
                old // 2,
                random.randint(0, 2 * abs(old) + 9),
                *self.constants.numbers,
            ]
        elif type(old) is str:
            cut = random.randint(0, len(old))
            options += [old[:cut] + piece + old[cut + 1 :] for piece in ("", *self.constants.texts[:20])]
        choices[at] = not old if type(old) is bool else random.choice(options)
        return self.draw(choices)

    def joined(self, first: Sample, second: Sample) -> Sample | None:
        """An input with parts of both, which may then do what each of them does."""
        return self.vary(first, second)

    def at_an_extreme(self, sample: Sample) -> Sample | None:
        """The input with one part made empty, zero, or as small or as large as was drawn."""
        choices = list(sample.choices or [0])
        at = self.random.randrange(len(choices))
        return self.draw([*choices[:at], type(choices[at])(), *choices[at + 1 :]])

    def knobs(self, sample: Sample) -> list[Knob]:
        return [((at,), None) for at, choice in enumerate(sample.choices or ()) if type(choice) in (int, float)]

    def turned(self, sample: Sample, turns: Sequence[tuple[Knob, float]]) -> Sample | None:
        # An earlier turn may have changed what the strategy asks for after it.
        knobs = self.knobs(sample)
        return self.draw(_turned(list(sample.choices or ()), [turn for turn in turns if turn[0] in knobs]))

    def substituted(self, sample: Sample, old: str, new: str) -> Sample | None:
        return self.draw([new if choice == old else choice for choice in sample.choices or ()])

    def planted(self, sample: Sample, value: Any) -> Sample | None:
        choices = list(sample.choices or ())
        if places := [at for at, choice in enumerate(choices) if type(choice) is type(value)]:
            choices[self.random.choice(places)] = value
        return self.draw(choices)

    def shrunk(self, sample: Sample, holds: Holds, tries: int, *, thoroughly: bool) -> Sample:
        """The simplest input found for which `holds`. Hypothesis's shrinker is too slow for any but the witness."""
        best = sample

        def consider(drawn: drawing.Drawn) -> bool:
            nonlocal best
            found = self.subject.from_draw(*drawn)
            if not found or not holds(found):
                return False
            best = min(best, found, key=lambda each: each.complexity)
            return True

        if thoroughly and sample.choices is not None:
            drawing.shrink(self.subject.in_strategy, self.subject.strategy, sample.choices, consider, tries // 3)
        return best


class ValueSpace(DrawnSpace):
    """Any input that `valid` accepts and that has the shape of the draws."""

    def __init__(self, subject: Subject, constants: Constants, random: Random, shape: Shape) -> None:
        super().__init__(subject, constants, random)
        self.shape = shape
        self.variation = Variation(shape, constants, random)

    def draw(self, prefix: Sequence[Any] = ()) -> Sample | None:
        if sample := super().draw(prefix):
            # A later draw may have a type where the first ones never did.
            sample.can_vary = self.shape.admits(sample.args)
        return sample

    def vary(self, sample: Sample, donor: Sample) -> Sample | None:
        # A strict `valid`, as for a checksum, rejects most variation, while the strategy keeps to it.
        if not sample.can_vary or self.random.random() < 0.007:
            return super().vary(sample, donor)
        return self.subject.sample(self.variation.vary(sample.args, donor.args))

    def joined(self, first: Sample, second: Sample) -> Sample | None:
        if not first.can_vary or not second.can_vary:
            return None
        return self.subject.sample(self.variation.joined(first.args, second.args, self.shape))

    def at_an_extreme(self, sample: Sample) -> Sample | None:
        return self.subject.sample(self.variation.extreme(sample.args, self.shape)) if sample.can_vary else None

    def knobs(self, sample: Sample) -> list[Knob]:
        knobs: list[Knob] = []
        for path, value in leaves(sample.args) if sample.can_vary else ():
            if type(value) in (int, float):
                knobs.append((path, None))
            elif type(value) is str:
                knobs += [(path, index) for index in range(len(DIGITS.findall(value)))]
                knobs += [(path, _DAYS)] * bool(DATE.search(value))
        return knobs

    def turned(self, sample: Sample, turns: Sequence[tuple[Knob, float]]) -> Sample | None:
        return self.subject.sample(_turned(sample.args, turns))

    def substituted(self, sample: Sample, old: str, new: str) -> Sample | None:
        places = [(path, value) for path, value in leaves(sample.args) if type(value) is str and old in value]
        if not places or not sample.can_vary:
            return self.vary(sample, sample)
        path, value = self.random.choice(places)
        return self.subject.sample(replaced(sample.args, path, value.replace(old, new, 1)))

    def planted(self, sample: Sample, value: Any) -> Sample | None:
        return self.subject.sample(self.variation.planted(sample.args, value)) if sample.can_vary else None

    def shrunk(self, sample: Sample, holds: Holds, tries: int, *, thoroughly: bool) -> Sample:
        passes: list[Callable[[Any], Iterator[Any]]] = [smaller, plainer] if thoroughly else [smaller]
        while sample.can_vary and tries > 0:
            for args in chain.from_iterable(each(sample.args) for each in passes):
                if not self.shape.admits(args):
                    continue
                tries -= 1
                found = self.subject.sample(args)
                if found and found.complexity < sample.complexity and holds(found):
                    sample = found
                    break
                if tries <= 0:
                    break
            else:
                break
        return sample


def _turned(values: list[Any], turns: Sequence[tuple[Knob, float]]) -> list[Any]:
    for (path, run_index), amount in turns:
        value: Any = values
        for key in path:
            value = value[key]
        if run_index == _DAYS:
            new: Any = days_later(value, round(amount))
        elif run_index is not None:
            runs = list(DIGITS.finditer(value))
            run = runs[min(run_index, len(runs) - 1)]
            new = with_number(value, run, int(run[0]) + round(amount))
        else:
            new = value + round(amount) if type(value) is int else round(value + amount, 12)
        values = replaced(values, path, new)
    return values
