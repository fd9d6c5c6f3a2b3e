"""Other values for one argument of a library's function, from its signature, its text and its code."""

import ast
import math
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from enum import Enum
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from authoring.generation.inference.clues import Clues
from authoring.generation.inference.domain import NO_DEFAULT, Parameter
from authoring.generation.inference.facts import DICT_FACTS, GRID_FACTS, INTEGER_FACTS, LIST_FACTS, holds
from authoring.generation.inference.ranges import NOT_EMPTY, stated_range
from authoring.generation.inference.shape import Place
from authoring.generation.inference.texts import HAS_SYNTAX, LIMITED_ALPHABET
from authoring.generation.inference.values import shape_of
from authoring.mining.inputs import hypothesis_adapter
from authoring.mining.inputs.constants import Constants
from authoring.mining.inputs.provider import Provider
from authoring.source.text import last_name, parse

_MOST_LITERALS, _MOST_PATTERNS, _MATCHES, _LONGEST_LITERAL = 40, 12, 3, 30
_FUNCTIONS = (abs, len, bool, str, str.lower, str.isdigit, sum)
_TYPES: dict[str | None, type] = {each.__name__: each for each in (str, bytes, bytearray, float, list, tuple, set)}
_TYPES["Iterable"] = set
_DURATIONS = (0, 0.5, 1, 59, 60, 3600, 86400, 31 * 86400, 366 * 86400, 800 * 86400, -1, -90000)
_DAYS = ((2024, 2, 29), (2023, 12, 31), (2021, 1, 1), (2000, 3, 1))
# What a text must hold to show that code which does the thing on the left does it.
_INGREDIENTS = {
    r"\.(lower|upper|title|casefold|capitalize|swapcase|isupper|islower)\(": ("Qz",),
    r"\.(isdigit|isalnum|isalpha|isdecimal|isnumeric)\(": ("7", "!"),
    r"\.([lr]?strip\(\)|split\(\)|isspace\()": ("  ", "\t"),
    r"\.splitlines\(": ("\n", "\r\n"),
    r"unicodedata|\.(isascii|encode)\(": ("\u00e9", "\u6f22"),
}
_LIST_OF_TEXTS = re.compile(r"(?i)\b(list|sequence|iterable|collection)\[str\]")
_TEXT = re.compile(r"(^|\| |(Optional|Union)\[|Union\[\w+, )(str|AnyStr)\b")
_FOLDS_CASE = r"\.(lower|upper|casefold)\(\)|\bre\.I(GNORECASE)?\b|\(\?i\)|a-[a-z]A-[A-Z]|A-[A-Z]a-[a-z]"


class Variation(NamedTuple):
    value: Any
    is_vouched: bool = False
    """The signature, the text or the code calls for it, even if it runs no line that others don't."""


class _Literals(NamedTuple):
    numbers: list[float]
    texts: list[str]
    matches: list[str]
    """Texts that its regular expressions match."""


@lru_cache(maxsize=2)
def _literals(code: str) -> _Literals:
    """The last statements come first, as they are nearest to the entry."""
    nodes = [node for statement in reversed(parse(code).body) for node in _computing_nodes(statement)]
    values: list[Any] = [node.value for node in nodes if isinstance(node, ast.Constant)]
    calls = (
        each for each in nodes if isinstance(each, ast.Call) and each.args and isinstance(each.func, ast.Attribute)
    )
    patterns = [getattr(each.args[0], "value", None) for each in calls if ast.unparse(each.func).startswith("re.")]
    if "re." in code:  # a pattern may be built up before it is compiled
        patterns += [each for each in values if isinstance(each, str) and re.search(r"\(\?|\\[dws]|\][+*{]", each)]
    sources = list(dict.fromkeys(each for each in patterns if isinstance(each, str)))
    provider = Provider(Random(0), Constants())
    matches = [hypothesis_adapter.texts_matching(each, provider, _MATCHES) for each in sources[:_MOST_PATTERNS]]
    texts = (each for each in values if isinstance(each, str) and each not in patterns)
    return _Literals(
        list(dict.fromkeys(each for each in values if type(each) in (int, float)))[:_MOST_LITERALS],
        list(dict.fromkeys(each for each in texts if 0 < len(each) <= _LONGEST_LITERAL))[:_MOST_LITERALS],
        list(dict.fromkeys(text for each in matches for text in each if len(text) <= _LONGEST_LITERAL)),
    )


