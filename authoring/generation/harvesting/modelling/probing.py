"""Try inferred inputs on the reference, and see from the results how they should be compared."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from authoring.generation.harvesting.modelling.leniency import TOLERANCE
from authoring.generation.harvesting.modelling.recording import PYTHON_VALUES
from authoring.generation.harvesting.modelling.trials import Namespace, Trial
from authoring.generation.harvesting.targets import Cause, Unfit
from authoring.generation.inference.clues import Caution
from authoring.generation.inference.rendering import MOST_CALLS
from authoring.mining.inputs import hypothesis_adapter
from authoring.mining.inputs.constants import Constants
from authoring.mining.inputs.provider import Provider
from authoring.values import brief, leaves, to_json
from authoring.values.convention import Convention, Uncarriable

_DRAWS, _MOST_COSTLY, _MOST_FAILING = 30, 5, 10
_TAG = re.compile(r'\{"\$(\w+)')
# As results these are compared as lists and dicts, which lets a repair return either.
_JSON_IN_RESULTS = {"tuple", "namedtuple", "Counter", "defaultdict", "OrderedDict"}


class Probe(NamedTuple):
    caution: Caution
    trials: list[Trial]

    @property
    def usable(self) -> list[Trial]:
        return [each for each in self.trials if not each.errors and not each.is_costly]


def probe(source_for: Callable[[Caution], str], attempt: Callable[[Any], Trial], namespace: Namespace) -> Probe:
    """The widest inputs that the reference copes with. Its crashes point to a precondition that they break."""
    probes = []
    for caution in Caution:
        exec(source_for(caution), namespace)
        trials: list[Trial] = []
        for args in _draws(namespace):
            trials.append(attempt(args))
            if sum(each.is_costly for each in trials) > _MOST_COSTLY:
                break
        probes.append(Probe(caution, trials))
        crashes = sum(any(not is_deliberate for _, is_deliberate in each.errors) for each in trials)
        is_cheap = sum(each.is_costly for each in trials) <= _MOST_COSTLY
        if is_cheap and crashes * _DRAWS <= _MOST_FAILING * len(trials) and probes[-1].usable:
            return probes[-1]
    return max(reversed(probes), key=lambda each: len(each.usable))


def _draws(namespace: Namespace) -> list[Any]:
    strategy, provider = namespace["inputs"], Provider(Random(0), Constants())
    if "methods" in namespace:
        strategy = hypothesis_adapter.call_sequences(strategy, namespace["methods"], MOST_CALLS)
    wires = []
    for _ in range(_DRAWS):
        with suppress(hypothesis_adapter.Rejected, hypothesis_adapter.TooLong, Uncarriable):
            wires.append(PYTHON_VALUES.encode(list(hypothesis_adapter.draw(strategy, provider.afresh()).value)))
    return list({to_json(wire): wire for wire in wires}.values())


def require_repeatable(trials: Sequence[Trial], attempt: Callable[[Any], Trial]) -> None:
    for trial in reversed(trials):
        again = attempt(trial.args)
        if not (trial.is_costly or again.is_costly or PYTHON_VALUES.equal(again.result, trial.result)):
            raise Unfit(Cause.STATEFUL, f"it gives {brief(trial.result, 60)} and then {brief(again.result, 60)}")


def no_result(trials: Sequence[Trial]) -> Unfit:
    """Why none of some trials gave a result that a check could hold."""
    if any(each.is_costly for each in trials):
        return Unfit(Cause.RUNAWAY, "its examples take too many steps, or are too large for a check")
    if not all(each.is_carriable for each in trials):
        return Unfit(Cause.UNCARRIABLE, "it returns a function, a cycle or the like")
    names = [name for each in trials for name, _ in each.errors]
    return Unfit(Cause.NO_CALLS, f"each one raises {names[0]}" if names else "its examples pass one object twice")


def simplest_convention(
    general: Convention, trials: Sequence[Trial], *, observes_arguments: bool = False, tolerance: float = TOLERANCE
) -> Convention:
    """`general` has Python values, which are kept only where JSON would lose something."""
    results = [[each.result, each.after if observes_arguments else None] for each in trials]
    is_json = not _TAG.search(to_json([each.args for each in trials])) and all(map(_fits_json, results))
    return replace(
        general,
        values="json" if is_json else "python",
        observe=("arguments",) if observes_arguments else (),
        tolerance=tolerance if any(type(leaf) is float for _, leaf in leaves(results)) else None,
    )


def _fits_json(wire: Any) -> bool:
    if not set(_TAG.findall(to_json(wire))) <= _JSON_IN_RESULTS:
        return False
    try:
        Convention().encode(PYTHON_VALUES.decode(wire, {}))
    except Exception:
        return False
    return True


def telling_examples(trials: Sequence[Trial], count: int) -> list[Trial]:
    """The first short ones with different results, since a text's own examples come first."""
    by_result: dict[str, Trial] = {}
    for trial in sorted(trials, key=lambda each: len(to_json([each.args, each.result])) // 200):
        by_result.setdefault(to_json([trial.result, trial.after]), trial)
    return list(by_result.values())[:count]


def documented(name: str, description: str) -> bool:
    return re.search(rf"\b{re.escape(name)}\b", description) is not None
