"""Find out what tests leave free, by running them again while one call gives a changed result.

A test that passes a changed result frees that change only if it fails a wrong one. Otherwise it doesn't look.
"""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import count, islice
from typing import Any, NamedTuple

from authoring.generation.harvesting.evidence import Aspect, Call, Leeway, Stance
from authoring.generation.harvesting.modelling.recording import PYTHON_VALUES, Tampering, identity, snapshot
from authoring.values import to_json
from authoring.values.convention import Uncarriable

Change = Callable[[Any], Any]
_MOST_CALLS, _FEW_CALLS, _ENOUGH_REFUSALS, _LONGEST_ITERATOR = 20, 4, 2, 1000
_TOLERANCES = (1e-2, 5e-3, 2e-3, 1e-3, 4e-4, 1e-4, 4e-5, 1e-5, 9e-7, 4e-8)
_SOME_ITEMS = [[0, 1], [2, 3], [4, 5]]


class Use(NamedTuple):
    """A call that a passing test made itself."""

    test: int
    call: Call
    is_doctest: bool = False


Rerun = Callable[[int, str, Tampering], bool]
"""Whether a test passes when the calls with that identity are tampered with."""


def _like(old: Any, items: Sequence[Any]) -> Any:
    return type(old)(items) if type(old) in (list, tuple, set) else old


def _reordered(order: Callable[[list[Any]], list[Any]], result: Any) -> Any:
    return _like(result, order(list(result))) if type(result) in (list, tuple) else result


def _groups_reversed(result: Any) -> Any:
    return _reordered(lambda groups: [_reordered(lambda items: items[::-1], each) for each in groups], result)


def _without_repeats(items: list[Any]) -> list[Any]:
    return [each for at, each in enumerate(items) if each not in items[:at]]


def _other_truth(result: Any) -> Any:
    if type(result) is bool:
        return "yes" if result else ""
    return bool(result) if result is None or type(result) in (int, str, list) else result


def _number_for_boolean(result: Any) -> Any:
    if type(result) is bool:
        return int(result)
    return bool(result) if type(result) is int and result in (0, 1) else result


_CHANGES: dict[Aspect, tuple[Change, ...]] = {
    Aspect.ORDER: (
        partial(_reordered, lambda items: items[::-1]),
        partial(_reordered, lambda items: items[:2][::-1] + items[2:]),
        partial(_reordered, lambda items: items[:-2] + items[-2:][::-1]),
    ),
    Aspect.INNER_ORDER: (_groups_reversed,),
    Aspect.REPEATS: (partial(_reordered, lambda items: items + items[-1:]), partial(_reordered, _without_repeats)),
    Aspect.TRUTH: (_other_truth,),
    Aspect.NUMBER_FOR_BOOLEAN: (_number_for_boolean,),
    Aspect.TUPLE: (lambda result: list(result) if isinstance(result, tuple) else result,),
    Aspect.KEY_ORDER: (lambda result: dict(reversed(result.items())) if type(result) is dict else result,),
}


def _shifted(share: float, result: Any) -> Any:
    if type(result) is float:
        return result + share * max(1, abs(result))
    if type(result) is dict:
        return {key: _shifted(share, item) for key, item in result.items()}
    return _reordered(lambda items: [_shifted(share, each) for each in items], result)


def _wrong(at: int, result: Any) -> Any:
    """The result with another value at its start or its end."""
    if type(result) in (list, tuple) and result:
        items = list(result)
        items[at] = _wrong(at, items[at])
        return _like(result, items)
    if type(result) is dict and result:
        key = list(result)[at]
        return result | {key: _wrong(at, result[key])}
    if type(result) in (int, float):
        return 2 * result or type(result)(1)
    return result + "?" if type(result) is str else not result


