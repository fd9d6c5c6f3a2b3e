"""Find true special cases, such as "if `n == 0`, the value is 1", in what the reference was seen to compute."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice
from typing import Any, NamedTuple

from authoring.generation.drafting.versions import Bench
from authoring.oracle.samples import Sample

_NUMBER, _SIZED = (int, float), (str, list)
_SCALARS = (int, float, str, bool, type(None))
# The types that each edge is for, the edge and its opposite as code, and its meaning. The likeliest come first.
_EDGES: list[tuple[tuple[type, ...], str, str, Callable[[Any], bool]]] = [
    ((type(None),), "{} is None", "{} is not None", lambda value: True),
    (_SIZED, "not {}", "{}", lambda value: not value),
    (_NUMBER, "{} == 0", "{} != 0", lambda value: value == 0),
    (_NUMBER, "{} < 0", "{} >= 0", lambda value: value < 0),
    (_NUMBER, "{} == 1", "{} != 1", lambda value: value == 1),
    (_SIZED, "len({}) == 1", "len({}) != 1", lambda value: len(value) == 1),
    (_NUMBER, "{} <= 1", "{} > 1", lambda value: value <= 1),
    (_SIZED, "len({}) <= 1", "len({}) > 1", lambda value: len(value) <= 1),
]
_ANSWERS: dict[str, Callable[[Any], Any]] = {
    "{}": lambda value: value,
    "{}[0]": lambda value: value[0],
    "len({})": len,
    "[{}]": lambda value: [value],
    "list({})": list,
    "str({})": str,
}
_FEWEST_SIGHTINGS, _CHANCE = 3, 0.002
_MOST_OBSERVATIONS, _PER_INPUT, _MOST_ITEMS = 600, 30, 30
_MARKED_VALUES = 3
_PROBE = "_fm_probe"


class Observation(NamedTuple):
    terms: dict[str, Any]
    """The values of some variables, by their code. They are plain data, so that using them runs nobody's code."""
    right: Any
    is_missed: bool
    """Whether the broken code gives something else."""


class SpecialCase(NamedTuple):
    edge: str
    opposite: str
    answer: str | None
    """As code, unless it is the constant `value`."""
    value: Any
    oddness: float


def special_cases(
    seen: Sequence[Observation], *, by_letter: bool = False, figures: Container[int] = ()
) -> Iterator[SpecialCase]:
    """Each edge on which one simple answer is always right, and that takes in some of the misses.

    `figures` are the rule's own numbers, at which people expect an edge.
    """
    missed = [each for each in seen if each.is_missed]
    names = list(dict.fromkeys(name for each in missed for name in each.terms))
    marked = Counter(
        (name, value)
        for each in missed
        for name, value in each.terms.items()
        if (by_letter and _is_a_letter(value)) or (type(value) is int and value > 1 and value in figures)
    )
    for rank, edge, opposite, holds in _edges(names, [pair for pair, _ in marked.most_common(_MARKED_VALUES)]):
        if not 0 < sum(map(holds, missed)) < len(missed):
            continue
        met = list(filter(holds, seen))
        # An edge that leaves room for one input only is proved by that input.
        is_proved = len(names) == 1 and not re.search(r" <=? |^len", edge)
        if len(met) < _FEWEST_SIGHTINGS and not is_proved:
            continue
        value, sightings = met[0].right, len({repr(each.terms) for each in met})
        if all(each.right == value for each in met):
            # Where there are few answers, as for a yes or no, some edge has just one of them by chance.
            chance = (sum(each.right == value for each in seen) / len(seen)) ** (sightings - 1)
            is_sure = is_proved or chance < _CHANCE or edge.startswith("not ")
            if is_sure or edge.startswith("len("):
                yield SpecialCase(edge, opposite, None, value, -rank / 10 - (not is_sure))
            if type(value) is not list:
                continue
        for form, name in ((form, name) for form in _ANSWERS for name in names):
            if all(_applied(_ANSWERS[form], each, name) == each.right for each in met):
                yield SpecialCase(edge, opposite, form.format(name), value, -rank / 10 - 0.05)
                break


def _is_a_letter(value: Any) -> bool:
    return type(value) is str and len(value) == 1 and value.isascii()


def _edges(
    names: list[str], marked: list[tuple[str, str | int]]
) -> Iterator[tuple[int, str, str, Callable[[Observation], bool]]]:
    def meeting(name: str, kinds: tuple[type, ...], test: Callable[[Any], bool]) -> Callable[[Observation], bool]:
        return lambda seen: type(seen.terms.get(name, ...)) in kinds and _applied(test, seen, name) is True

    def being_equal(first: str, second: str) -> Callable[[Observation], bool]:
        return lambda seen: bool(seen.terms.get(first, ...) == seen.terms.get(second, NotImplemented))

    for rank, (kinds, edge, opposite, test) in enumerate(_EDGES):
        yield from ((rank, edge.format(name), opposite.format(name), meeting(name, kinds, test)) for name in names)
    for name, value in marked:
        yield len(_EDGES), f"{name} == {value!r}", f"{name} != {value!r}", meeting(name, (type(value),), value.__eq__)
    for first, second in combinations(names, 2):
        yield len(_EDGES) // 2, f"{first} == {second}", f"{first} != {second}", being_equal(first, second)


def _applied(function: Callable[[Any], Any], seen: Observation, name: str) -> Any:
    """Where it doesn't apply, the result equals nothing."""
    with suppress(TypeError, LookupError):
        return function(seen.terms[name])
    return object()


def observed(
    bench: Bench, right: ast.expr, wrong: str, terms: Sequence[str], samples: Sequence[Sample], *, is_a_test: bool
) -> list[Observation]:
    """Run the reference, and note each time what its expression `right` gives, and what `wrong` would have."""
    source, seen = bench.reference.source, list[Observation]()
    codes = {each: compile(f"({each})", "<term>", "eval") for each in (*terms, wrong)}
    of_this_input: list[Observation] = []

    def probe(scope: dict[str, Any]) -> Callable[[Any], Any]:
        values = {}
        for text, code in codes.items() if len(of_this_input) < _PER_INPUT else ():
            with suppress(Exception):
                value = eval(code, scope)
                values[text] = bool(value) if is_a_test and text == wrong else _plain(value)

        def note(value: Any) -> Any:
            if values:
                true = bool(value) if is_a_test else _plain(value)
                known = {term: values[term] for term in terms if term in values}
                of_this_input.append(Observation(known, true, values.get(wrong, ...) != true))
            return value

        return note

    probed = source.replace(right, f"{_PROBE}(globals() | locals())(({source.segment(right)}))")
    program = bench.load(bench.reference.changed(probed), {_PROBE: probe})
    for sample in samples:
        if program and len(seen) < _MOST_OBSERVATIONS:
            bench.outcome(program, sample)
            seen += of_this_input
            of_this_input.clear()
    return seen


def _plain(value: Any) -> Any:
    """A scalar itself, a collection as a list of its scalars, and anything else as something that equals nothing."""
    if type(value) in _SCALARS:
        return value
    if not isinstance(value, list | tuple | dict | set):
        return object()
    return [each if type(each) in _SCALARS else object() for each in islice(value, _MOST_ITEMS)]
