"""Model a class from the recorded lives of its instances."""

import ast
import functools
import inspect
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum
from functools import cache, partial
from typing import Any

from authoring.generation.harvesting.evidence import BINARY_OPERATORS, START, Call, Evidence
from authoring.generation.harvesting.modelling import probing
from authoring.generation.harvesting.modelling.binding import Binder, Binding, Row, classes_in
from authoring.generation.harvesting.modelling.latitude import latitudes, with_presumptions
from authoring.generation.harvesting.modelling.model import Model
from authoring.generation.harvesting.modelling.recording import PYTHON_VALUES, interface, snapshot
from authoring.generation.harvesting.modelling.reference import Reference, Trial
from authoring.generation.harvesting.modelling.widening import covering, widened
from authoring.generation.harvesting.targets import Cause, Unfit
from authoring.generation.inference.clues import Caution, Clues, Latitude
from authoring.generation.inference.domain import Domain, infer_domain
from authoring.generation.inference.literals import distinct
from authoring.generation.inference.rendering import MOST_CALLS, class_inputs
from authoring.oracle.runner import LOAD_ERRORS
from authoring.source.stripping import stripped
from authoring.source.text import parse
from authoring.values.convention import Convention
from authoring.values.instances import attributes_of, is_own_class

_WIDENING_TRIES, _MOST_STARTS, _MOST_ROWS = 150, 6, 40
# Python's own containers lend these to a subclass, and they show what its other methods did.
_INHERITED = ("__len__", "__iter__")
_NO_ARGUMENTS = Binding([], [Row([], [])], {})
Session = tuple[list[Any] | None, list[list[Any]]]
"""The constructor's arguments, if there is an instance, and the calls."""


def model_class(reference: Reference, evidence: Evidence) -> Model:
    return _Study(reference, evidence).model()


