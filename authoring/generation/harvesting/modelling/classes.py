"""Model a class from the recorded lives of its instances."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from authoring.generation.harvesting.modelling import probing
from authoring.generation.harvesting.modelling.binding import Binder, Binding
from authoring.generation.harvesting.modelling.model import Model
from authoring.generation.harvesting.modelling.recording import PYTHON_VALUES
from authoring.generation.harvesting.modelling.trials import Trial, loaded, tried
from authoring.generation.harvesting.targets import Cause, Session, Target, Unfit
from authoring.generation.inference.clues import Caution, Clues
from authoring.generation.inference.domain import Domain, infer_domain
from authoring.generation.inference.rendering import MOST_CALLS, class_inputs
from authoring.source.text import parse
from authoring.values import to_json
from authoring.values.convention import Convention

_START = "__init__"


def model_class(target: Target, sessions: Sequence[Session], obstacle: str) -> Model:
    return _Study(target, sessions, obstacle).model()


class _Study:
    def __init__(self, target: Target, sessions: Sequence[Session], obstacle: str) -> None:
        self.target, self.sessions, self.namespace = target, sessions, loaded(target)
        self.cls = self.namespace[target.entry]
        self.seen_values: dict[str, list[Any]] = defaultdict(list)
        """By parameter's name, since what one method stores another looks up."""
        self.bindings = self._bindings()
        if _START not in self.bindings:
            detail = "no doctest or test makes an instance, and its annotations don't say enough"
            raise (
                Unfit(Cause.UNCARRIABLE, f"its examples pass {obstacle}") if obstacle else Unfit(Cause.NO_CALLS, detail)
            )
        start = self.bindings[_START]
        by_name = tuple(
            (name, each.positional, each.keywords) for name, each in self.bindings.items() if name != _START
        )
        self.general = Convention("python", (), None, start.keywords, target.entry, start.positional, by_name)
        self.attempt = partial(tried, self.cls, namespace=self.namespace, convention=self.general)

    def _clues(self, method: str, caution: Caution = Caution.WIDE) -> Clues:
        [*_, own] = (each for each in parse(self.target.code).body if getattr(each, "name", "") == self.target.entry)
        nodes = [each for each in ast.walk(own) if isinstance(each, ast.FunctionDef) and each.name == method]
        return Clues(
            self.target.name, self.target.description, self.target.code, next(iter(nodes), None), False, caution
        )

    def _bindings(self) -> dict[str, Binding]:
        """Those of the methods that tests call, and then of the other described ones."""
        calls = [call for session in self.sessions for call in session]
        described = [name for name in self.target.annotations if probing.documented(name, self.target.description)]
        bindings = {}
        for name in dict.fromkeys([_START, *(call.method for call in calls), *described]):
            function = self.cls if name == _START else inspect.getattr_static(self.cls, name, None)
            if name != _START and not inspect.isfunction(function):
                continue
            try:
                binder = Binder(function, self._clues(name), self.namespace, skip=int(name != _START))
            except ValueError:  # a constructor written in C has no signature
                continue
            own = [call for call in calls if call.method == name]
            if not own and binder.required and name != _START and f"self.{name}(" in self.target.code:
                continue  # a helper, whatever its name says
            binding = binder.bind(own, self.target.annotations.get(name, {}), self.seen_values)
            if binding.rows:
                bindings[name] = binding
            for row in binding.rows if name != _START and own else ():
                for parameter, value in zip(binding.parameters, row.values):
                    self.seen_values[parameter.name] += [value] * (not parameter.is_variadic)
        return bindings

    def model(self) -> Model:
        @cache
        def domains(caution: Caution) -> dict[str, Domain]:
            return {name: self._domain(name, binding, caution) for name, binding in self.bindings.items()}

        def source(caution: Caution) -> str:
            methods = {
                name: domain for name, domain in domains(caution).items() if name != _START and name in self.bindings
            }
            if not methods:
                raise Unfit(Cause.NO_CALLS, "no doctest or test calls a method that takes and returns plain data")
            return class_inputs(domains(caution)[_START], methods)

        probe = probing.probe(source, self.attempt, self.namespace)
        if internal := self._reveal_internals([*probe.trials, *map(self.attempt, self._recorded())]):
            self.bindings = {name: each for name, each in self.bindings.items() if name not in internal}
            probe = probing.probe(source, self.attempt, self.namespace)
        exec(inputs := source(probe.caution), self.namespace)
        valid = [
            args for args in self._recorded() if self.namespace["valid"](*PYTHON_VALUES.decode(args, self.namespace))
        ]
        recorded = [trial for trial in map(self.attempt, valid) if self._is_fair(trial)]
        usable = [*recorded, *filter(self._is_fair, probe.trials)]
        if not usable:
            raise probing.no_result(probe.trials)
        probing.require_repeatable(usable, self.attempt)
        if all(result is None for trial in usable for result in trial.result):
            raise Unfit(Cause.TRIVIAL, "no method that could be called returns anything; a check reads no attributes")
        convention = probing.simplest_convention(self.general, usable)
        final = partial(tried, self.cls, namespace=self.namespace, convention=convention)
        raised = sorted({name for trial in usable for name, _ in trial.errors})
        return Model(
            inputs=inputs,
            domain=[
                f"in `{name}`, {sentence}"
                for name, domain in domains(probe.caution).items()
                for sentence in domain.sentences
                if name in self.bindings
            ],
            convention=replace(convention, method_keywords=()),
            raises=raised,
            examples=[(each.args, final(each.args).result) for each in probing.telling_examples(recorded or usable, 2)],
            notes=[self._methods_note(), *self._refusals(usable)],
        )

    def _domain(self, name: str, binding: Binding, caution: Caution) -> Domain:
        rows = [row.values for row in binding.rows if not row.call or row.call.result] or [binding.rows[0].values]
        return infer_domain(
            binding.parameters, rows, self._clues(name, caution), {} if name == _START else self.seen_values
        )

    def _recorded(self) -> Iterator[list[Any]]:
        """Each session as the two arguments of a check, without the calls that are not covered."""
        values = {id(row.call): row for binding in self.bindings.values() for row in binding.rows}
        for start, *calls in self.sessions:
            covered = [
                [call.method, *self._passed(call.method, values[id(call)])] for call in calls if id(call) in values
            ]
            if id(start) in values and covered:
                yield PYTHON_VALUES.encode([self._passed(_START, values[id(start)]), covered[:MOST_CALLS]])

    def _passed(self, method: str, row: Any) -> list[Any]:
        is_spread = any(each.is_variadic for each in self.bindings[method].parameters)
        return list(row.args if is_spread else row.values)

    def _reveal_internals(self, trials: Sequence[Trial]) -> set[str]:
        """The methods that return nodes and the like, which a right repair may arrange otherwise."""
        return {
            call[0]
            for call, result in _calls_and_results(trials)
            if result == "returned non-JSON" or '{"$class ' in to_json(result) or '{"$subclass ' in to_json(result)
        }

    def _is_fair(self, trial: Trial) -> bool:
        is_meant = all(meant or probing.documented(name, self.target.description) for name, meant in trial.errors)
        return is_meant and isinstance(trial.result, list) and not trial.is_costly

    def _methods_note(self) -> str:
        names = ", ".join(f"`{name}`" for name in self.bindings if name != _START)
        return f"A check makes one instance, and then up to {MOST_CALLS} calls of {names}."

    def _refusals(self, trials: Sequence[Trial]) -> list[str]:
        """A method can't be kept from calls that only its state makes wrong, so the contract must mention them."""
        raising = {
            (call[0], result) for call, result in _calls_and_results(trials) if str(result).startswith("raised ")
        }
        return [
            f"`{method}` raises {name} for a call that it cannot serve."
            for method, result in sorted(raising)
            if not probing.documented(name := result.removeprefix("raised "), self.target.description)
        ]


def _calls_and_results(trials: Sequence[Trial]) -> Iterator[tuple[list[Any], Any]]:
    return (pair for each in trials if isinstance(each.result, list) for pair in zip(each.args[1], each.result))
