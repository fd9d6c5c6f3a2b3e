"""How far each of a library's parameters may stray from its examples, by what its text says and its code survives."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from authoring.generation.harvesting.modelling.binding import Binding, Row
from authoring.generation.harvesting.modelling.probing import documented
from authoring.generation.harvesting.modelling.reference import Trial
from authoring.generation.harvesting.modelling.widening import Seen, covering
from authoring.generation.inference.clues import Clues, Latitude, sentences_of
from authoring.generation.inference.domain import NO_DEFAULT, Parameter
from authoring.generation.inference.preserved import CONTAINERS
from authoring.generation.inference.presumptions import presumed
from authoring.values.showing import is_no
from authoring.values.wire import OnePass

_EXAMPLES, _MOST_CRASHES = 4, 0.2
_ITEM_TYPE = r"int(eger)?|number|numeric|float|str(ing)?|bytes|bool(ean)?|word|char(acter)?|digit|name|line|date"
_STATES_A_TYPE = rf"\b({_ITEM_TYPE})s?\b|hashable|comparable|sort"
_ANY_ITEMS = r"\b(iterable|sequence|seq|item|element|object|collection|dict(ionary)?|mapping|nested)s?\b"
_ITERATES = r"\b(iterable|iterator|generator)s?\b"
_ANY_VALUE = r"val(ue)?|item|element|obj(ect)?|default|fill\w*|key"


def with_presumptions(clues: Clues, binding: Binding, seen: Sequence[Seen]) -> Clues:
    """What the text of a question says of its argument is the question, and no precondition."""
    required = [each.name for each in binding.parameters if each.default is NO_DEFAULT]
    if not clues.is_library or (_is_a_question(seen) and len(required) == 1):
        return clues
    return replace(clues, presumed=presumed(clues, [each.name for each in binding.parameters], required))


def _is_a_question(seen: Sequence[Seen]) -> bool:
    return all(trial.result is True or is_no(trial.result) for _, trial in seen if trial.has_returned)


def latitudes(
    binding: Binding, seen: Sequence[Seen], clues: Clues, attempt: Callable[[Row], Trial]
) -> dict[str, Latitude]:
    rows = [row for row, _ in covering([each for each in seen if each[1].has_returned])]
    is_question = _is_a_question(seen)

    def tried(at: int, others: Callable[[Any], Iterator[Any]]) -> list[Trial]:
        telling = ([row for row in rows if _is_filled(row.values[at])] or rows)[:_EXAMPLES]
        return [attempt(binding.varied(row, at, each)) for row in telling for each in others(row.values[at])]

    def latitude(at: int, parameter: Parameter) -> Latitude:
        text = _text_on(parameter, clues, is_alone=len(binding.parameters) == 1)
        if parameter.name in clues.presumed:
            return Latitude.NONE
        garbled = tried(at, _garbled)
        # Crashes point to a syntax that it takes for granted, so what else it lets through is an accident too.
        if sum(_is_a_crash(each, clues) for each in garbled) > _MOST_CRASHES * len(garbled):
            return Latitude.NONE
        annotation = binding.annotations.get(parameter.name, "")
        if _is_untyped(parameter, [row.values[at] for row in rows], text, annotation, clues):
            retyped = tried(at, _retyped)
            if retyped and not any(_is_a_crash(each, clues) for each in retyped):
                return Latitude.ANY_TYPE
        is_refused = any(error.is_deliberate for each in garbled for error in each.errors)
        return Latitude.ANY_TEXT if is_question or is_refused else Latitude.SAME_TYPES

    return {each.name: latitude(at, each) for at, each in enumerate(binding.parameters)}


def iterables(binding: Binding, seen: Sequence[Seen], clues: Clues, attempt: Callable[[Row], Trial]) -> list[str]:
    """The parameters that are meant to take any iterable, and that take an iterator as they do a list."""
    found = []
    for at, each in enumerate(binding.parameters):
        text = _text_on(each, clues, is_alone=len(binding.parameters) == 1)
        said = " ".join([each.name, binding.annotations.get(each.name, "").lower(), *text])
        is_meant = re.search(_ITERATES, said) or re.search(rf"\b(iter|islice|tee)\({each.name}\b", clues.code)
        listed = [(row, trial) for row, trial in seen if trial.has_returned and type(row.values[at]) in (list, range)]
        if is_meant and listed and not each.is_variadic:
            once = ((attempt(binding.varied(row, at, OnePass(row.values[at]))), old) for row, old in listed[:_EXAMPLES])
            found += [each.variable] if all(new.result == old.result for new, old in once) else []
    return found


def _is_untyped(parameter: Parameter, values: list[Any], text: list[str], annotation: str, clues: Clues) -> bool:
    """Whether it, or each of its items, seems meant to be anything."""
    annotation = re.sub(r".*\b(any|object)\b.*", "items", annotation.lower())
    said = " ".join([parameter.name.replace("_", " "), annotation, *text])
    if containers := [each for each in values if type(each) in CONTAINERS]:
        if clues.walks_nested or len({type(item) for each in containers for item in each}) > 2:
            return True
        is_generic = re.search(_ANY_ITEMS, said)
    else:
        is_generic = re.fullmatch(_ANY_VALUE, parameter.name)
    return bool(is_generic) and not re.search(_STATES_A_TYPE, said)


def _text_on(parameter: Parameter, clues: Clues, *, is_alone: bool) -> list[str]:
    """What names it, and then the sentences that may mean it without its name. Those on the result don't."""
    own = clues.passages_on(parameter.name)
    if own and not is_alone:
        return own
    return [*own, *sentences_of(clues.text_on_input)]


def _is_filled(value: Any) -> bool:
    return type(value) in (str, *CONTAINERS) and len(value) > 0


def _is_a_crash(trial: Trial, clues: Clues) -> bool:
    return not all(each.is_deliberate or documented(each.name, clues.description) for each in trial.errors)


def _garbled(value: Any) -> Iterator[Any]:
    """With a slip in a text, or in the last text that it holds."""
    if type(value) is str:
        middle = len(value) // 2
        yield from (value[:middle], value[middle:], f"{value[:middle]}q{value[middle:]}", f"?{value}", f"{value}?")
    elif type(value) in (list, tuple) and value:
        yield from (type(value)([*value[:-1], each]) for each in _garbled(value[-1]))


def _retyped(value: Any) -> Iterator[Any]:
    for other in (None, "", 0):
        if isinstance(value, dict):
            yield value | {next(iter(value), "a"): other}
        else:
            yield type(value)([*value, other]) if type(value) in CONTAINERS else other
