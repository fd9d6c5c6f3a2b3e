"""Try inferred inputs on the reference, and choose what goes into the mechanism from the trials."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from authoring import limits
from authoring.generation.harvesting.modelling.recording import PYTHON_VALUES
from authoring.generation.harvesting.modelling.reference import Namespace, Reference, Trial
from authoring.generation.harvesting.modelling.widening import covering
from authoring.generation.harvesting.targets import Cause, Unfit
from authoring.generation.inference.clues import Caution
from authoring.generation.inference.rendering import MOST_CALLS
from authoring.mining.inputs import hypothesis_adapter
from authoring.mining.inputs.constants import Constants
from authoring.mining.inputs.provider import Provider
from authoring.oracle.runner import LOAD_ERRORS
from authoring.values import to_json
from authoring.values.convention import Convention, Uncarriable

_DRAWS, _MOST_COSTLY, _MOST_FAILING = 30, 5, 10
_RECORDED_BYTES = 24 * limits.KB
_TAG = re.compile(r'\{"\$(\w+)')
# As results these are compared as lists and dicts, which lets a repair return either.
_JSON_IN_RESULTS = {"tuple", "namedtuple", "Counter", "defaultdict", "OrderedDict"}


class Probe(NamedTuple):
    caution: Caution
    trials: list[Trial]
    names: Namespace
    """Those that the inferred source defines."""

    @property
    def usable(self) -> list[Trial]:
        return [each for each in self.trials if each.has_returned]


def probe(source_for: Callable[[Caution], str], reference: Reference) -> Probe:
    """The widest inputs that the reference copes with. Its crashes point to a precondition that they break."""
    probes = []
    for caution in Caution:
        names, trials = dict(reference.namespace), list[Trial]()
        exec(source_for(caution), names)
        for args in _draws(names, reference):
            trials.append(reference.tried(args))
            if sum(each.is_costly for each in trials) > _MOST_COSTLY:
                break
        probes.append(Probe(caution, trials, names))
        crashes = sum(bool(each.reads) or not all(error.is_deliberate for error in each.errors) for each in trials)
        is_cheap = sum(each.is_costly for each in trials) <= _MOST_COSTLY
        if is_cheap and crashes * _DRAWS <= _MOST_FAILING * len(trials) and probes[-1].usable:
            return probes[-1]
    return max(reversed(probes), key=lambda each: len(each.usable))


def _draws(names: Namespace, reference: Reference) -> list[Any]:
    strategy, provider = names["inputs"], Provider(Random(0), Constants())
    if reference.target.is_class:
        strategy = hypothesis_adapter.call_sequences(strategy, names["methods"], MOST_CALLS)
    wires, errors = [], []
    for _ in range(_DRAWS):
        try:
            drawn = reference.patiently(lambda: hypothesis_adapter.draw(strategy, provider.afresh()))
            wires.append(PYTHON_VALUES.encode(list(drawn.value)))
        except (hypothesis_adapter.Rejected, hypothesis_adapter.TooLong, Uncarriable):
            continue
        except LOAD_ERRORS as error:  # a value's own class may raise anything
            errors.append(error)
    if errors and not wires:
        raise Unfit(Cause.UNMINED, f"drawing its inputs raises {errors[0]!r}")
    return list({to_json(wire): wire for wire in wires}.values())


def is_valid(names: Namespace, trial: Trial, reference: Reference) -> bool:
    with suppress(*LOAD_ERRORS):
        return bool(reference.patiently(lambda: names["valid"](*PYTHON_VALUES.decode(trial.args, names))))
    return False


def no_result(trials: Sequence[Trial]) -> Unfit:
    """Why none of some trials gave a result that a check could hold."""
    if reads := next((each.reads for each in trials if each.reads), ""):
        return Unfit(Cause.IMPURE, f"it uses `{reads}`")
    if not all(each.is_carriable for each in trials):
        return Unfit(Cause.UNCARRIABLE, "it returns a function, a cycle, another library's object or the like")
    if any(each.is_costly for each in trials):
        return Unfit(Cause.RUNAWAY, "its examples take too many steps, or are too large for a check")
    names = [error.name for each in trials for error in each.errors]
    return Unfit(
        Cause.NO_CALLS, f"each one raises {names[0]}" if names else "no input could be made from those that it has"
    )


def simplest_convention(
    general: Convention, trials: Sequence[Trial], observe: Sequence[str] = (), *, needs_python: bool = False
) -> Convention:
    """`general` has Python values, which are kept only where JSON would lose something."""
    results = [[each.result, each.after if "arguments" in observe else None] for each in trials]
    is_json = not _TAG.search(to_json([each.args for each in trials])) and all(map(_fits_json, results))
    return replace(general, values="json" if is_json and not needs_python else "python", observe=tuple(observe))


def _fits_json(wire: Any) -> bool:
    if not set(_TAG.findall(to_json(wire))) <= _JSON_IN_RESULTS:
        return False
    try:
        Convention().encode(PYTHON_VALUES.decode(wire, {}))
    except Exception:
        return False
    return True


def example(trial: Trial, convention: Convention) -> tuple[list[Any], Any]:
    """Its arguments and result, in the wire form of the mechanism's own convention."""
    if convention.values == "python":
        return trial.args, trial.result
    return trial.args, convention.encode(PYTHON_VALUES.decode(trial.result, {}))


def telling_examples(trials: Iterable[Trial], count: int) -> list[Trial]:
    """The first short ones with different results, since a text's own examples come first."""
    by_result: dict[str, Trial] = {}
    for trial in sorted(trials, key=lambda each: len(to_json([each.args, each.result])) // 200):
        by_result.setdefault(to_json([trial.result, trial.after]), trial)
    return list(by_result.values())[:count]


def to_record(trials: Sequence[Trial]) -> list[Trial]:
    """As many as model.py should hold, and first those that run other code."""
    kept, size = {}, 0
    for _, trial in covering([(None, each) for each in trials]):
        if (key := to_json(trial.args)) not in kept and size + len(key) <= _RECORDED_BYTES:
            size += len(key)
            kept[key] = trial
    return list(kept.values())


def documented(name: str, description: str) -> bool:
    return re.search(rf"\b{re.escape(name)}\b", description) is not None


def homes(source: str, reference: Reference) -> dict[str, str]:
    """The module of each class of a package that inferred code names."""
    if not reference.target.program.is_package:
        return {}
    words = set(re.findall(r"\w+", source)) - {"solve"}
    classes = {name: each for name, each in reference.namespace.items() if name in words and isinstance(each, type)}
    return {name: cls.__module__ for name, cls in sorted(classes.items()) if cls.__qualname__ == name}
