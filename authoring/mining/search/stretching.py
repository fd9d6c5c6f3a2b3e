"""Inputs that reach across all that `valid` accepts: far larger numbers, and far longer lists and texts.

Mutants die on small inputs, so the hunt keeps no others. A wrong repair may cap a loop, a width or a range.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from authoring import limits, tuning
from authoring.mining.inputs.knobs import DAYS, Knob, knobs_of, position, turned
from authoring.mining.inputs.shapes import Path, Shape, kind_of
from authoring.mining.inputs.space import Space
from authoring.oracle.outcome import freeze
from authoring.oracle.samples import Sample
from authoring.values import replaced

# A number that `valid` accepts at this size has no bound. It is well past the integers that a float holds.
_HUGE = 10**19
_RUNG = 8
_PROBE = 300
_FAILED_GROWTHS = 12
_FAR_DRAWS = 40
_MOST_GROWN = 12
_ENLARGEMENT = (8, 32)


def stretched(space: Space, bases: Sequence[Sample]) -> Iterator[Sample]:
    """Each kind of place in some inputs, taken as far as it goes."""
    yield from filter(None, (space.draw(far=True) for _ in range(_FAR_DRAWS // (2 if space.by_value(bases[0]) else 1))))
    tried, telling = Counter[Any](), Counter[Any]()

    def if_due(base: Sample, samples: Callable[[], Iterable[Sample]], *place: Any) -> list[Sample]:
        """A stretch that leaves the result as it was shows little, so then more bases get a turn."""
        if telling[place] >= tuning.STRETCHED_BASES or tried[place] >= 4 * tuning.STRETCHED_BASES:
            return []
        found = list(samples())
        is_telling = not found or any(each.outcome != base.outcome for each in found)
        tried[place] += 1
        telling[place] += is_telling
        return found if is_telling or tried[place] <= tuning.STRETCHED_BASES else []

    for base in filter(space.by_value, bases):
        places = list(space.shape.places(base.args))
        for shape, (path, value) in {shape: rest for shape, *rest in space.random.sample(places, len(places))}.items():
            for knob in knobs_of([value]) if type(value) not in (list, dict) else ():
                for sign in (1, -1) if knob.run != DAYS else ():
                    edge = partial(_to_the_edge, space, base, Knob(path, knob.run), sign)
                    yield from if_due(base, edge, shape, knob.run, sign)
            if can_grow(value, shape):
                yield from if_due(base, partial(_grown, space, base, path, value, shape), shape)


def enlarged(space: Space, sample: Sample, keeps: Callable[[Sample], bool]) -> Sample:
    """The input with each number in turn many times as large, unless that loses `keeps` or shortens the result."""
    random, held = space.random, sample
    knobs, factor = knobs_of(space.genes(sample)), random.uniform(*_ENLARGEMENT)
    for knob in 2 * random.sample(knobs, min(len(knobs), _MOST_GROWN)):
        now = position(space.genes(held), knob) or 0
        found = space.turned(held, knob, int(now * factor)) if 0 < abs(now) < tuning.OPEN_NUMBER / factor else None
        is_usable = found and found.steps < 4 * sample.steps + _PROBE and found.size <= limits.HIDDEN_CHECK_BYTES
        if found and is_usable and found.size - len(found.text) >= held.size - len(held.text) and keeps(found):
            held = found
    return held


def far_turned(space: Space, sample: Sample) -> Sample | None:
    """The input with one number moved far from where it was. If that is refused, a shorter move is tried."""
    genes, random = space.genes(sample), space.random
    if not (knobs := knobs_of(genes)):
        return None
    knob, size = random.choice(knobs), tuning.OPEN_NUMBER ** random.uniform(1 / 4, 1)
    outwards = -1 if position(genes, knob) < 0 else 1
    for sign in (outwards if random.randrange(_RUNG) else -outwards, outwards, outwards, outwards):
        if found := space.turned(sample, knob, sign * int(size)):
            return found
        size **= 3 / 5
    return None


def with_a_huge_number(space: Space, sample: Sample) -> Iterator[Sample]:
    """The input with each of some numbers in turn past what a float holds exactly."""
    knobs = [knob for knob in knobs_of(space.genes(sample)) if knob.run is None]
    for knob in space.random.sample(knobs, min(len(knobs), _RUNG)):
        genes = turned(space.genes(sample), knob, space.random.randrange(_HUGE // 100, _HUGE // 10))
        # Going there at once is safe only if the number isn't a count of steps or items, which a smaller move shows.
        nearer = space.turned(sample, knob, _PROBE)
        is_cheap = nearer and nearer.steps < sample.steps + _PROBE / 2 and nearer.size < sample.size + _PROBE / 2
        if is_cheap and (found := space.rebuilt(sample, genes)):
            yield found


def grown_a_little(space: Space, sample: Sample) -> Sample | None:
    """The input with a few more items in one list, table or text. Rows or texts that were alike stay so."""
    places = (
        [each for each in space.shape.places(sample.args) if can_grow(each[2], each[0])]
        if space.by_value(sample)
        else []
    )
    if not places:
        return space.mutated(sample, sample)
    shape, path, value = space.random.choice(places)
    count, args = space.random.randint(1, 4), sample.args
    alike = [each for each in places if each[0] is shape] if space.random.getrandbits(1) else [(shape, path, value)]
    state = space.random.getstate()
    for _, path, value in alike[:_MOST_GROWN]:
        space.random.setstate(state)  # each gets the same change
        args = replaced(args, path, with_more(space, value, shape, count))
    return space.oracle.sample(args) if space.shape.admits(args) else None


def _is_valid(space: Space, args: list[Any]) -> bool:
    space.budget.spend(1 / 2)
    return space.oracle.if_valid(args, freeze(args)) is not None


def _to_the_edge(space: Space, base: Sample, knob: Knob, sign: int) -> Iterator[Sample]:
    def moved(distance: int) -> list[Any]:
        return turned(base.args, knob, sign * distance)

    farthest = position(base.args, knob) if knob.run is not None and sign < 0 else _HUGE
    reach = _last_true(lambda distance: _is_valid(space, moved(distance)), farthest)
    if reach == _HUGE:
        reach = space.random.randint(tuning.OPEN_NUMBER, 2 * tuning.OPEN_NUMBER)
    rungs = [reach // _RUNG**power for power in range(reach.bit_length() // 3 + 1)]
    yield from _longest_usable(space, [moved(distance) for distance in reversed(rungs) if distance])


def _last_true(holds: Callable[[int], bool], most: int) -> int:
    low, high = 0, 1
    while low < most and holds(min(high, most)):
        low, high = min(high, most), high * _RUNG**2
    high = min(high, most)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low


def _longest_usable(space: Space, ladder: list[list[Any]]) -> list[Sample]:
    """Going up from the smallest, at most one input is costly and in vain."""
    usable = []
    for args in ladder:
        sample = space.oracle.sample(args)
        if sample and sample.size > limits.HIDDEN_CHECK_BYTES:
            break
        if sample and not sample.doubt:
            usable.append(sample)
        elif usable and not sample:
            break
    return [*usable[len(usable) // 2 : -1][:1], *usable[-1:]]


def can_grow(value: Any, shape: Shape) -> bool:
    kind = kind_of(value)
    return bool(shape.item if kind is list else shape.entry if kind is dict else kind is str and not shape.is_enum)


def _grown(space: Space, base: Sample, path: Path, value: Any, shape: Shape) -> list[Sample]:
    longest, ladder = tuning.OPEN_LENGTH[type(value)], []
    step, failures = max(2, len(value)), 0
    while len(value) < longest and failures < _FAILED_GROWTHS:
        longer = with_more(space, value, shape, min(step, longest - len(value)))
        if len(longer) > len(value) and _is_valid(space, args := replaced(base.args, path, longer)):
            value, step = longer, 2 * step
            ladder.append(args)
        else:
            step, failures = max(1, step // 4), failures + (step == 1)
        is_bounded = len(value) >= longest < limits.HIDDEN_CHECK_BYTES and type(value) is not dict
        if is_bounded and not _is_valid(
            space, replaced(base.args, path, value * (2 * limits.HIDDEN_CHECK_BYTES // longest))
        ):
            longest = limits.HIDDEN_CHECK_BYTES  # `valid` names a bound, so go on towards it
    return _longest_usable(space, ladder[:: max(1, len(ladder) // 6)] + ladder[-1:])


def with_more(space: Space, value: Any, shape: Shape, count: int) -> Any:
    """New items go before the last ones, so that a loop which stops early misses something that matters."""
    random, mutators = space.random, space.mutators
    if type(value) is dict:
        for _ in range(count):
            value = mutators.add_key(value, shape)
        return value
    at = random.randint(0, len(value) * 3 // 4)
    if type(value) is str:
        if count < _RUNG and random.getrandbits(1):
            return max((mutators.change_tokens(value, shape) for _ in range(3)), key=len)
        # Repeating a stretch of a text keeps its grammar more often than anything else does.
        piece = value[at : at + random.randint(1, 8)] or random.choice(shape.characters)
        return value[:at] + piece * max(1, count // len(piece)) + value[at:]
    assert shape.item
    # These two keep a list in order, whatever it is ordered by.
    if value and (way := random.randrange(5)) < 2:
        if way:
            return value[:at] + [value[at]] * count + value[at:]
        return value + [_further(value[0], value[-1], times) for times in range(1, count + 1)]
    items = random.choices(shape.item.seen, k=count)
    if count == 1 or random.getrandbits(1):
        items = [mutators.changed(item, shape.item) if index % 4 == 0 else item for index, item in enumerate(items)]
    return mutators.tidied(value[:at] + items + value[at:], shape)


def _further(first: Any, last: Any, times: int) -> Any:
    """The last item, with each number that has risen since the first item raised again."""
    if type(first) is type(last) is list:
        return [_further(*pair, times) for pair in zip(first, last)] + last[len(first) :]
    return last + times * min(last - first, _RUNG) if type(first) is type(last) is int and last > first else last
