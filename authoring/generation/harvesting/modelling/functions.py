"""Model a function from its recorded calls."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from authoring.generation.harvesting.modelling import probing, ties
from authoring.generation.harvesting.modelling.binding import Binder, Binding, Row
from authoring.generation.harvesting.modelling.examples import ignore_order, show_arguments
from authoring.generation.harvesting.modelling.leniency import TOLERANCE, Acceptance, is_loose_truth, tolerance_of
from authoring.generation.harvesting.modelling.model import Model
from authoring.generation.harvesting.modelling.recording import PYTHON_VALUES
from authoring.generation.harvesting.modelling.sentinels import signs_of_misuse, unmentioned_results
from authoring.generation.harvesting.modelling.trials import Namespace, Trial, loaded, tried
from authoring.generation.harvesting.targets import Call, Cause, Target, Unfit
from authoring.generation.inference.clues import Caution, Clues
from authoring.generation.inference.domain import Domain, infer_domain, usable_guards
from authoring.generation.inference.facts import holds
from authoring.generation.inference.mappings import are_graphs
from authoring.generation.inference.rendering import function_inputs
from authoring.oracle.perturbing import WithSetsReversed
from authoring.source.renaming import renamed
from authoring.source.text import parse
from authoring.values import leaves, to_json
from authoring.values.convention import Convention
from authoring.values.equality import can_pair
from authoring.values.wire import split_tag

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
        self._require_variety(usable, seen)
        edges = list(map(self.attempt, self._edges(usable[0])))
        refused = self._refused([*(trial for _, trial in seen), *edges])
        observes, acceptance = self._observes(usable), self._acceptance(usable)
        unmentioned = [] if observes or acceptance is Acceptance.TRUTH else unmentioned_results(self.clues)
        misuse = signs_of_misuse(unmentioned, self._results(recorded), self._results(probe.usable))
        usable = [each for each in usable if not any(holds(sign, {"result": self._result(each)}) for sign in misuse)]
        convention = probing.simplest_convention(
            self.general, [*usable, *refused], observes_arguments=observes, tolerance=tolerance_of(self.target)
        )
        right = {} if acceptance is Acceptance.TRUTH else self._other_answers(recorded, usable, observes)
        settled = self._settled(usable, right.values(), acceptance)
        recorded = [each for each in recorded if each in settled]
        examples = [*probing.telling_examples(recorded or settled, _EXAMPLES), *refused[:1]]
        inputs = render(
            domain(probe.caution),
            recorded=self._within_size([each for each in recorded if each not in examples]),
            refused=[self._values(each) for each in refused],
            asks_reference=self._raises_undocumented(),
            misuse=misuse,
        )
        raised = {name for each in (*probe.trials, *refused) for name, _ in each.errors}
        final = partial(tried, self.namespace["reference"], namespace=self.namespace, convention=convention)
        return Model(
            inputs=inputs,
            domain=list(domain(probe.caution).sentences),
            convention=convention,
            raises=sorted(filter(self._documents, raised)),
            examples=[(each.args, final(each.args).result) for each in examples],
            notes=[
                *self._shown_results(unmentioned, recorded),
                *["Checks also include inputs that it must refuse."] * bool(refused),
                *(acceptance.value[:1] if acceptance else ()),
            ],
            accept=acceptance.value[1] if acceptance else "",
            right={name: self._as_solution(code) for name, code in right.items()},
        )

    def _values(self, trial: Trial) -> list[Any]:
        return list(PYTHON_VALUES.decode(trial.args, self.namespace))

    def _result(self, trial: Trial) -> Any:
        return PYTHON_VALUES.decode(trial.result, self.namespace)

    def _results(self, trials: Sequence[Trial]) -> list[Any]:
        return list(map(self._result, trials))

    def _require_variety(self, usable: Sequence[Trial], seen: Sequence[tuple[Row, Trial]]) -> None:
        """Inputs that all get one answer have missed what the function is for."""
        if all(each.result is None for each in usable) and not all(trial.is_carriable for _, trial in seen):
            raise probing.no_result([trial for _, trial in seen])
        answers = {to_json([each.result, each.after]) for each in usable}
        if not any(row.call for row, _ in seen) and len(answers) == 1 < len(usable) and usable[0].result is not None:
            answer = self.general.brief(usable[0].result, 40)
            raise Unfit(Cause.NO_CALLS, f"it gives {answer} for every input that its annotations suggest")

    def _shown_results(self, unmentioned: Sequence[Any], recorded: Sequence[Trial]) -> list[str]:
        """What only its tests tell, the contract must."""
        shortest = sorted(recorded, key=lambda each: len(to_json(each.args)))
        found = (next((each for each in shortest if self._result(each) == value), None) for value in unmentioned)
        return [f"`{self.general.show_call(each.args)}` gives `{self._result(each)!r}`." for each in found if each]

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

    def _acceptance(self, trials: Sequence[Trial]) -> Acceptance | None:
        if is_loose_truth(self.target, self.clues, self._results(trials)):
            return Acceptance.TRUTH
        return Acceptance.ANY_ORDER if self._ignores_order(trials) else None

    def _ignores_order(self, trials: Sequence[Trial]) -> bool:
        if not all(isinstance(each, list | tuple) for each in self._results(trials)):
            return False
        is_tested_so = ignore_order(self.target) and not self.clues.say(r"sorted|order")
        return is_tested_so or self.clues.say(_ANY_ORDER) or self._lists_a_set(trials)

    def _lists_a_set(self, trials: Sequence[Trial]) -> bool:
        """Whether the order of sets decides the order of the result, and nothing else."""
        if not re.search(r"set\b|\{", self.target.code):
            return False
        backwards = ast.unparse(WithSetsReversed().visit(parse(self.target.code)))
        results = self._results_of(backwards, trials, WithSetsReversed.HELPERS)
        pairs = [(each.result, other) for each, other in zip(trials, results)]
        return any(one != other for one, other in pairs) and all(_has_same_items(*pair) for pair in pairs)

    def _results_of(self, code: str, trials: Sequence[Trial], helpers: Namespace) -> list[Any]:
        namespace = loaded(replace(self.target, program=self.target.program.patched(code)), helpers)
        return [tried(namespace["reference"], each.args, namespace, self.general).result for each in trials]

    def _agrees(self, code: str, trials: Sequence[Trial]) -> bool:
        return all(map(_is_same, self._results_of(code, trials, {}), (each.result for each in trials)))

    def _other_answers(self, recorded: Sequence[Trial], usable: Sequence[Trial], observes: bool) -> dict[str, str]:
        """Versions that choose otherwise, unless the tests themselves settle the choice."""
        columns = list(zip(*(row.args for row in self.binding.rows)))[: self.binding.positional]
        is_order_free = observes or all(isinstance(each, int | float) for each in self._results(usable))
        graphs = [at for at, column in enumerate(columns) if not is_order_free and are_graphs(column)]
        versions = {
            "other_ties": ties.with_other_ties(self.clues),
            "last_find": ties.with_last_find(self.clues) if recorded else "",
            "graph_in_reverse": ties.with_graphs_reversed(self.clues, graphs),
        }
        unsettled = "graph_in_reverse" if self.clues.say(ties.MANY_IN_A_GRAPH) else ""
        return {
            name: code
            for name, code in versions.items()
            if code and (name == unsettled or self._agrees(code, recorded))
        }

    def _settled(self, trials: list[Trial], others: Iterable[str], acceptance: Acceptance | None) -> list[Trial]:
        """Those that have only one answer."""
        is_same = _has_same_items if acceptance is Acceptance.ANY_ORDER else _is_same
        for code in others:
            results = self._results_of(code, trials, {})
            trials = [each for each, other in zip(trials, results) if is_same(other, each.result)]
        if not trials:
            raise Unfit(Cause.AMBIGUOUS, "each result that was seen hangs on a choice that its description leaves open")
        return trials

    def _as_solution(self, code: str) -> str:
        return code + "solve = reference\n" if "solve" in self.namespace else renamed(code, {"reference": "solve"})

    def _within_the_text(self, rows: list[Row]) -> list[Row]:
        """A stray test of a negative number doesn't outweigh a description that asks for positive ones."""
        is_about_all = len(self.binding.parameters) == 1 or self.clues.say(r"(two|three) (positive|non)")
        if not is_about_all or not self.clues.say(_SIGN_STATED) or self.clues.say(r"(?<!non-)(?<!non )\bnegative"):
            return rows
        kept = [row for row in rows if all(leaf >= 0 for _, leaf in leaves(row.values) if type(leaf) in (int, float))]
        return kept if 2 * len(kept) >= len(rows) else rows


def _has_same_items(actual: Any, expected: Any) -> bool:
    """Whether two results differ at most in the order of their items."""
    one, other = (split_tag(each)[2] for each in (actual, expected))
    return can_pair(one, other, _is_same) if type(one) is type(other) is list else _is_same(actual, expected)


def _is_same(actual: Any, expected: Any) -> bool:
    return Convention("python", tolerance=TOLERANCE).equal(actual, expected)
