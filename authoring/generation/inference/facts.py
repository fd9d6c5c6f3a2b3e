"""What may be true of one value beyond its type, size and range."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from authoring.generation.inference.clues import Latitude
from authoring.generation.inference.literals import HELPERS, distinct
from authoring.generation.inference.shape import Place, Shape

_NEVER = 10**9
# A fact that needs more evidence than this is too rarely a precondition to be kept merely for caution.
_COMMON = 6
_PER_STRAY = 3


class Fact(NamedTuple):
    test: str
    """An expression of `{0}`."""
    words: str
    cue: str
    """A pattern. Where the description matches it, the fact is kept on any evidence."""
    evidence: int = _NEVER
    """How many different values must show it otherwise."""
    mend: str = ""
    """A function that makes it true of a drawn value. Without one, draws are filtered."""
    statement: str = ""
    """A pattern. Where the description matches it, the fact is kept even if a few values break it."""


_ORDER = r"sorted|ascending|increasing|decreasing|descending|ordered|monoton|binary search|bisect|cumulative"
_GRAPH = r"graph|adjacen|edge|vertex|vertices|node|network"
_ONCE_EACH = r"permutation|exactly once"
_GIVEN_SORTED = r"\b(in|given|of|from) (an?|the|two) (given )?sorted (array|list|sequence)"
_SPANS = r"interval|span|overlap|start|segment|left|schedul"
ASCENDING = Fact("list({0}) == sorted({0})", "in ascending order", _ORDER, 4, "sorted", _GIVEN_SORTED)
_DESCENDING = Fact(
    "list({0}) == sorted({0}, reverse=True)", "in descending order", _ORDER, 4, "lambda items: sorted(items)[::-1]"
)
LIST_FACTS = (
    Fact("len({0}) % 2 == 0", "of even length", r"even (number of|length|size)", 16),
    Fact("len({0}) % 2 == 1", "of odd length", r"(odd|even) (number of|length|size)"),
    Fact("len({0}) & len({0}) - 1 == 0", "whose length is a power of two", r"power of (2|two)", 8),
    Fact(
        "len(set({0})) == len({0})",
        "all different",
        r"distinct|unique|different|duplicate|permutation|strictly|\brank|(return|find)[^.]*\b(index|indices|position)",
        6,
        "lambda items: list(dict.fromkeys(items))",
    ),
    Fact(
        "sorted({0}) == list(range(len({0})))",
        "a permutation of 0, 1, 2 and so on",
        _ONCE_EACH,
        3,
        "lambda items: sorted(range(len(items)), key=items.__getitem__)",
    ),
    Fact(
        "[list({0})] == ranked_cells([{0}])",
        "a permutation of 1, 2, 3 and so on",
        _ONCE_EACH,
        4,
        "lambda items: ranked_cells([items])[0]",
    ),
    ASCENDING,
    _DESCENDING,
    Fact("all(a[1] <= b[0] for a, b in zip({0}, {0}[1:]))", "not overlapping", r"non-?overlap|disjoint"),
    Fact("all(n in range(len({0})) for ns in {0} for n in ns)", "holding only its own indices", r"adjacency list"),
)
GRID_FACTS = (
    Fact("{0} == ranked_cells({0})", "holding 1, 2, 3 and so on once each", _ONCE_EACH, 3, "ranked_cells", _ONCE_EACH),
    Fact("{0} == mirrored_matrix({0})", "symmetric", r"symmetric|undirected|distance", 3, "mirrored_matrix"),
    Fact("{0} == with_zero_diagonal({0})", "zero on its diagonal", _GRAPH + "|distance", 3, "with_zero_diagonal"),
    Fact(
        "all(list(column) == sorted(column) for column in zip(*{0}))",
        "ascending down each column",
        _ORDER,
        4,
        "lambda rows: [list(row) for row in zip(*map(sorted, zip(*rows)))]",
    ),
)
RECORD_FACTS = (
    Fact(
        "{0}[0] <= {0}[1]",
        "the first no greater than the second",
        r"interval|range|start|segment|left|chain|schedul",
        8,
    ),
    Fact("{0}[0] != {0}[1]", "the first unlike the second", f"{_GRAPH}|{_SPANS}"),
)
DICT_FACTS = (
    Fact("all(n in {0} for ns in {0}.values() for n in ns)", "whose values hold only its keys", _GRAPH, 2),
    Fact("all(m in {0}[n] for m in {0} for n in {0}[m])", "with each edge both ways", r"undirected", 3),
    Fact("has_no_cycle({0})", "without cycles", r"acyclic|\bdag\b|topolog|tree|depend"),
    Fact("len(set({0}.values())) == len({0})", "whose values all differ", r"inver|unique|distinct|one-to-one"),
)
INTEGER_FACTS = (
    Fact("{0} != 0", "not zero", r"non-? ?zero|not (be )?zero"),
    Fact("{0} % 2 == 1", "odd", r"(\ban|\bbe|positive|:) odd\b", 12),
    Fact("{0} % 2 == 0", "even", r"(\ban|\bbe|positive|:) even\b", 12),
    Fact("is_prime_number({0})", "prime", r"(\bbe|: an?( odd)?|given a|:) prime\b|prime modul|modulo a prime", 8),
    Fact("not is_prime_number({0})", "not prime", r"is not (a )?prime|composite"),
    Fact("{0} & {0} - 1 == 0", "a power of two", r"(\bbe|:) a power of (2|two)", 6),
)
BALANCED = Fact("{0} == balanced_brackets({0})", "with balanced brackets", r"", 1, "balanced_brackets")


@lru_cache(maxsize=1024)
def _compiled(expression: str) -> CodeType:
    return compile(expression, "<fact>", "eval")


def holds(expression: str, names: dict[str, Any]) -> bool:
    """`expression` is one of ours. It is false of values that it makes no sense for."""
    try:
        return bool(eval(_compiled(expression), HELPERS | names))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return False


def with_facts(shape: Shape, facts: Iterable[Fact], values: Sequence[Any], place: Place) -> Shape:
    telling = sum(
        not isinstance(each, str | bytes | list | tuple | dict | set | frozenset) or len(each) > 1
        for each in distinct(values)
    )
    for fact in facts:
        if fact is _DESCENDING and shape.words.endswith(ASCENDING.words):
            continue
        if fact.test.startswith("len({0}) ") and len(set(map(len, values))) < 3 and not place.clues.say(fact.cue):
            continue  # many examples of one length say no more of lengths than one does
        strays = sum(not holds(fact.test.format("value"), {"value": each}) for each in values)
        # A slip in one test doesn't outweigh the others and a text that says so outright.
        is_stated = fact.statement and strays * _PER_STRAY <= len(values) and place.clues.say(fact.statement)
        if is_stated or (not strays and _is_kept(fact, telling, place)):
            step = f"map({fact.mend})" if fact.mend else f"filter(lambda value: {fact.test.format('value')})"
            conditions = (*shape.conditions, fact.test.format(place.expression))
            shape = Shape(f"({shape.strategy}).{step}", conditions, f"{shape.words}, {fact.words}")
    return shape


def _is_kept(fact: Fact, telling: int, place: Place) -> bool:
    clues = place.clues
    if clues.latitude:
        telling = 0 if clues.latitude is Latitude.ANY_TYPE else min(telling, clues.examples)
    if telling >= fact.evidence:
        return True
    if clues.is_predicate and replace(clues, description="").say(fact.cue):
        return False
    if fact in INTEGER_FACTS:  # a small number is odd or prime by chance, and texts speak of primes as results
        return not clues.is_predicate and place.is_said(fact.cue)
    return clues.say_of_input(fact.cue) or (place.is_strict and telling > 0 and fact.evidence <= _COMMON)
