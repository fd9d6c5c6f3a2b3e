"""For a library, the code is evidence too: vary each argument of its examples, and keep what reaches more of it."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from authoring.generation.harvesting.modelling.binding import Binding, Row
from authoring.generation.harvesting.modelling.recording import PYTHON_VALUES
from authoring.generation.harvesting.modelling.reference import Trial
from authoring.generation.inference.clues import Clues
from authoring.generation.inference.domain import NO_DEFAULT
from authoring.generation.inference.variations import Variation, Variations
from authoring.values import to_json

Seen = tuple[Row, Trial]
_FIRST_ROWS, _MOST_VOUCHED, _MOST_STOPS = 4, 24, 6


def widened(
    binding: Binding, seen: Sequence[Seen], clues: Clues, attempt: Callable[[Row], Trial], tries: int
) -> list[Seen]:
    """New calls that stay within the text, and return or are refused on purpose. `seen` are the examples."""
    returned = [(row, trial) for row, trial in seen if trial.has_returned]
    if not returned:
        return []
    is_alone = len(binding.parameters) == 1
    variations = [
        Variations(
            each,
            [row.values[at] for row, _ in returned],
            binding.annotations.get(each.name, ""),
            binding.typed[each.name],
            clues,
            is_alone,
        )
        for at, each in enumerate(binding.parameters)
    ]
    reached, vouched, stops = 0, Counter[int](), 0
    for _, trial in seen:
        reached |= trial.blocks
    # An empty result mostly comes of an input on which no setting shows.
    filled, empty = (covering([each for each in returned if bool(each[1].result) is side]) for side in (True, False))
    waiting = deque([*filled[:_FIRST_ROWS], *empty[: 1 if filled else _FIRST_ROWS]])
    tried, found = {to_json(PYTHON_VALUES.encode(row.values)) for row, _ in seen}, list[Seen]()
    shown: set[tuple[int, str]] = set()
    while waiting:
        base, base_trial = waiting.popleft()
        for at, (value, is_vouched) in _in_turn(variations, base, base_trial):
            if binding.parameters[at].is_variadic and type(value) is not list:
                continue
            row = binding.varied(base, at, value)
            key = to_json(PYTHON_VALUES.encode(row.values))
            if key in tried or not variations[at].keeps_to_the_text(value):
                continue
            tried.add(key)
            trial = attempt(row)
            stops += trial.is_stopped
            is_new, setting = bool(trial.blocks & ~reached), (at, to_json(PYTHON_VALUES.encode(value)))
            is_refusal = bool(trial.errors) and all(each.is_deliberate for each in trial.errors) and not trial.reads
            is_vouched = is_vouched and binding.parameters[at].name not in clues.presumed
            is_called_for = is_vouched and setting not in shown and vouched[at] < _MOST_VOUCHED
            if (is_new and is_refusal and not trial.is_costly) or (trial.has_returned and (is_new or is_called_for)):
                found.append((row, trial))
                reached |= trial.blocks
                vouched[at] += not is_new
                if trial.result != base_trial.result:  # or else another example may show what the value does
                    shown.add(setting)
                if is_new and trial.has_returned:
                    waiting.append((row, trial))
            if len(tried) > tries + len(seen) or stops > _MOST_STOPS:
                return found
    return found


def _in_turn(variations: Sequence[Variations], row: Row, trial: Trial) -> list[tuple[int, Variation]]:
    """The likeliest for each parameter come first, so that none uses up the tries of the others."""

    def of(at: int) -> Iterator[Variation]:
        value, parameter = row.values[at], variations[at].parameter
        # A result is often on the very boundary that the function rounds, clamps or cleans to.
        if type(trial.result) is type(value) and type(value) in (int, float, str) and parameter.default is NO_DEFAULT:
            yield Variation(trial.result, is_vouched=at == 0)
        yield from variations[at].of(value)

    ranked = [(rank, at, each) for at in range(len(variations)) for rank, each in enumerate(of(at))]
    ranked.sort(key=lambda each: (not each[2].is_vouched, each[0]))
    return [(at, each) for _, at, each in ranked]


def covering(seen: Sequence[tuple[Any, Trial]]) -> list[tuple[Any, Trial]]:
    """All of them, but first those that run a block which no shorter one runs."""
    first, rest, reached = [], [], 0
    for each in sorted(seen, key=lambda each: len(to_json(each[1].args)) // 40):
        if each[1].blocks & ~reached:
            first.append(each)
        else:
            rest.append(each)
        reached |= each[1].blocks
    return first + rest
