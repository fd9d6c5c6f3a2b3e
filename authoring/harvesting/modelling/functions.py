"""Model a function from its recorded calls."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from authoring.execution.perturbing import WithSetsReversed
from authoring.harvesting.modelling import probing
from authoring.harvesting.modelling.binding import Binder, Binding, Row
from authoring.harvesting.modelling.examples import ignore_order, show_arguments
from authoring.harvesting.modelling.model import Model
from authoring.harvesting.modelling.recording import PYTHON_VALUES
from authoring.harvesting.modelling.ties import with_other_ties
from authoring.harvesting.modelling.trials import Namespace, Trial, loaded, tried
from authoring.harvesting.targets import Call, Cause, Target, Unfit
from authoring.inference.clues import Caution, Clues
from authoring.inference.domain import Domain, infer_domain, usable_guards
from authoring.inference.rendering import function_inputs
from authoring.source.renaming import renamed
from authoring.source.text import parse
from authoring.values import leaves, to_json
from authoring.values.convention import Convention

_EXAMPLES, _MOST_REFUSED, _RECORDED_BYTES = 2, 8, 2500
_IN_PLACE = r"(?<!not )(in[- ]place|\bmutates|modifies the|updates the)"
_UNTOUCHED = (
    r"(not|n't|never|without) (modif|chang|mutat|alter)\w* (the|its|any) (given|input|original|argument|list|array)"
    r"|(input|original|argument)[\w ]* (un|not )(changed|modified|touched|mutated)"
)
_ANY_ORDER = r"any order|(arbitrary|no particular|unspecified) order|order (does not|doesn't) matter"
_SIGN_STATED = r"(given|takes?|accepts?|(list|array) of) (an? |two |three )?(positive|non-? ?negative) (int|number)"


def model_function(target: Target, calls: Sequence[Call], obstacle: str) -> Model:
    """`obstacle` is what kept other calls from being recorded."""
    return _Study(target, calls, obstacle).model()


class _Study:
    def __init__(self, target: Target, calls: Sequence[Call], obstacle: str) -> None:
        self.target, self.namespace = target, loaded(target)
        nodes = [
            each for each in parse(target.code).body if isinstance(each, ast.FunctionDef) and each.name == "reference"
        ]
        self.clues = Clues(target.name, target.description, target.code, nodes[-1] if nodes else None)
        binder = Binder(self.namespace["reference"], self.clues, self.namespace)
        self.binding: Binding = binder.bind(calls, target.annotations[""])
        if not self.binding.rows or not self.binding.parameters:
            detail = "no doctest or test calls it with arguments, and its annotations don't say enough"
            raise (
                Unfit(Cause.UNCARRIABLE, f"its examples pass {obstacle}") if obstacle else Unfit(Cause.NO_CALLS, detail)
            )
        self.general = Convention("python", ("arguments",), None, self.binding.keywords, None, self.binding.positional)
        self.attempt = partial(tried, self.namespace["reference"], namespace=self.namespace, convention=self.general)

    def model(self) -> Model:
        seen = self._replayed()
        returned = [(row, trial) for row, trial in seen if not trial.errors and not trial.is_costly]
        # Examples that are too costly still show the types, and smaller inputs may do.
        rows = [row for row, _ in returned] or [row for row, trial in seen if trial.is_costly]
        if not rows:
            raise probing.no_result([trial for _, trial in seen])
        rows = self._within_the_text(rows)
        is_predicate = len(self.binding.parameters) == 1 and all(type(trial.result) is bool for _, trial in returned)
        clues = replace(self.clues, is_predicate=is_predicate)

        @cache
        def domain(caution: Caution) -> Domain:
            return infer_domain(self.binding.parameters, [row.values for row in rows], replace(clues, caution=caution))

        render = partial(function_inputs, fewest=self.binding.fewest)
        probe = probing.probe(lambda caution: render(domain(caution)), self.attempt, self.namespace)
        exec(render(domain(probe.caution)), self.namespace)
        recorded = [trial for row, trial in returned if row.call and self.namespace["valid"](*self._values(trial))]
        if not (usable := [*recorded, *probe.usable]):
            raise probing.no_result([*probe.trials, *(trial for _, trial in seen)])
        edges = list(map(self.attempt, self._edges(usable[0])))
        refused = self._refused([*(trial for _, trial in seen), *edges])
        convention = probing.simplest_convention(
            self.general, [*usable, *refused], observes_arguments=self._observes(usable)
        )
        examples = [*probing.telling_examples(recorded or usable, _EXAMPLES), *refused[:1]]
        inputs = render(
            domain(probe.caution),
            recorded=self._within_size([each for each in recorded if each not in examples]),
            refused=[self._values(each) for each in refused],
            asks_reference=self._raises_undocumented(),
        )
        raised = {name for each in (*probe.trials, *refused) for name, _ in each.errors}
        final = partial(tried, self.namespace["reference"], namespace=self.namespace, convention=convention)
        return Model(
            inputs=inputs,
            domain=list(domain(probe.caution).sentences),
            convention=convention,
            raises=sorted(filter(self._documents, raised)),
            examples=[(each.args, final(each.args).result) for each in examples],
            notes=["Checks also include inputs that it must refuse."] * bool(refused),
            ignores_order=self._ignores_order(usable),
            other_ties=self._other_ties(recorded),
        )

    def _values(self, trial: Trial) -> list[Any]:
        return list(PYTHON_VALUES.decode(trial.args, self.namespace))

    def _documents(self, exception: str) -> bool:
        return probing.documented(exception, self.target.description)

    def _replayed(self) -> list[tuple[Row, Trial]]:
        """A call that now gives another result relied on more than its arguments' values, and is dropped."""
        rows: dict[str, Row] = {}
        for row in self.binding.rows:
            rows.setdefault(to_json(PYTHON_VALUES.encode(row.args)), row)
        seen = [(row, self.attempt(PYTHON_VALUES.encode(row.args))) for row in rows.values()]
        probing.require_repeatable([trial for _, trial in seen], self.attempt)
        return [
            (row, trial)
            for row, trial in seen
            if trial.is_costly or not row.call or all(_is_same(trial.result, each) for each in row.call.result)
        ]

    def _edges(self, trial: Trial) -> Iterator[list[Any]]:
        """A good call with one argument spoiled in each way that a contract tends to refuse."""
        if not re.search(r"(?i)error|exception", self.target.description):
            return
        limits = [int(each) for each in re.findall(r"(?<![\w.])-?\d+(?![\w.])", " ".join(self.clues.guards))]
        for index, value in enumerate(trial.args):
            if type(value) in (int, float):
                others = [
                    type(value)(n) for n in (*(limit + step for limit in limits for step in (-1, 0, 1)), 0, -1, -7)
                ]
                others += [each + 1 for each in trial.args if type(each) in (int, float)]
            else:
                others = [value[:0], value[:-1]] if isinstance(value, list | str) else []
            yield from ([*trial.args[:index], other, *trial.args[index + 1 :]] for other in others)

    def _refused(self, trials: Sequence[Trial]) -> list[Trial]:
        """Those that raise as the description says. An exception that it merely happens to name is not enough."""
        recorded = [to_json(PYTHON_VALUES.encode(row.args)) for row in self.binding.rows if row.call]
        refused = {
            to_json(trial.args): trial
            for trial in trials
            for name, is_deliberate in trial.errors
            if self._documents(name) and (is_deliberate or to_json(trial.args) in recorded)
        }
        return list(refused.values())[:_MOST_REFUSED]

    def _raises_undocumented(self) -> bool:
        """Whether the code can refuse an input in a way that neither the description nor `valid` knows of."""
        are_repeated = len(usable_guards(self.binding.parameters, self.clues)) == len(self.clues.guards)
        guards = self.clues.guard_statements if are_repeated else []
        guarded = {(each.body[-1] if isinstance(each, ast.If) else each).lineno for each in guards}
        return any(
            not self._documents(re.split(r"\W+", ast.unparse(each).replace("assert", "raise AssertionError"))[1])
            for each in ast.walk(parse(self.target.code))
            if (isinstance(each, ast.Assert) or (isinstance(each, ast.Raise) and each.exc))
            and each.lineno not in guarded
        )

    def _observes(self, trials: Sequence[Trial]) -> bool:
        """Changes to the arguments count where they are the point, or where the text promises none."""
        changes = any(each.after is not None for each in trials)
        gives_nothing = all(each.result is None for each in trials)
        if gives_nothing and not changes:
            if "print(" in self.target.code:
                raise Unfit(Cause.IMPURE, "it only prints")
            raise Unfit(Cause.TRIVIAL, "it always gives None")
        if changes:
            return gives_nothing or show_arguments(self.target) or self.clues.say(_IN_PLACE)
        return self.clues.say(_UNTOUCHED)

    def _within_size(self, trials: Sequence[Trial]) -> list[list[Any]]:
        kept, size = [], 0
        for trial in trials:
            size += len(to_json(trial.args))
            kept += [self._values(trial)] * (size <= _RECORDED_BYTES)
        return kept

    def _ignores_order(self, trials: Sequence[Trial]) -> bool:
        if not all(isinstance(PYTHON_VALUES.decode(each.result, self.namespace), list | tuple) for each in trials):
            return False
        is_tested_so = ignore_order(self.target) and not self.clues.say(r"sorted|order")
        return is_tested_so or self.clues.say(_ANY_ORDER) or self._lists_a_set(trials)

    def _lists_a_set(self, trials: Sequence[Trial]) -> bool:
        """Whether the order of sets decides the order of the result, and nothing else."""
        if not re.search(r"set\b|\{", self.target.code):
            return False
        backwards = ast.unparse(WithSetsReversed().visit(parse(self.target.code)))
        results = self._results_of(backwards, trials, WithSetsReversed.HELPERS)
        pairs = [(to_json(each.result), to_json(other)) for each, other in zip(trials, results)]
        return any(one != other for one, other in pairs) and all(sorted(one) == sorted(other) for one, other in pairs)

    def _results_of(self, code: str, trials: Sequence[Trial], helpers: Namespace) -> list[Any]:
        namespace = loaded(replace(self.target, code=code), helpers)
        return [tried(namespace["reference"], each.args, namespace, self.general).result for each in trials]

    def _other_ties(self, recorded: Sequence[Trial]) -> str:
        """Empty if the tests themselves settle ties."""
        code = with_other_ties(self.clues)
        if not code or not all(map(_is_same, self._results_of(code, recorded, {}), (each.result for each in recorded))):
            return ""
        return code + "solve = reference\n" if "solve" in self.namespace else renamed(code, {"reference": "solve"})

    def _within_the_text(self, rows: list[Row]) -> list[Row]:
        """A stray test of a negative number doesn't outweigh a description that asks for positive ones."""
        is_about_all = len(self.binding.parameters) == 1 or self.clues.say(r"(two|three) (positive|non)")
        if not is_about_all or not self.clues.say(_SIGN_STATED) or self.clues.say(r"(?<!non-)(?<!non )\bnegative"):
            return rows
        kept = [row for row in rows if all(leaf >= 0 for _, leaf in leaves(row.values) if type(leaf) in (int, float))]
        return kept if 2 * len(kept) >= len(rows) else rows


def _is_same(actual: Any, expected: Any) -> bool:
    return Convention("python", tolerance=probing.TOLERANCE).equal(actual, expected)