class _Study:
    def __init__(self, reference: Reference, evidence: Evidence) -> None:
        self.reference, self.target, self.evidence = reference, reference.target, evidence
        self.cls: Any = reference.function
        if not isinstance(self.cls, type):
            raise Unfit(Cause.UNCARRIABLE, "a decorator puts something else in the class's place")
        self.code = stripped(self.target.code)
        self._nodes = {each.name: each for each in parse(self.code).body if isinstance(each, ast.ClassDef)}
        self.members = interface(self.cls, is_own_class)
        self.calls = [call for session in evidence.sessions for call in session]
        self.seen_values: dict[str, list[Any]] = defaultdict(list)
        """By parameter's name, since what one method stores another looks up."""
        self.latitudes: dict[str, dict[str, Latitude]] = {}
        self.start = self._start()
        instances = self._instances()
        if not instances and any(isinstance(each, staticmethod | classmethod) for _, each in self.members.values()):
            self.start = None
        self.bindings = dict(self._bindings(instances))
        if not self.start and not self.bindings:
            if evidence.obstacle:
                raise Unfit(Cause.UNCARRIABLE, f"its examples pass {evidence.obstacle}")
            raise Unfit(Cause.NO_CALLS, "no doctest or test makes an instance, and its annotations say too little")
        start = self.start or _NO_ARGUMENTS
        by_name = tuple((name, each.positional, each.keywords) for name, each in self.bindings.items())
        self.general = Convention("python", (), None, start.keywords, self.target.entry, start.positional, by_name)
        reference.call_as(self.general)

    def _clues(self, method: str, caution: Caution = Caution.WIDE) -> Clues:
        target, owner = self.target, self.members.get(method := method.lstrip("="), (self.cls,))[0].__name__
        nodes = [node for node in getattr(self._nodes.get(owner), "body", ()) if getattr(node, "name", "") == method]
        node = nodes[-1] if nodes and isinstance(nodes[-1], ast.FunctionDef) else None
        # What one method's text says of its arguments is not true of another's.
        overview, *entries = re.split(
            rf"\n\n(?=(?:{'|'.join(map(re.escape, target.annotations))}): )", target.description
        )
        text = "\n\n".join([overview, *(each for each in entries if each.startswith(f"{method}: "))])
        return Clues(target.name, text, self.code, node, False, caution, target.is_library)

    def _start(self) -> Binding | None:
        if inspect.isabstract(self.cls):
            return None
        own = [call for call in self.calls if call.method == START]
        if issubclass(self.cls, Enum):
            own = [Call(START, [snapshot(each)], {}, []) for each in self.cls]
            return Binder(lambda member: None, self._clues(START), self.reference).bind(own, {}) if own else None
        try:
            binder = Binder(self.cls, self._clues(START), self.reference)
        except ValueError:  # a constructor written in C has no signature
            binder = Binder(lambda *args: None, self._clues(START), self.reference)
            own = own or [Call(START, [], {}, [])]
        binding = binder.bind(own, self.target.annotations.get(START, {}))
        return binding if binding.rows else None

    def _instances(self) -> list[Any]:
        made = []
        for row in self.start.rows[:_MOST_ROWS] if self.start else ():
            keywords = dict(zip(self.start.keywords, row.args[self.start.positional :])) if self.start else {}
            try:
                values = PYTHON_VALUES.decode(snapshot(row.args), self.reference.namespace)
                made.append(
                    self.reference.patiently(partial(self.cls, *values[: len(values) - len(keywords)], **keywords))
                )
            except LOAD_ERRORS:
                continue
        return made

    def _bindings(self, instances: Sequence[Any]) -> Iterator[tuple[str, Binding]]:
        """Those of the members that tests use come first, so that the others can borrow their arguments."""
        others = self._carried(instances)[:_MOST_STARTS]
        for name in dict.fromkeys([*(call.method.lstrip(".") for call in self.calls), *self.members]):
            member = self.members.get(name, (None, None))[1]
            own = [call for call in self.calls if call.method.lstrip(".") == name]
            is_wanted = own or self.target.is_library or probing.documented(name, self.target.description)
            is_static = isinstance(member, staticmethod | classmethod)
            if name == START or not member or not is_wanted or not (self.start or is_static):
                continue
            if isinstance(member, property | functools.cached_property):
                yield f".{name}", _NO_ARGUMENTS
            elif binding := self._method(name, member, own, others):
                yield name, binding
        if instances and self.target.is_library:
            yield from ((name, _NO_ARGUMENTS) for name in _INHERITED if hasattr(self.cls, name))
        for name in sorted(
            {name for each in instances for name in (*attributes_of(each), *getattr(each, "_fields", ()))}
        ):
            if not name.startswith("_") and (name in self.evidence.names or f"`{name}`" in self.target.description):
                yield f".{name}", _NO_ARGUMENTS

    def _carried(self, instances: Sequence[Any]) -> list[Any]:
        try:
            is_known = all(name in self.reference.namespace for name in classes_in(snapshot(list(instances))))
        except ValueError:
            return []
        return distinct(instances) if is_known else []

    def _method(self, name: str, member: Any, own: Sequence[Call], others: list[Any]) -> Binding | None:
        function = getattr(member, "__func__", member)
        try:
            binder = Binder(function, self._clues(name), self.reference, skip=int(not isinstance(member, staticmethod)))
        except ValueError:
            return None
        is_described = name.startswith("__") or probing.documented(name, self.target.description)
        if not own and not is_described and binder.required and f"self.{name}(" in self.target.code:
            return None  # a helper, whatever its name says
        annotations = self.target.annotations.get(name, {})
        takes_its_like = name in BINARY_OPERATORS and not {"int", "float", "str"}.intersection(annotations.values())
        operands = dict.fromkeys(binder.required, others) if takes_its_like else {}
        binding = binder.bind(own, annotations, {**self.seen_values, **operands})
        for row in binding.rows if own and not operands else ():
            for parameter, value in zip(binding.parameters, row.values):
                if not parameter.is_variadic and not (row.call and row.call.has_raised):
                    self.seen_values[parameter.name].append(value)
        return binding if binding.rows else None

    def _tried(self, session: Session) -> Trial:
        return self.reference.tried(PYTHON_VALUES.encode(list(session)))

    def model(self) -> Model:
        reference, starts = self.reference, self._starts()
        candidates = dict(self.bindings)
        reasons = {name: self._drop_unless_fair(name, starts) for name in candidates}
        for name, reason in reasons.items():
            if (
                reason
                and reason.skip.cause is Cause.UNCARRIABLE
                and self._gives_instance(name, candidates[name], starts[0])
            ):
                self.bindings[f"={name}"] = replace(
                    candidates[name], rows=[row._replace(call=None) for row in candidates[name].rows], outside=()
                )
        impure = {name: each for name, each in reasons.items() if each and each.skip.cause is Cause.IMPURE}
        if 3 * len(impure) > len(reasons) or any(name.startswith("__") for name in impure):
            raise next(iter(impure.values()))  # what is left is not what the class is for
        if not self.bindings:
            fallback = Unfit(Cause.NO_CALLS, "no doctest, test or annotation shows how to call any of its methods")
            raise next(filter(None, reasons.values()), fallback)
        self._require_most_methods()
        wider = self._widen(starts) if self.target.is_library else []

        @cache
        def domains(caution: Caution) -> dict[str, Domain]:
            return {name: self._domain(name, binding, caution) for name, binding in self._with_start.items()}

        def source(caution: Caution, **options: Any) -> str:
            methods = {name: domain for name, domain in domains(caution).items() if name != START}
            return class_inputs(domains(caution).get(START), methods, **options)

        probe = probing.probe(partial(source, is_tidy=False), reference)
        tested = list(filter(self._is_fair, map(self._tried, self._recorded(starts))))
        recorded = [*tested, *filter(self._is_fair, wider)]
        drawn = [each for each in probe.trials if self._is_fair(each) and isinstance(each.result, list)]
        if not (usable := [*(each for each in recorded if isinstance(each.result, list)), *drawn]):
            raise probing.no_result(probe.trials)
        reference.require_self_contained([*usable, *probe.trials])
        if all(result is None for trial in usable for result in trial.result):
            raise Unfit(Cause.TRIVIAL, "no method that could be called returns anything")
        convention = probing.simplest_convention(self.general, [*usable, *recorded])
        shown = [each for each in (*tested, *drawn) if isinstance(each.result, list) and not each.errors]
        shown = [each for each in shown if probing.is_valid(probe.names, each, reference) and any(each.result)]
        examples = probing.telling_examples(reference.beyond_doubt(shown[:_MOST_ROWS]), 2)
        kept = probing.to_record([each for each in recorded if each not in examples])
        calls = [PYTHON_VALUES.decode(each.args, reference.namespace) for each in kept]
        inputs = source(probe.caution, recorded=calls, preserved=self._preserved(probe.caution))
        sentences = {name: each.sentences for name, each in domains(probe.caution).items() if each.sentences}
        return Model(
            inputs=inputs,
            domain=[f"for `{name.lstrip('=')}`, {' and '.join(each)}" for name, each in sentences.items()],
            convention=replace(convention, method_keywords=()),
            raises=sorted({error.name for trial in usable for error in trial.errors if not error.is_deliberate}),
            examples=[probing.example(each, convention) for each in examples],
            notes=[self._methods_note(), *([] if self.target.is_library else self._refusals(usable))],
            classes=probing.homes(inputs, reference),
            unreached=reference.unreached(),
            obstacle=self.evidence.obstacle,
        )

    @property
    def _with_start(self) -> dict[str, Binding]:
        return ({START: self.start} if self.start else {}) | self.bindings

    def _preserved(self, caution: Caution) -> tuple[Domain | None, dict[str, Domain]] | None:
        if not self.target.is_library:
            return None
        bindings = self._with_start.items()
        domains = {
            name: self._domain(name, each, caution, self.latitudes.get(name)).with_optional(each.sentinels)
            for name, each in bindings
        }
        return domains.pop(START, None), domains

    def _require_most_methods(self) -> None:
        """Or else a repair could spoil what the class is for, and no check would see it."""
        own = (name for name, (_, each) in self.members.items() if getattr(each, "__name__", name) == name)
        named = [name for name in own if not name.startswith("_") and f"self.{name}(" not in self.code]
        lost = [name for name in named if self.bindings.keys().isdisjoint([name, f".{name}", f"={name}"])]
        if self.target.is_library and lost and 3 * len(lost) >= 2 * len(named):
            raise Unfit(Cause.NO_CALLS, f"no check can call most of its methods, such as `{lost[0]}`")

    def _starts(self) -> list[Session]:
        """A few instances to try a method on: new ones, and some that a test has used."""
        if not self.start:
            return [(None, [])]
        seen = [(row, self._tried((row.args, []))) for row in self.start.rows]
        made = [(row, trial) for row, trial in seen if trial.has_returned]
        if not made or any(trial.reads for _, trial in seen):
            raise probing.no_result([trial for _, trial in seen])
        new: list[Session] = [(row.args, []) for row, _ in covering(made)[:_MOST_STARTS]]
        lived = sorted(self._recorded(new), key=lambda session: -min(len(session[1]), MOST_CALLS // 2))[:_MOST_STARTS]
        used = [(start, calls[: MOST_CALLS // 2]) for start, calls in lived]
        return [*[each for each in used if self._tried(each).has_returned][:2], *new]

    def _drop_unless_fair(self, name: str, starts: Sequence[Session]) -> Unfit | None:
        """A member stays if a call of it gives a result, and none reads the outside or shows the class's insides."""
        binding = self.bindings[name]
        rows = binding.rows[:_MOST_ROWS]
        pairs = [(starts[at % len(starts)], rows[at % len(rows)]) for at in range(max(len(rows), len(starts)))]
        trials = [self._tried((start, [*calls, [name, *row.args]])) for (start, calls), row in pairs]
        results = [each.result[-1] for each in trials if isinstance(each.result, list)]
        is_private = any(each.startswith("_") for each in classes_in([self._outermost(each) for each in results]))
        is_tested = any(row.call and not row.call.has_raised for row in rows)
        does_work = any(each.has_returned or (is_tested and self._is_fair(each)) for each in trials)
        if does_work and not is_private and all(each.is_carriable and not each.reads for each in trials):
            return None
        del self.bindings[name]
        if is_private:
            return Unfit(Cause.UNCARRIABLE, "its methods return its private parts")
        return probing.no_result(trials)

    def _gives_instance(self, name: str, binding: Binding, start: Session) -> bool:
        """Then `=name` goes on with that instance, which no check could hold. Only its own class has its members."""
        looks = [each for each in self._looks() if not each[0].startswith("__")]
        before, after = (
            self._tried((start[0], [*start[1], *calls, *looks]))
            for calls in ([], [[f"={name}", *binding.rows[0].args]])
        )
        return (
            bool(looks)
            and after.is_carriable
            and not after.reads
            and len(after.errors) <= len(before.errors) < len(looks)
        )

    def _looks(self) -> list[list[Any]]:
        """The calls that take no arguments."""
        names = (name for name, binding in self.bindings.items() if not any(row.args for row in binding.rows))
        return [[name] for name in names if not name.startswith("=")][:MOST_CALLS]

    @staticmethod
    def _outermost(wire: Any) -> Any:
        """A public class's instance may hold private ones."""
        if isinstance(wire, dict) and classes_in(list(wire)):
            return list(wire)
        items = wire.values() if isinstance(wire, dict) else wire if isinstance(wire, list) else ()
        return list(map(_Study._outermost, items))

    def _widen(self, starts: Sequence[Session]) -> list[Trial]:
        """Each binding gains the new rows. An instance is looked at through its members that take no arguments."""
        looks = self._looks()
        found: list[Trial] = []

        def attempt(name: str, row: Row) -> Trial:
            start, calls = starts[0]
            return self._tried((row.args, looks) if name == START else (start, [*calls, [name, *row.args]]))

        for name, binding in self._with_start.items():
            if binding.parameters:
                seen = [(row, attempt(name, row)) for row in binding.rows[:_MOST_ROWS]]
                clues = with_presumptions(self._clues(name), binding, seen)
                wider = widened(binding, seen, clues, partial(attempt, name), _WIDENING_TRIES)
                self.latitudes[name] = latitudes(binding, seen, clues, partial(attempt, name))
                binding.rows.extend(row for row, trial in wider if trial.has_returned)
                found += [trial for _, trial in wider]
        return found

    def _domain(self, name: str, binding: Binding, caution: Caution, free: dict[str, Latitude] | None = None) -> Domain:
        rows = [row for row in binding.rows if not (row.call and row.call.has_raised)] or binding.rows[:1]
        elsewhere = {} if name == START or name in BINARY_OPERATORS else self.seen_values
        return infer_domain(
            binding.parameters, [row.values for row in rows], self._clues(name, caution), elsewhere, free
        )

    def _recorded(self, starts: Sequence[Session]) -> Iterator[Session]:
        """Each session, without the calls that are not covered. A static method is called on any instance."""
        bindings = [*self.bindings.values(), *filter(None, [self.start])]
        rows = {id(row.call): row for binding in bindings for row in (*binding.rows, *binding.outside)}
        looks = [[name] for name in self.bindings if name.startswith(".") and name[1:] not in self.members]
        for session in self.evidence.sessions:
            first, has_start = session[0], session[0].method == START
            calls = [
                [call.method, *(rows[id(call)].args if id(call) in rows else ())]
                for call in session[has_start:]
                if id(call) in rows or (call.method in self.bindings and not call.args and not call.keywords)
            ]
            if not has_start and calls:
                yield starts[-1][0], calls
            elif id(first) in rows and (calls or looks or first.has_raised):
                yield rows[id(first)].args, calls + looks or [[next(iter(self.bindings))]]

    def _is_fair(self, trial: Trial) -> bool:
        """A container refuses a missing key through Python's own exception."""
        expected = {call.result[0].removeprefix("raised ") for call in self.calls if call.has_raised}
        lookups = expected & {"KeyError", "IndexError"}
        is_meant = all(
            each.is_deliberate or each.name in lookups or probing.documented(each.name, self.target.description)
            for each in trial.errors
        )
        return is_meant and trial.is_carriable and not trial.is_costly and not trial.reads

    def _methods_note(self) -> str:
        names = ", ".join(f"`{name.lstrip('.=')}`" for name in self.bindings)
        return f"A check makes one instance, and then uses {names}." if self.start else f"A check calls {names}."

    def _refusals(self, trials: Sequence[Trial]) -> list[str]:
        """A method can't be kept from calls that only its state makes wrong, so the contract must mention them."""
        pairs = (pair for each in trials for pair in zip(each.args[1], each.result))
        raising = {(call[0], result) for call, result in pairs if str(result).startswith("raised ")}
        return [
            f"`{method}` raises {name} for a call that it cannot serve."
            for method, result in sorted(raising)
            if not probing.documented(name := result.removeprefix("raised "), self.target.description)
        ]
