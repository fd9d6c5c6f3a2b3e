"""Small changes of an input that are aimed at one kind of survivor, and that chance would seldom make."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from authoring.mining.inputs.knobs import knobs_of
from authoring.mining.inputs.space import Space
from authoring.mining.inputs.text_numbers import DIGITS
from authoring.oracle.samples import Sample
from authoring.values import leaves, replaced

_MOST_PLACES = 12


def a_period_on(space: Space, sample: Sample, periods: Sequence[int]) -> Iterator[Sample]:
    """Moving a number by one divisor keeps that remainder and changes the others, as from the year 2000 to 2100."""
    knobs = knobs_of(space.genes(sample))[:_MOST_PLACES]
    return filter(None, (space.turned(sample, knob, n * sign) for knob, n, sign in product(knobs, periods, (1, -1))))


def with_signs(space: Space, sample: Sample) -> Iterator[Sample]:
    """A sign or a space before digits, which `int` would take for a part of the number."""
    texts = [(path, text) for path, text in leaves(sample.args) if type(text) is str and space.by_value(sample)]
    places = ((path, text, run.start()) for path, text in texts for run in reversed([*DIGITS.finditer(text)]))
    for (path, text, at), sign in product(islice(places, _MOST_PLACES), "-+ "):
        args = replaced(sample.args, path, text[:at] + sign + text[at:])
        if space.shape.admits(args) and (found := space.oracle.sample(args)):
            yield found
