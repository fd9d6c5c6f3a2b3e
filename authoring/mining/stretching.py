"""Hidden checks that go further than the others: longer, larger and with more rounds of each loop.

Mutants die on small inputs, so the hunt keeps no others. A wrong repair may go wrong only on large ones.
"""

from typing import Any

from authoring.mining.pool import Pool
from authoring.mining.samples import Sample
from authoring.mining.shapes import Shape
from authoring.mining.tracing import Tracer
from authoring.values import entries

Extents = dict[tuple[Any, ...], float]

_TRIES = 2000
_MOST_KEPT = 40
# Inputs far larger than the author's would fail a repair that is right but slower than the reference.
_MOST_GROWTH = 4


def stretched(pool: Pool, tracer: Tracer, known: list[Sample]) -> list[Sample]:
    """Inputs that pass all known ones in some extent."""
    space, random = pool.space, pool.space.random
    furthest: Extents = {}
    holders: dict[tuple[Any, ...], Sample] = {}
    seen = set(known)

    def note(sample: Sample, extents: Extents) -> None:
        for key, extent in extents.items():
            if extent > furthest.get(key, 0):
                furthest[key], holders[key] = extent, sample

    for sample in known:
        note(sample, _extents(sample, tracer, pool.shape))
    ceilings = {key: _MOST_GROWTH * extent + 8 for key, extent in furthest.items()}
    limit = space.subject.spent + _TRIES
    while holders and space.subject.spent < limit:
        space.subject.spent += 1
        parent = random.choice(list(holders.values()) if random.random() < 0.7 else known)
        roll, donor = random.random(), random.choice(known)
        make = space.joined if roll < 0.25 else space.vary
        found = space.at_an_extreme(parent) if roll > 0.85 else make(parent, donor)
        if not found or found in seen or not found.is_small or found.is_given:
            continue
        seen.add(found)
        extents = _extents(found, tracer, pool.shape)
        if all(extent <= ceilings.get(key, 8) for key, extent in extents.items()):
            note(found, extents)
    return [each for each in dict.fromkeys(holders.values()) if each not in known][:_MOST_KEPT]


def _extents(sample: Sample, tracer: Tracer, shape: Shape) -> Extents:
    extents: Extents = {("steps",): sample.steps, **tracer.trace(sample).rounds}
    _measure(extents, sample.args, shape, ("input",))
    _measure(extents, sample.expected, None, ("result",))
    return extents


def _measure(extents: Extents, value: Any, shape: Shape | None, place: tuple[Any, ...]) -> None:
    if type(value) in (int, float):
        key = (*place, "below zero" if value < 0 else "above zero")
        extents[key] = max(extents.get(key, 0), abs(value))
    elif type(value) in (str, list, dict):
        extents[place] = max(extents.get(place, 0), len(value))
        for name, part in entries(value):
            is_field = (shape.records or name in shape.fields) if shape else len(place) == 1 and type(value) is dict
            _measure(extents, part, shape and shape.child(value, name), (*place, name if is_field else "*"))
