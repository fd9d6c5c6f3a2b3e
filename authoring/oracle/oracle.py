"""The oracle: for any input, the result that a mechanism demands, and whether that demand is fair."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from authoring import limits
from authoring.errors import AuthoringError, bad_input, failure
from authoring.oracle import refusals
from authoring.oracle.blocks import MarkedProgram
from authoring.oracle.budget import Budget
from authoring.oracle.doubts import ACCIDENT, PYTHONS_MESSAGE, UNCARRIABLE, Doubts
from authoring.oracle.judge import Judge
from authoring.oracle.model import LoadedModel, blaming
from authoring.oracle.outcome import Frozen, Outcome, Stop, freeze, size_of
from authoring.oracle.runner import LOAD_ERRORS, Loaded, Runner
from authoring.oracle.samples import Sample
from authoring.oracle.shared_copy import SharedCopy
from authoring.sandbox.watchdog import Watchdog, limit_growth
from authoring.spec.mechanism import Example, Mechanism, Solution
from authoring.values import to_json
from authoring.values.convention import Uncarriable

_MOST_REMEMBERED = 30_000
# A small integer takes five bytes when frozen, and three in JSON.
_LARGEST_FROZEN = 2 * limits.HIDDEN_CHECK_BYTES


class Oracle:
    """Makes each input into a `Sample` once. The search, drafting and `check` all get their results here."""

    def __init__(self, mechanism: Mechanism, budget: Budget, watchdog: Watchdog | None = None) -> None:
        self.mechanism, self.budget, self.convention = mechanism, budget, mechanism.convention
        self.runner = Runner(mechanism.steps, self.convention, watchdog, mechanism.program)
        self.codec = self.runner.codec
        self.doubts = Doubts(self.convention)
        self.refused: Counter[str] = Counter()
        """How many inputs could not be used, by the reason."""
        self.examine: Callable[[Sample], None] = lambda sample: None
        self.named_exceptions = _named_exceptions(mechanism)
        self._samples: dict[Frozen, Sample | None] = {}
        self._is_widened = False

    def load(self) -> None:
        """Call it inside `watchdog.isolated`."""
        mechanism, runner = self.mechanism, self.runner
        self.model = LoadedModel(mechanism, runner)
        self.reference = blaming(
            mechanism, "loading the reference by itself", lambda: MarkedProgram(runner, mechanism.reference)
        )
        self.units = self.reference.units
        self.judge = blaming(mechanism, "loading `accept` by itself", lambda: Judge(runner, mechanism.accept))
        self.judge.on_error = self.doubts.note_accept_raising
        self.is_wrong = self.judge.is_wrong
        limit_growth()

    @cached_property
    def shared(self) -> SharedCopy:
        """`shared.load` is for patches that come in thousands. What is saved is run by `stage`."""
        return SharedCopy(self.runner, self.reference)

    def stage(self, code: str, title: str) -> Loaded:
        return blaming(self.mechanism, f"loading {title} by itself", lambda: self.runner.load(code))

    def solution(self, solution: Solution) -> Loaded:
        try:
            return self.runner.load(solution.code, is_candidate=True)
        except LOAD_ERRORS as error:
            raise bad_input(f"loading it raised {type(error).__name__}: {error}", solution.path) from None

    def failure(self, message: str, name: str = "reference") -> AuthoringError:
        return failure(message, self.mechanism.model_path, self.mechanism.model_lines[name])

    def refusals(self) -> str:
        return "; ".join(f"for {count:,}, {reason}" for reason, count in self.refused.most_common())

    def call(self, program: Loaded, args: Frozen) -> Outcome:
        """A call with the limits of a mined input."""
        outcome = self.runner.run(program, args, self.runner.safe_steps)
        self.budget.spend(0, self.runner.steps_used)
        return outcome

    def call_on(self, program: Loaded, sample: Sample) -> Outcome:
        return self._call_given(program, sample.frozen) if sample.is_given else self.call(program, sample.frozen)

    def _call_given(self, program: Loaded, args: Frozen) -> Outcome:
        """Given inputs cannot be left out, so they may come closer to each limit."""
        return self.runner.run(program, args, self.runner.steps // 2, limits.GIVEN_DEPTH)

    def if_valid(self, args: list[Any], frozen: Frozen) -> list[Any] | None:
        canonical = self.model.if_preserved(args, frozen) if self._is_widened else None
        if canonical is None:
            canonical = self.model.if_valid(args, frozen)
        self.budget.spend(0, self.runner.steps_used)
        return canonical

    def widen(self) -> None:
        """From now on, what `must_preserve` accepts is a sample too."""
        self._is_widened = True
        self._samples = {key: sample for key, sample in self._samples.items() if sample}

    def sample(self, args: list[Any], *, is_valid: bool = False) -> Sample | None:
        """The input as a sample, or None if it cannot be one. Only one that `trusts` passes may become a check."""
        frozen = freeze(args)
        self.budget.spend(1, len(frozen) // 4)
        if frozen not in self._samples or is_valid:
            if len(self._samples) > _MOST_REMEMBERED:
                self._samples.clear()
            canonical = self.if_valid(args, frozen) if len(frozen) <= _LARGEST_FROZEN and not is_valid else args
            if canonical is None or (not is_valid and self.model.calls_unknown_method(canonical)):
                self.refused[refusals.INVALID] += 1
                self._samples[frozen] = None
            else:
                key = frozen if canonical is args else freeze(canonical)
                self._samples[frozen] = self._samples[key] = self._samples.get(key) or self._new_sample(canonical, key)
        return self._samples[frozen]

    def _new_sample(self, args: list[Any], frozen: Frozen) -> Sample | None:
        if len(frozen) > _LARGEST_FROZEN or self.reference.program.is_exhausted:
            self.refused[refusals.LARGE if len(frozen) > _LARGEST_FROZEN else refusals.STOPS[Stop.LIMIT]] += 1
            return None
        sample = self._run_reference(args, frozen, self.call)
        if isinstance(sample.outcome, Stop):
            self.refused[refusals.STOPS[sample.outcome]] += 1
        elif len(frozen) + size_of(sample.outcome) > _LARGEST_FROZEN:
            self.refused[refusals.LARGE] += 1
        elif what := self._uncarriable(sample):
            self.refused[f"the reference returns {what}"] += 1
            self.doubts.add(sample, UNCARRIABLE, what)
        else:
            self._note_accident(sample)
            return sample
        return None

    def _run_reference(self, args: list[Any], frozen: Frozen, call: Callable[[Loaded, Frozen], Outcome]) -> Sample:
        outcome = call(self.reference.program, frozen)
        return Sample(args, frozen, outcome, self.runner.steps_used, self.reference.take_flags(), self.codec)

    def _uncarriable(self, sample: Sample) -> str | None:
        """What the reference has just returned, if no check can hold it."""
        errors = [error for error in self.runner.errors if isinstance(error, Uncarriable)]
        try:
            sample.expected = self.codec.wire(sample.outcome)
        except Uncarriable as error:
            errors.append(error)
        return refusals.uncarriable(errors[0]) if errors else None

    def _note_accident(self, sample: Sample) -> None:
        for error in self.runner.errors:
            # A check compares names, so naming a base class cannot make a subclass the required answer.
            is_named = type(error).__name__ in self.named_exceptions
            is_own = self.runner.was_raised_on_purpose(error)
            is_limit = type(error) is ValueError and "set_int_max_str_digits" in str(error.args[:1])
            if is_limit or not (is_named or is_own):
                self.doubts.add(sample, ACCIDENT, type(error).__name__)
                return
            if "messages" in self.convention.observe and not is_own and not isinstance(error, KeyError):
                self.doubts.add(sample, PYTHONS_MESSAGE, type(error).__name__)
                return

    def trusts(self, sample: Sample) -> bool:
        """Whether the reference's result is one that every right repair must give, as far as we can tell."""
        if not sample.is_examined:
            sample.is_examined = True
            self.examine(sample)
        return sample.doubt is None

    def given(self, args: list[Any], line: int | None) -> Sample:
        sample = self._run_reference(args, freeze(args), self._call_given)
        place, call = (self.mechanism.spec_path, line), self.convention.brief_input(sample.args)
        if isinstance(sample.outcome, Stop):
            raise bad_input(f"for {call}, {refusals.STOPS[sample.outcome]}", *place)
        if size_of(sample.outcome) > limits.RESULT_BYTES:
            raise bad_input(
                f"for {call} the reference's result is larger than {limits.RESULT_BYTES // 1024} KB", *place
            )
        if what := self._uncarriable(sample):
            raise failure(f"for {call} the reference returns {what}", *place)
        sample.is_given = True
        self._note_accident(sample)
        return sample

    def examples(self, examples: Sequence[Example]) -> list[Sample]:
        samples = [self.given(example.args, example.line) for example in examples]
        problems = [
            problem
            for example, sample in zip(examples, samples)
            if example.has_expected and not self._meets(sample, example.expected)
            for problem in bad_input(
                f"`{example.label}` expects {self.convention.brief(example.expected)}, "
                f"but the reference gives {self.convention.brief(sample.expected)}",
                self.mechanism.spec_path,
                example.line,
            ).problems
        ]
        if problems:
            raise AuthoringError(*problems)
        return samples

    def _meets(self, sample: Sample, stated: Any) -> bool:
        return self.convention.meets(sample.expected, stated) or self.judge.accepts(
            sample.args, sample.expected, stated
        )


def _named_exceptions(mechanism: Mechanism) -> set[str]:
    """Those that `raises` names, or that an example or an imported check expects."""
    examples = [*mechanism.examples, *(each for fault in mechanism.faults for each in fault.examples)]
    imported = [check for fault in mechanism.faults for variant in fault.published or () for check in variant]
    expected = to_json([[each.expected for each in examples], [each.expected for each in imported]])
    return {*mechanism.raises, *re.findall(r'"raised (\w+)', expected)}