def syntax_samples(clues: Clues) -> list[str]:
    """Texts that may have a syntax which no example shows: those that the description quotes, or a pattern matches."""
    quoted = [text for _, text in re.findall(r"""(["'])([^"'\n]{1,30})\1""", clues.description)]
    return list(dict.fromkeys(filter(None, [*quoted[:_MATCHES], *_literals(clues.code).matches])))


def _computing_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Without docstrings, messages and annotations."""
    if not (
        isinstance(node, ast.Raise | ast.arguments) or (isinstance(node, ast.Expr) and hasattr(node.value, "kind"))
    ):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _computing_nodes(child)


@lru_cache(maxsize=2)
def _type_tests(code: str) -> list[tuple[str, type]]:
    """What each `isinstance` asks about, with each of the built-in types that it accepts."""
    calls = (each for each in ast.walk(parse(code)) if isinstance(each, ast.Call) and last_name(each) == "isinstance")
    named = ((each.args[0], last_name(node)) for each in calls for node in ast.walk(each.args[-1]))
    return list(dict.fromkeys((ast.unparse(subject), _TYPES[name]) for subject, name in named if name in _TYPES))


def _as(kind: type, value: Any) -> Iterator[Any]:
    """The value as another type, if it has a like there."""
    is_text = type(value) is str
    with suppress(TypeError, ValueError, OverflowError):
        if kind in (bytes, bytearray) and (is_text or type(value) is bytes):
            yield kind(value.encode() if is_text else value)
        elif kind in (list, tuple, set) and type(value) in (str, list, tuple, range):
            yield kind(value[:1] if kind is set else value)  # a longer set has an order that no check may depend on
        elif kind is str and value is None:
            yield "real"  # such a setting often names an attribute, and all numbers have this one
        elif kind in (float, str) and type(value) in (int, float):
            yield kind(value)


class Variations:
    def __init__(
        self,
        parameter: Parameter,
        seen: Sequence[Any],
        annotation: str,
        typed: Sequence[Any],
        clues: Clues,
        is_alone: bool,
    ) -> None:
        """`seen` are its values in the examples, and `typed` those that its annotation gives."""
        self.parameter, self.seen, self.typed, self.clues = parameter, seen, typed, clues
        self.annotation = annotation
        self.place = Place(parameter.variable, parameter.name, clues, shape_of, parameter.name, 0, is_alone)
        self.literals = _literals(clues.code)
        self._code = ast.unparse(clues.function) if clues.function else ""

    def of(self, value: Any) -> Iterator[Variation]:
        kinds = {kind for each in self.seen for kind in _kinds(each)}
        yield from (Variation(each, True) for each in self.typed if not _kinds(each) <= kinds or len(self.typed) > 4)
        if re.search(rf"\b{self.parameter.name} is (not )?None", self._code) and self.parameter.default is NO_DEFAULT:
            yield Variation(None)
        if self._is_called or callable(value):
            yield from (Variation(each, True) for each in _FUNCTIONS)
        if self.parameter.default is not NO_DEFAULT:
            yield from self._settings(self.parameter.default)
        yield from self._retyped(value)
        yield from self._near(value, is_whole=True)

    def _retyped(self, value: Any) -> Iterator[Variation]:
        """As each type that the code asks about, the whole or an item. An iterable may also be a list."""
        name, tests = self.parameter.name, _type_tests(self.clues.code)
        kinds = [kind for subject, kind in tests if subject == name]
        kinds += [list] if self.place.is_said(r"\biterable") and type(value) in (str, range, tuple) else []
        yield from (Variation(each, True) for kind in kinds for each in _as(kind, value))
        if type(value) is list and value:
            kinds = [kind for subject, kind in tests if subject != name]
            items = (each for kind in dict.fromkeys(kinds) for each in _as(kind, "ab"))
            yield from (Variation([*value, each], self.clues.walks_nested) for each in items)

    @property
    def _is_called(self) -> bool:
        name = re.escape(self.parameter.name)
        is_used_so = re.search(rf"(?<![\w.]){name}\(|\b(callable|map|filter)\({name}\b|\bkey={name}\b", self._code)
        return bool(is_used_so) or (self.parameter.default is None and name in ("key", "func", "predicate"))

    def _settings(self, default: Any) -> Iterator[Variation]:
        passages = " ".join(self.clues.passages_on(self.parameter.name))
        quoted = [each[1] for each in re.findall(r"""(["'])([^"'\s]{1,20})\1""", passages)]
        may_be_text = not self.annotation or _TEXT.search(self.annotation)
        if type(default) in (int, float):
            yield from (Variation(default + step, True) for step in (1, -1, 4) if default + step >= min(0, default))
        elif default is None and _LIST_OF_TEXTS.search(self.annotation):
            yield from (Variation([each]) for each in quoted)
        elif type(default) is str or (default is None and may_be_text):
            yield from (Variation(each, type(default) is str) for each in quoted)
        if type(default) is str and len(default) <= 2 and not default.isalnum():
            yield from (Variation(each, True) for each in ("_", ", "))
        elif type(default) is str:
            yield from (
                Variation(each, True) for each in self.typed if type(each) is str and each in self.literals.texts
            )
        if default is None and not (self.annotation or self._is_called) and all(each is None for each in self.seen):
            yield Variation("-" if re.search(r"sep|delim|fix|char|text", self.parameter.name) else 2)

    def _near(self, value: Any, *, is_whole: bool = False) -> Iterator[Variation]:
        if type(value) is bool:
            yield Variation(not value, True)
        elif isinstance(value, Enum):
            yield from (Variation(each, True) for each in type(value))
        elif type(value) in (int, float):
            yield from self._numbers(value, is_whole)
        elif type(value) is str:
            yield from self._texts(value, is_whole)
        elif type(value) is bytes:
            yield from (
                Variation(each.value.encode(errors="replace"))
                for each in self._texts(value.decode("latin-1"), is_whole)
            )
        elif type(value) is timedelta:
            yield from (Variation(timedelta(seconds=each)) for each in _DURATIONS)
        elif type(value) in (date, datetime):
            yield from (Variation(value.replace(year, month, day)) for year, month, day in _DAYS)
        elif type(value) in (list, tuple) and value:
            yield Variation(value[:0], is_whole)
            yield from map(Variation, (value[:1], value[:-1], value + value[:1], value[::-1]))
            for item, is_vouched in self._near(value[-1]):
                yield Variation(type(value)([*value[:-1], item]), is_vouched)
        elif type(value).__name__ == "ndarray" and value.ndim == 1 and value.dtype.kind in "if":
            lists = (each for each in self._near(value.tolist()) if all(abs(item) < 2**53 for item in each.value))
            yield from (
                Variation(sys.modules["numpy"].array(items, value.dtype), is_vouched) for items, is_vouched in lists
            )
        elif type(value) is dict and value:
            yield Variation({}, is_whole)
            key = next(iter(value))
            yield from (Variation(value | {key: item}, is_vouched) for item, is_vouched in self._near(value[key]))

    def _numbers(self, value: float, is_whole: bool) -> Iterator[Variation]:
        name, number = re.escape(self.parameter.name), r"(-?\d+(?:\.\d+)?)\b"
        compared = re.findall(rf"\b{name} [<>=!]=? {number}|{number} [<>=!]=? {name}\b", self._code) if is_whole else []
        # A comparison with 0 or 1 mostly guards a precondition, so it must show a branch of its own.
        edges = [edge for pair in compared if abs(edge := float("".join(pair))) > 1]
        for each, is_vouched in [*((each, True) for each in edges), *((each, False) for each in self.literals.numbers)]:
            if math.isfinite(each):
                yield from (Variation(type(value)(each + step), is_vouched) for step in (0, 1, -1))
        yield from (Variation(type(value)(each)) for each in (0, 1, -1, -value, 1000 * value, 10**6, 10**9))

    def _texts(self, value: str, is_whole: bool) -> Iterator[Variation]:
        is_setting = is_whole and isinstance(self.parameter.default, str)
        is_free = not is_setting and self._takes_free_text()
        ingredients = [each for cue, texts in _INGREDIENTS.items() if re.search(cue, self.clues.code) for each in texts]
        middle = len(value) // 2
        yield Variation("", is_free and is_whole)
        if re.search(_FOLDS_CASE, self.clues.code):
            yield Variation(value.swapcase(), True)
        for each in (*ingredients, *self.literals.matches, *self.literals.texts):
            is_called_for = each not in self.literals.texts or (len(each) == 1 and not each.isalnum())
            yield Variation(each, each in self.literals.matches and not is_setting and self.clues.say(HAS_SYNTAX))
            if not is_setting:
                yield Variation(value[:middle] + each + value[middle:], is_free and is_called_for)
                yield Variation(each + value + each, is_free and each.isspace())
                yield from map(Variation, (each + value, value + each))

    def _takes_free_text(self) -> bool:
        texts = [each for value in self.seen for each in _scalars(value) if type(each) is str and each]
        options = {each for group in self.clues.option_sets for each in group}
        has_words = any(re.search(r"[^\W\d]", each) for each in texts) and not options.issuperset(texts)
        return has_words and not self.clues.say(LIMITED_ALPHABET)

    def keeps_to_the_text(self, value: Any) -> bool:
        """Whether it meets each range and precondition that the text states and that the examples meet."""
        known = [each for old in self.seen for each in _scalars(old) if _is_number(each)]
        if known and (numbers := [each for each in _scalars(value) if _is_number(each)]):
            place = self.place if _is_number(value) else self.place.item()
            low, high = stated_range(known, place, 1 if all(type(each) is int for each in numbers) else 0.01)
            if not low <= min(numbers) <= max(numbers) <= high:
                return False
        if type(value) in (str, list, tuple, dict) and not value and self.clues.say(f"{NOT_EMPTY}|at least one"):
            return False
        if type(value) is str and self.clues.say("single space") and value != " ".join(value.split()):
            return False
        if type(value) is str and self.clues.say(LIMITED_ALPHABET):
            alphabet = "".join(each for each in self.seen if type(each) is str)
            return set(value) <= set(
                alphabet + ("" if self.clues.say("(lower|upper)-? ?case") else alphabet.swapcase())
            )
        facts = INTEGER_FACTS if type(value) is int else (*LIST_FACTS, *GRID_FACTS, *DICT_FACTS)
        said = self.place.is_said if type(value) is int else self.clues.say_of_input
        tests = [fact.test.format("value") for fact in facts if said(fact.cue) and type(value) is not str]
        return value is None or all(
            holds(test, {"value": value}) for test in tests if all(holds(test, {"value": old}) for old in self.seen)
        )


def _is_number(value: Any) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def _scalars(value: Any) -> Iterator[Any]:
    if type(value) in (list, tuple, set, dict):
        for each in value.values() if type(value) is dict else value:
            yield from _scalars(each)
    else:
        yield value


def _kinds(value: Any) -> set[type]:
    return {type(value), *map(type, _scalars(value))}