class _Questions:
    def __init__(self, uses: Sequence[Use], rerun: Rerun) -> None:
        self.uses, self._rerun = uses, rerun
        self._passes_as_it_is = cache(lambda test: rerun(test, "", _as_it_is))

    def passes(self, use: Use, change: Change) -> bool:
        def changed(function: Callable[..., Any], args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            result = function(*args, **keywords)
            if not isinstance(result, Iterator):
                return change(result)
            items = list(islice(result, _LONGEST_ITERATOR))
            return (item for part in (change(items), result) for item in part)

        return self._rerun(use.test, identity(use.call), changed)

    def changeable(self, changes: Sequence[Change]) -> Iterator[tuple[Use, list[Change]]]:
        """The first few calls, each with the changes that give it another result."""

        def effective(use: Use) -> list[Change]:
            # An iterator's items are not recorded, so each change is tried on it.
            result = PYTHON_VALUES.decode(use.call.result[0], {}) if use.call.result else _SOME_ITEMS
            by_result = {to_json(snapshot(change(result))): change for change in reversed(changes)}
            by_result.pop(to_json(snapshot(result)), None)
            return list(by_result.values())

        given = 0
        for use in self.uses:
            with suppress(Uncarriable, ValueError, TypeError):
                if given < _MOST_CALLS and (found := effective(use)) and self._passes_as_it_is(use.test):
                    given += 1
                    yield use, found

    def looks(self, use: Use, aspect: Aspect | None = None) -> bool:
        if aspect in (Aspect.TRUTH, Aspect.NUMBER_FOR_BOOLEAN):
            return not self.passes(use, lambda result: not result)
        return not any(self.passes(use, partial(_wrong, at)) for at in (0, -1))

    def stance(self, aspect: Aspect) -> Stance:
        """Some orders may be refused and others not. Then one result that can have only one order proves little."""
        freedom, refusal, refusals = Stance.UNKNOWN, Stance.UNKNOWN, 0
        for asked, (use, changes) in enumerate(self.changeable(_CHANGES[aspect])):
            if asked >= _FEW_CALLS and not (freedom or refusal):
                break  # the tests don't look at it
            answers = {self.passes(use, change) for change in changes}
            if answers == {False} or (False in answers and aspect is not Aspect.ORDER):
                refusal = max(refusal, Stance.SHOWN if use.is_doctest else Stance.DEMANDED)
                refusals += 1
                if refusals >= _ENOUGH_REFUSALS or aspect is not Aspect.ORDER:
                    return refusal
            elif use.call.result or aspect is Aspect.ORDER:
                stance = Stance.PARTLY_FREE if False in answers else Stance.FREE
                if stance > freedom and self.looks(use, aspect):
                    freedom = stance
        return freedom if freedom is Stance.PARTLY_FREE else max(freedom, refusal)

    def tolerance(self) -> float | None:
        """The largest that every test allows, to either side."""
        left, is_looked_at = list(_TOLERANCES), False
        for use, _ in self.changeable([partial(_shifted, 1)]):

            def allows(share: float, use: Use = use) -> bool:
                return all(self.passes(use, partial(_shifted, each)) for each in (share, -share))

            if not allows(left[-1]):
                return 0
            while not allows(left[0]):
                del left[0]
            is_looked_at = is_looked_at or self.looks(use)
        return left[0] if is_looked_at else None

    def refuses(self, uses: Iterable[Use], tampering: Tampering) -> Stance:
        for use in uses:
            if not self._rerun(use.test, identity(use.call), tampering) and self._passes_as_it_is(use.test):
                return Stance.DEMANDED
        return Stance.UNKNOWN


def _as_it_is(function: Callable[..., Any], args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    return function(*args, **keywords)


def _on_copies(function: Callable[..., Any], args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    return function(*copy.deepcopy(args), **copy.deepcopy(keywords))


def _with_another_message(function: Callable[..., Any], args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    try:
        return function(*args, **keywords)
    except Exception as error:
        error.args = ("?",)
        raise


def leeway(uses: Sequence[Use], rerun: Rerun) -> Leeway:
    """`uses` are those of one function."""
    turns = {test: count() for test in {use.test for use in uses}}  # each test is asked before any is asked twice
    returning = {
        (use.test, identity(use.call)): use
        for use in sorted(uses, key=lambda use: (use.is_doctest, next(turns[use.test])))
        if not any(map(PYTHON_VALUES.is_reserved, use.call.result))
    }
    questions = _Questions(list(returning.values()), rerun)
    stances = {aspect: questions.stance(aspect) for aspect in _CHANGES}
    with_containers = (use for use in questions.uses if any(isinstance(each, list | dict) for each in use.call.args))
    stances[Aspect.CHANGED_ARGUMENTS] = questions.refuses(islice(with_containers, _ENOUGH_REFUSALS), _on_copies)
    raising = {use.test: use for use in uses if use.call.has_raised}
    stances[Aspect.MESSAGE] = questions.refuses(islice(raising.values(), _MOST_CALLS), _with_another_message)
    return Leeway(stances, questions.tolerance())
