"""Model a function from its recorded calls."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from authoring.generation.harvesting.evidence import Aspect, Evidence, Stance
from authoring.generation.harvesting.modelling import leniency, probing, ties
from authoring.generation.harvesting.modelling.binding import NO_PLACE, Binder, Row
from authoring.generation.harvesting.modelling.latitude import iterables, latitudes, with_presumptions
from authoring.generation.harvesting.modelling.model import Model
from authoring.generation.harvesting.modelling.recording import PYTHON_VALUES
from authoring.generation.harvesting.modelling.reference import ROUGHLY, Reference, Trial
from authoring.generation.harvesting.modelling.refusals import Refusals
from authoring.generation.harvesting.modelling.sentinels import signs_of_misuse, unmentioned_results
from authoring.generation.harvesting.modelling.widening import Seen, widened
from authoring.generation.harvesting.targets import Cause, Unfit
from authoring.generation.inference.clues import Caution, Clues
from authoring.generation.inference.domain import Domain, infer_domain
from authoring.generation.inference.facts import holds
from authoring.generation.inference.mappings import are_graphs
from authoring.generation.inference.rendering import function_inputs
from authoring.oracle.perturbing import WithSetsReversed
from authoring.source.stripping import stripped
from authoring.source.text import parse
from authoring.values import leaves, to_json
from authoring.values.convention import Convention

_EXAMPLES, _WIDENING_TRIES = 2, 1200
_IN_PLACE = r"(?<!not )(in[- ]place|\bmutates|modifies the|updates the)"
_UNTOUCHED = (
    r"(not|n't|never|without) (modif|chang|mutat|alter)\w* (the|its|any) (given|input|original|argument|list|array)"
    r"|(input|original|argument)[\w ]* (un|not )(changed|modified|touched|mutated)"
)
_COPIES = r"\b{0}(\.copy\(\)|\[:\])|copy\({0}\)"
_SIGN_STATED = r"(given|takes?|accepts?|(list|array) of) (an? |two |three )?(positive|non-? ?negative) (int|number)"


def model_function(reference: Reference, evidence: Evidence) -> Model:
    return _Study(reference, evidence).model()


class _Study:
    def __init__(self, reference: Reference, evidence: Evidence) -> None:
        self.reference, self.target, self.leeway = reference, reference.target, evidence.leeway
        target, self.warnings = self.target, list[str]()
        code = stripped(target.code)
        functions = (each for each in parse(code).body[::-1] if isinstance(each, ast.FunctionDef))
        node = next((each for each in functions if each.name == target.entry), None)
        self.clues = Clues(target.name, target.description, code, node, is_library=target.is_library)
        try:
            binder = Binder(reference.function, self.clues, reference)
        except ValueError:
            raise Unfit(Cause.NO_CALLS, "a decorator hides its parameters") from None
        self.binding = binder.bind([call for [call] in evidence.sessions], target.annotations[""])
        self._obstacle = self.binding.obstacle or evidence.obstacle
        if not self.binding.rows or not self.binding.parameters:
            if self._obstacle:
                raise Unfit(Cause.UNCARRIABLE, f"its examples pass {self._obstacle}")
            raise Unfit(
                Cause.NO_CALLS, "no doctest or test calls it with arguments, and its annotations say too little"
            )
        self.general = Convention("python", ("arguments",), None, self.binding.keywords, None, self.binding.positional)
        reference.call_as(self.general)

    def model(self) -> Model:
        reference, seen = self.reference, self._replayed()
        self.clues = with_presumptions(self.clues, self.binding, seen)
        wider = widened(self.binding, seen, self.clues, self._tried, _WIDENING_TRIES) if self.clues.is_library else []
        rows = self._rows(seen, wider)
        is_predicate = all(type(trial.result) is bool for _, trial in seen if trial.has_returned)
        clues = replace(self.clues, is_predicate=is_predicate and len(self.binding.parameters) == 1)

        @cache
        def domain(caution: Caution) -> Domain:
            return infer_domain(self.binding.parameters, [row.values for row in rows], replace(clues, caution=caution))

        render = partial(function_inputs, fewest=self.binding.fewest, precondition=self.target.precondition)
        probe = probing.probe(lambda caution: render(domain(caution), is_tidy=False), reference)
        reference.require_self_contained([*probe.trials, *(trial for _, trial in wider)])
        returned = [(row, trial) for row, trial in (*seen, *wider) if trial.has_returned]
        checked = [trial for row, trial in returned if row.call and row.call.is_checked]
        self._require_tests_allowed(checked)
        returned = [(row, trial) for row, trial in returned if probing.is_valid(probe.names, trial, reference)]
        tested = [trial for row, trial in returned if row.call]
        if not (usable := [*(trial for _, trial in returned), *probe.usable]):
            raise probing.no_result([*probe.trials, *(trial for _, trial in seen)])
        self._require_variety(usable, seen)
        self._require_stand_ins(usable)
        refusals = Refusals(reference, self.clues, self.binding, [*seen, *wider], usable[0])
        observe, results = self._observed(usable), self._results(usable)
        if self.leeway.on(Aspect.MESSAGE) is Stance.DEMANDED and refusals.have_own_messages(probe.trials):
            observe.append("messages")
        accept = leniency.acceptance(self.leeway, self.clues, results, lists_a_set=self._lists_a_set(usable))
        is_answer = accept in (leniency.TRUTH, leniency.ZERO_OR_ONE)
        is_open = "arguments" in observe or is_answer or self.clues.is_library
        unmentioned = [] if is_open else unmentioned_results(self.clues)
        misuse = signs_of_misuse(unmentioned, self._results(tested), self._results(probe.usable))
        usable = [each for each in usable if not any(holds(sign, {"result": self._result(each)}) for sign in misuse)]
        recorded = [*(trial for row, trial in returned if row.call), *(trial for _, trial in wider if not trial.errors)]
        recorded += checked  # even one that strays from the text
        recorded += [
            *refusals.recorded,
            *self._large_tests(seen),
            *filter(None, map(self._repeated, self.binding.outside)),
        ]
        preserved = self._preserved(rows, seen, replace(clues, caution=probe.caution), observe)
        keeps_tuples = leniency.demands_tuples(self.leeway, self.clues) and not accept
        needs_python = keeps_tuples or bool(preserved and preserved.iterables)
        convention = probing.simplest_convention(
            self.general, [*usable, *recorded, *refusals.stated], observe, needs_python=needs_python
        )
        convention = replace(convention, tolerance=leniency.tolerance(self.leeway))
        choices = ties.Choices(reference, self.clues, accept, ordered="order" in observe)
        right = {} if is_answer else choices.other_answers(tested, self._graphs(observe, results))
        settled = choices.settled(usable, right.values())
        settled = reference.beyond_doubt(settled) or (settled if accept else [])
        examples = probing.telling_examples([each for each in tested if each in settled] or settled, _EXAMPLES)
        kept = probing.to_record([each for each in recorded if each not in examples])
        inside = [each for each in kept if probing.is_valid(probe.names, each, reference)]
        inputs = render(
            domain(probe.caution),
            recorded=[self._values(each) for each in kept if each in inside],
            outside=[self._values(each) for each in kept if each not in inside],
            refused=[self._values(each) for each in refusals.stated],
            asks_reference=refusals.must_be_kept_out,
            misuse=misuse,
            preserved=preserved,
        )
        notes = [*self._shown_results(unmentioned, tested), *refusals.notes, self.target.precondition_text]
        return Model(
            inputs=inputs,
            domain=list(domain(probe.caution).sentences),
            convention=convention,
            raises=refusals.named(probe.trials),
            examples=[probing.example(each, convention) for each in (*examples, *refusals.stated[:1])],
            notes=list(filter(None, [*notes, accept and accept.note])),
            accept=accept.source if accept else "",
            right={name: choices.as_solution(code) for name, code in right.items()},
            classes=probing.homes(inputs, reference),
            unreached=reference.unreached(),
            warnings=self.warnings,
            obstacle=self._obstacle,
        )

    def _preserved(
        self, rows: Sequence[Row], seen: Sequence[Seen], clues: Clues, observe: Sequence[str]
    ) -> Domain | None:
        if not clues.is_library:
            return None
        clues = replace(clues, examples=sum(bool(row.call) for row in rows))
        known = self.binding, seen, clues, self._tried
        domain = infer_domain(self.binding.parameters, [row.values for row in rows], clues, None, latitudes(*known))
        domain = domain.with_optional(self.binding.sentinels)
        # How far a repair reads an iterator is its own affair.
        return domain if "arguments" in observe else replace(domain, iterables=iterables(*known))

    def _tried(self, row: Row) -> Trial:
        return self.reference.tried(PYTHON_VALUES.encode(row.args))

    def _values(self, trial: Trial) -> list[Any]:
        return list(PYTHON_VALUES.decode(trial.args, self.reference.namespace))

    def _result(self, trial: Trial) -> Any:
        return PYTHON_VALUES.decode(trial.result, self.reference.namespace)

    def _results(self, trials: Sequence[Trial]) -> list[Any]:
        return list(map(self._result, trials))

    def _replayed(self) -> list[Seen]:
        """A call that now gives another result relied on more than its arguments' values."""
        trials: dict[str, Trial] = {}
        seen: dict[str, Seen] = {}
        differing = []
        for row in self.binding.rows:
            key = to_json(PYTHON_VALUES.encode(row.args))
            trial = trials[key] = trials.get(key) or self._tried(row)
            known = row.call.result if row.call and trial.is_carriable and not trial.is_stopped else []
            if all(ROUGHLY.equal(trial.result, each) for each in known):
                seen.setdefault(key, (row, trial))
            elif row.call and row.call.is_alone and row.call.is_direct:
                call = self.general.show_call(trial.args).replace("solve", self.target.name, 1)[:100]
                results = (self.general.brief(each, 60) for each in (known[0], trial.result))
                differing.append("in a test `{}` gives {}, but by itself {}".format(call, *results))
        self.reference.require_self_contained(list(trials.values()))
        if differing and 4 * len(differing) > sum(bool(row.call) for row, _ in seen.values()):
            raise Unfit(Cause.UNREPEATABLE, differing[0])
        if differing:
            self.warnings.append(f"{len(differing)} of its tests' calls are left out: {differing[0]}")
        return list(seen.values())

    def _require_tests_allowed(self, tested: Sequence[Trial]) -> None:
        """A model's precondition may not shut out the source's own tests."""
        if self.target.precondition and "inputs" in self.target.written_by:
            names = dict(self.reference.namespace)
            exec(
                function_inputs(Domain(self.binding.parameters, {}), fewest=0, precondition=self.target.precondition),
                names,
            )
            if refused := next((each for each in tested if not probing.is_valid(names, each, self.reference)), None):
                raise Unfit(Cause.FAILS_TESTS, f"the precondition rejects {self.general.brief_input(refused.args)}")

    def _rows(self, seen: Sequence[Seen], wider: Sequence[Seen]) -> list[Row]:
        """Those that the inputs are inferred from. Examples that are too costly still show the types."""
        rows = [row for row, trial in seen if trial.has_returned] or [row for row, trial in seen if trial.is_costly]
        if not rows:
            if self._obstacle and not any(row.call and row.call.is_checked for row, _ in seen):
                raise Unfit(Cause.UNCARRIABLE, f"its examples pass {self._obstacle}")
            raise probing.no_result([trial for _, trial in seen])
        return self._within_the_text(rows) + [row for row, trial in wider if trial.has_returned]

    def _within_the_text(self, rows: list[Row]) -> list[Row]:
        """A stray test of a negative number doesn't outweigh a description that asks for positive ones."""
        is_about_all = len(self.binding.parameters) == 1 or self.clues.say(r"(two|three) (positive|non)")
        if not is_about_all or not self.clues.say(_SIGN_STATED) or self.clues.say(r"(?<!non-)(?<!non )\bnegative"):
            return rows
        kept = [row for row in rows if all(leaf >= 0 for _, leaf in leaves(row.values) if type(leaf) in (int, float))]
        return kept if 2 * len(kept) >= len(rows) else rows

    def _repeated(self, row: Row) -> Trial | None:
        trial, known = self._tried(row), row.call.result if row.call else []
        return trial if trial.has_returned and all(ROUGHLY.equal(trial.result, each) for each in known) else None

    def _large_tests(self, seen: Sequence[Seen]) -> list[Trial]:
        """A hidden check may be larger and slower than a drawn one."""
        large = [(row.call, trial) for row, trial in seen if row.call and trial.is_costly and not trial.errors]
        known = (replace(trial, result=call.result[0]) for call, trial in large if call.result and not call.has_raised)
        return list(known)

    def _require_stand_ins(self, usable: Sequence[Trial]) -> None:
        """Where some tests can't be checks, others must do their work, or a program that they reject could pass."""
        if not self._obstacle or self._obstacle == "a mock":
            return
        if self._obstacle == "a function":
            is_unchecked = '"$builtin"' not in to_json([each.args for each in usable])
        else:
            unreached = (line for line in self.reference.unreached() if not line.startswith("raise"))
            is_unchecked = self._obstacle == NO_PLACE or any(unreached)
        if is_unchecked:
            raise Unfit(Cause.UNCARRIABLE, f"its tests pass {self._obstacle}, and no other input checks what those do")

    def _require_variety(self, usable: Sequence[Trial], seen: Sequence[Seen]) -> None:
        """Inputs that all get one answer have missed what the function is for."""
        if all(each.result is None for each in usable) and not all(trial.is_carriable for _, trial in seen):
            raise probing.no_result([trial for _, trial in seen])
        answers = {to_json([each.result, each.after]) for each in usable}
        if not any(row.call for row, _ in seen) and len(answers) == 1 < len(usable) and usable[0].result is not None:
            answer = self.general.brief(usable[0].result, 40)
            raise Unfit(Cause.NO_CALLS, f"it gives {answer} for every input that its annotations suggest")

    def _shown_results(self, unmentioned: Sequence[Any], tested: Sequence[Trial]) -> Iterator[str]:
        """What only its tests tell, the contract must."""
        shortest = sorted(tested, key=lambda each: len(to_json(each.args)))
        for value in unmentioned:
            if trial := next((each for each in shortest if each.result == value), None):
                yield f"`{self.general.show_call(trial.args)}` gives `{value!r}`."

    def _observed(self, trials: Sequence[Trial]) -> list[str]:
        """Changes to the arguments count where they are the point, or where the text promises none."""
        changes = any(each.after is not None for each in trials)
        gives_nothing = all(each.result is None for each in trials)
        if gives_nothing and not changes and "raise " not in self.target.code:
            if "print(" in self.target.code:
                raise Unfit(Cause.IMPURE, "it only prints")
            raise Unfit(Cause.TRIVIAL, "it always gives None")
        is_tested = self.leeway.on(Aspect.CHANGED_ARGUMENTS) is Stance.DEMANDED
        is_meant = gives_nothing or is_tested or self.clues.say(_IN_PLACE)
        is_spared = self.clues.say(_UNTOUCHED) or (self.clues.is_library and self._copies_an_argument())
        observed = ["arguments"] if (is_meant if changes else is_spared) else []
        if leniency.demands_key_order(self.leeway, self.clues, self._results(trials)):
            observed.append("order")
        return observed

    def _copies_an_argument(self) -> bool:
        columns = zip(self.binding.parameters, zip(*(row.values for row in self.binding.rows)))
        mutable = (each.name for each, values in columns if any(isinstance(one, list | dict | set) for one in values))
        return any(re.search(_COPIES.format(name), self.clues.code) for name in mutable)

    def _lists_a_set(self, trials: Sequence[Trial]) -> bool:
        """Whether the order of sets decides the order of the result, and nothing else."""
        if not all(type(each) in (list, tuple) for each in self._results(trials)):
            return False
        if not (backwards := self.reference.version(self.target.code, WithSetsReversed)):
            return False
        pairs = [(each, self.reference.tried(each.args, backwards)) for each in trials]
        is_reordered = any(one.result != other.result for one, other in pairs)
        return is_reordered and all(leniency.ANY_ORDER(self._result(other), self._result(one)) for one, other in pairs)

    def _graphs(self, observe: Sequence[str], results: Sequence[Any]) -> list[int]:
        """The positions of the graphs whose order may show in the result."""
        if "arguments" in observe or all(isinstance(each, int | float) for each in results):
            return []
        columns = list(zip(*(row.args for row in self.binding.rows)))[: self.binding.positional]
        return [at for at, column in enumerate(columns) if are_graphs(column)]
