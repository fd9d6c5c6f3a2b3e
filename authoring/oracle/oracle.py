"""A mechanism's code, loaded into this worker: its strategies, `valid`, reference and judge."""

import ast
import marshal
import re
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from authoring import limits, runtime
from authoring.errors import AuthoringError, bad_input, failure
from authoring.oracle import instrument, refusals
from authoring.oracle.budget import Budget
from authoring.oracle.doubts import ACCIDENT, PYTHONS_MESSAGE, UNCARRIABLE, Doubts
from authoring.oracle.outcome import Frozen, Outcome, Raised, Stop, freeze, is_other_json, size_of
from authoring.oracle.runner import Loaded, Namespace, Runner
from authoring.oracle.samples import Sample
from authoring.oracle.units import compiled, compiled_unit, units_of
from authoring.sandbox.guest.loading import load_program
from authoring.sandbox.watchdog import Interrupted, Watchdog, limit_growth
from authoring.spec.mechanism import Example, Mechanism, Solution
from authoring.values import calls, to_json

_TRUE = freeze(True)
_MOST_REMEMBERED = 30_000
# A small integer takes five bytes when frozen, and three in JSON.
_LARGEST_FROZEN = 2 * limits.HIDDEN_CHECK_BYTES


class Oracle:
    def __init__(self, mechanism: Mechanism, budget: Budget, watchdog: Watchdog | None = None) -> None:
        """A process has one watchdog, so a second oracle needs that of the first."""
        self.mechanism, self.budget, self.convention = mechanism, budget, mechanism.convention
        self.runner = Runner(mechanism.steps, self.convention, watchdog)
        self.runner.expect(mechanism.model)
        self.codec = self.runner.codec
        self.doubts = Doubts(self.convention)
        self.refused: Counter[str] = Counter()
        """How many inputs could not be used, by the reason."""
        self.examine: Callable[[Sample], None] = lambda sample: None
        self._samples: dict[Frozen, Sample | None] = {}
        self.named_exceptions = _named_exceptions(mechanism)
        self._compares_exactly = self.convention.is_plain and not mechanism.accept

    def load(self) -> None:
        """Import model.py. Call it inside `watchdog.isolated`."""
        mechanism, runner = self.mechanism, self.runner
        model = compiled(ast.parse(mechanism.model), "model.py")
        self.model: Namespace = self.authors("importing it", None, lambda: runner.execute([model]))
        self.as_written = runner.stage(self.model, "reference")
        self._valid = self._precondition() if mechanism.has_valid else None
        self.units = units_of(mechanism.reference)
        self.reference: Loaded = self.authors("loading the reference by itself", None, self._marked_reference)
        self._accept = self.authors("loading `accept` by itself", None, self._judge) if mechanism.accept else None
        limit_growth()

    def _marked_reference(self) -> Loaded:
        marker, trees = instrument.BlockMarker(), [instrument.declare_raises(ast.parse(unit)) for unit in self.units]
        self.block_of_line = [marker.mark(tree) for tree in trees]
        """For each unit, the block that each of its lines is in."""
        self.block_count = marker.count
        self._no_blocks = bytes(instrument.FLAGS_PER_BLOCK * marker.count)
        self._blocks = bytearray(self._no_blocks)
        namespace = self.runner.execute(list(map(compiled, trees)), helpers={instrument.BLOCKS: self._blocks})
        self.blocks_at_import = bytes(self._blocks)
        return self.runner.stage(namespace)

    def _precondition(self) -> Loaded:
        """Gives the arguments' canonical wire form if they are valid, since a mutator may leave a set unsorted."""
        valid, convention = self.model["valid"], self.convention
        by_name = replace(convention, keywords=()) if convention.class_name else convention

        def canonical_if_valid(*args: Any) -> Any:
            values = convention.decode(list(args), self.model)
            wire = convention.encode(values)
            return wire if calls.called(valid, values, by_name) else None

        plain = self.codec.calls_plainly
        return replace(self.as_written, function=(lambda *args: bool(valid(*args))) if plain else canonical_if_valid)

    def _judge(self) -> Loaded:
        namespace = self.runner.execute(map(compiled_unit, units_of(self.mechanism.accept or "")))
        accepted = self.convention.accepted
        return self.runner.program(
            lambda args, actual, expected: accepted(namespace["accept"], args, actual, expected, namespace), namespace
        )

    def stage(self, code: str, title: str) -> Loaded:
        def load() -> Loaded:
            self.runner.expect(code)
            return self.runner.stage(self.runner.execute([compiled_unit(unit) for unit in units_of(code)]))

        program: Loaded = self.authors(f"loading {title} by itself", None, load)
        return program

    def solution(self, solution: Solution) -> Loaded:
        """A file of right/ or wrong/, loaded as `score` loads a candidate."""
        self.runner.expect(solution.code)
        code, namespace = ast.unparse(instrument.count_steps(ast.parse(solution.code))), self.runner.namespace()
        try:
            self.runner.patiently(lambda: load_program(code, self.convention.entry, namespace))
            return self.runner.stage(namespace)
        except (Exception, SystemExit, Interrupted) as error:
            raise bad_input(f"loading it raised {type(error).__name__}: {error}", solution.path) from None

    def authors(self, doing: str, name: str | None, work: Callable[[], Any]) -> Any:
        """Do something that runs the author's code, and give any failure its place in model.py."""
        line = self.mechanism.model_lines[name] if name else None
        try:
            return work()
        except Interrupted as error:
            cause: BaseException = error
            message = f"{doing} crashed, or took more than {limits.IMPORT_SECONDS} seconds"
        except (Exception, SystemExit) as error:
            cause, message = error, f"{doing} raised {type(error).__name__}: {error}"
        lines = [at for frame, at in traceback.walk_tb(cause.__traceback__) if frame.f_code.co_filename == "model.py"]
        raise bad_input(message, self.mechanism.model_path, lines[-1] if lines else line)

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
        """The arguments in their canonical form, or None if `valid` rejects them."""
        if self._valid is None:
            return args
        answer = None if self._valid.is_exhausted else self.runner.run(self._valid, frozen, self.runner.steps)
        self.budget.spend(0, self.runner.steps_used)
        if self.codec.calls_plainly:
            return args if answer == _TRUE else None
        return marshal.loads(answer) if isinstance(answer, Frozen) else None

    def sample(self, args: list[Any]) -> Sample | None:
        """The input as a sample, or None if it cannot be one. Only one that `trusts` passes may become a check."""
        frozen = freeze(args)
        self.budget.spend(1, len(frozen) // 4)
        if frozen not in self._samples:
            if len(self._samples) > _MOST_REMEMBERED:
                self._samples.clear()
            canonical = self.if_valid(args, frozen) if len(frozen) <= _LARGEST_FROZEN else args
            if canonical is None or self._calls_unknown_method(canonical):
                self.refused[refusals.INVALID] += 1
                self._samples[frozen] = None
            else:
                key = frozen if canonical is args else freeze(canonical)
                self._samples[frozen] = self._samples[key] = self._samples.get(key) or self._new_sample(canonical, key)
        return self._samples[frozen]

    @cached_property
    def _methods(self) -> list[str]:
        in_examples = [call[0] for example in _all_examples(self.mechanism) for call in example.args[1]]
        return [*self.model["methods"], *in_examples]

    def _calls_unknown_method(self, args: list[Any]) -> bool:
        """A mutator varies a method's name as it does any text, and `valid` is not expected to check it."""
        return bool(self.convention.class_name) and not all(call and call[0] in self._methods for call in args[1])

    def _new_sample(self, args: list[Any], frozen: Frozen) -> Sample | None:
        if len(frozen) > _LARGEST_FROZEN or self.reference.is_exhausted:
            self.refused[refusals.LARGE if len(frozen) > _LARGEST_FROZEN else refusals.STOPS[Stop.LIMIT]] += 1
            return None
        sample = self._run_reference(args, frozen, self.call)
        if isinstance(sample.outcome, Stop):
            self.refused[refusals.STOPS[sample.outcome]] += 1
        elif len(frozen) + size_of(sample.outcome) > _LARGEST_FROZEN:
            self.refused[refusals.LARGE] += 1
        elif what := self._uncarriable(sample):
            self.refused[f"the reference returns {what}"] += 1
            self.doubts.note(sample, UNCARRIABLE, what)
        else:
            self._note_accident(sample)
            return sample
        return None

    def _run_reference(self, args: list[Any], frozen: Frozen, call: Callable[[Loaded, Frozen], Outcome]) -> Sample:
        self._blocks[:] = self._no_blocks
        self.runner.declared.clear()
        outcome = call(self.reference, frozen)
        return Sample(args, frozen, outcome, self.runner.steps_used, bytes(self._blocks), self.codec)

    def _uncarriable(self, sample: Sample) -> str | None:
        if self.codec.calls_plainly and not self.runner.errors and refusals.is_json(sample.returned):
            return None
        return refusals.uncarriable(sample, self.runner.errors, self.codec)

    def _note_accident(self, sample: Sample) -> None:
        for error in self.runner.errors:
            # A check compares names, so naming a base class cannot make a subclass the required answer.
            is_named = type(error).__name__ in self.named_exceptions
            is_own = any(error is each for each in self.runner.declared)
            is_limit = type(error) is ValueError and "set_int_max_str_digits" in str(error.args[:1])
            if is_limit or not (is_named or is_own):
                self.doubts.add(sample, ACCIDENT, type(error).__name__)
                return
            if "messages" in self.convention.observe and not is_own and not isinstance(error, KeyError):
                self.doubts.note(sample, PYTHONS_MESSAGE, type(error).__name__)

    def trusts(self, sample: Sample) -> bool:
        """Whether the reference's result is one that every right repair must give, as far as we can tell."""
        if not sample.is_examined:
            sample.is_examined = True
            self.examine(sample)
        return sample.doubt is None

    def given(self, args: list[Any], line: int | None) -> Sample:
        sample = self._run_reference(args, freeze(args), self._call_given)
        place, call = (self.mechanism.spec_path, line), self.doubts.shown(sample)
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
                f"`{example.label}` expects {self.doubts.result(example.expected)}, "
                f"but the reference gives {self.doubts.result(sample.expected)}",
                self.mechanism.spec_path,
                example.line,
            ).problems
        ]
        if problems:
            raise AuthoringError(*problems)
        return samples

    def _meets(self, sample: Sample, stated: Any) -> bool:
        if self._accept and self.accepts(sample, sample.expected, stated):
            return True
        return self.convention.meets(sample.expected, stated)

    def accepts(self, sample: Sample, actual: Any, expected: Any) -> bool:
        if self._accept is None or runtime.is_reserved(actual) or runtime.is_reserved(expected):
            return self.convention.equal(actual, expected)
        if self._accept.is_exhausted:
            return False
        answer = self.runner.run(self._accept, freeze([sample.args, actual, expected]), self.runner.steps * 10)
        if isinstance(answer, Raised):
            self.doubts.note_accept_raising(sample, actual, answer.name)
        return answer == _TRUE

    def is_wrong(self, sample: Sample, outcome: Outcome) -> bool:
        if outcome == sample.outcome:
            return False
        if type(outcome) is not Frozen or type(sample.outcome) is not Frozen:
            return True
        if self._compares_exactly:
            return is_other_json(outcome, sample.outcome, sample.returned)
        return not self.accepts(sample, self.codec.result(outcome), sample.expected)


def _all_examples(mechanism: Mechanism) -> list[Example]:
    return [*mechanism.examples, *(each for fault in mechanism.faults for each in fault.examples)]


def _named_exceptions(mechanism: Mechanism) -> set[str]:
    """Those that `raises` names, or that an example or an imported check expects."""
    imported = [check for fault in mechanism.faults for variant in fault.published or () for check in variant]
    expected = to_json([[each.expected for each in _all_examples(mechanism)], [each.expected for each in imported]])
    return {*mechanism.raises, *re.findall(r'"raised (\w+)', expected)}
