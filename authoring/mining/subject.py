"""A mechanism's code, loaded into this worker: its strategy, `valid`, reference and judge."""

import ast
import json
import marshal
import random
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from authoring import limits, runtime
from authoring.errors import AuthoringError, bad_input, failure
from authoring.mining import drawing, instrument
from authoring.mining.lab import NON_JSON, RUNAWAY, STOPPED, TOO_DEEP, Lab, Program, decode, freeze
from authoring.mining.samples import Sample
from authoring.running.watchdog import Interrupted, limit_growth
from authoring.source.formatting import formatted
from authoring.spec.mechanism import Example, Mechanism
from authoring.values import brief

_TRUE = freeze(True)
_STEPS_PER_TRY = 500
_LARGEST_FROZEN = 3 * limits.CHECK_BYTES
# From an input that only variation made, these mean that `valid` is looser than the reference assumes.
_ACCIDENTS = ("TypeError", "KeyError", "IndexError", "AttributeError", "UnboundLocalError")


class Subject:
    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism = mechanism
        self.lab = Lab(mechanism.steps)
        self.code = formatted(mechanism.reference)
        self.spent = 0.0
        """Work so far, in tries. A slow call counts as several, so that budgets bound time too."""
        self.skipped: Counter[str] = Counter()
        self.accidents: dict[str, list[Any]] = {}
        self._is_imported = any(fault.published for fault in mechanism.faults)
        self._samples: dict[bytes, Sample | None] = {}
        self._unforeseen = {f"!raised {name}".encode() for name in _ACCIDENTS if name not in self.code}

    def load(self) -> None:
        """Import model.py. Call it inside `watchdog.isolated`."""
        mechanism, lab = self.mechanism, self.lab
        random.seed(0)
        tree = ast.parse(mechanism.model)
        instrument.count_steps(tree, branches=False)
        namespace = self.authors("importing it", None, lambda: lab.execute(tree, "model.py", limits.IMPORT_SECONDS))
        self.strategy = namespace.get("inputs")
        if not drawing.is_strategy(self.strategy):
            message = "`inputs` must be a Hypothesis strategy, such as st.tuples(...); call it if it is a function"
            raise bad_input(message, mechanism.model_path, mechanism.model_lines["inputs"])
        self._as_written = Program(namespace["reference"])
        precondition = namespace.get("valid")
        self._valid = Program(lambda *args: bool(precondition(*args))) if precondition else None
        self.reference = self.stage(self.code, "the reference")
        self._accept = None
        if mechanism.accept:
            accept = self.stage(mechanism.accept, "`accept`", "accept").function
            self._accept = Program(lambda *values: bool(accept(*values)))
        limit_growth()

    def stage(self, code: str, title: str, entry: str = "solve") -> Program:
        program: Program = self.authors(f"loading {title} by itself", None, lambda: self.lab.stage(code, entry))
        return program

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

    def in_strategy(self, work: Callable[[], Any]) -> Any:
        return self.authors("drawing from `inputs`", "inputs", lambda: self.lab.patiently(work, limits.IMPORT_SECONDS))

    def from_draw(self, value: Any, choices: drawing.Choices) -> Sample | None:
        args = runtime.outcome(lambda: [value], [])
        if not isinstance(value, tuple | list) or not isinstance(args, list):
            problem = "is not a tuple of arguments; use st.tuples(...)" if isinstance(args, list) else "is not JSON"
            message = f"`inputs` drew {ascii(value)[:200]}, which {problem}"
            raise bad_input(message, self.mechanism.model_path, self.mechanism.model_lines["inputs"])
        sample = self.sample(args[0], is_drawn=True)
        if sample and sample.choices is None:
            sample.choices = choices
        return sample

    def is_valid(self, frozen: bytes) -> bool:
        if self._valid is None:
            return True
        return not self._valid.is_exhausted and self.lab.run(self._valid, frozen, self.lab.steps) == _TRUE

    def sample(self, args: list[Any], *, is_drawn: bool = False) -> Sample | None:
        """The input as a sample, or None if it may not be used."""
        self.spent += 1
        frozen = freeze(args)
        if frozen not in self._samples:
            self._samples[frozen] = self._new_sample(args, frozen, is_drawn)
        return self._samples[frozen]

    def _new_sample(self, args: list[Any], frozen: bytes, is_drawn: bool) -> Sample | None:
        if not self.is_valid(frozen):
            self.skipped["`valid` rejected"] += 1
            return None
        if self.reference.is_exhausted:
            return None
        raw = self.call(self.reference, frozen)
        if raw in (RUNAWAY, TOO_DEEP, STOPPED):
            self.skipped["the reference needed too many steps (see `steps:`), frames or seconds for"] += 1
            return None
        if len(frozen) + len(raw) > _LARGEST_FROZEN:
            self.skipped["a check would pass 2 KB for"] += 1
            return None
        # An imported mechanism's `inputs` is only a guess, so its draws are trusted no more than variation.
        if raw in self._unforeseen and (not is_drawn or self._is_imported):
            self.accidents.setdefault(decode(raw), args)
            return None
        self._unforeseen.discard(raw)
        return self._checked(Sample(args, frozen, raw, self.lab.steps_used))

    def call(self, program: Program, frozen: bytes) -> bytes:
        raw = self.lab.run(program, frozen, self.lab.safe_steps)
        self.spent += self.lab.steps_used / _STEPS_PER_TRY
        return raw

    def _checked(self, sample: Sample) -> Sample:
        if sample.expected == "returned non-JSON":
            value = "" if sample.raw == NON_JSON else f" {ascii(marshal.loads(sample.raw))[:200]},"
            raise self.failure(
                f"for {brief(sample.args)} the reference returns{value or ' a value'} which is not JSON: "
                "use lists for sets, text for keys, and no NaN or infinity"
            )
        return sample

    def failure(self, message: str) -> AuthoringError:
        return failure(message, self.mechanism.model_path, self.mechanism.model_lines["reference"])

    def run_given(self, program: Program, frozen: bytes) -> bytes:
        """Given inputs cannot be left out, so they may use half of each limit rather than a tenth."""
        return self.lab.run(program, frozen, self.lab.steps // 2, limits.RECURSION // 2)

    def given(self, args: list[Any], line: int | None) -> Sample:
        frozen = freeze(args)
        raw = self.run_given(self.reference, frozen)
        if raw in (RUNAWAY, TOO_DEEP, STOPPED) or len(raw) > limits.RESULT_BYTES:
            message = f"for {brief(args)} the reference passes a limit on steps (see `steps:`), depth, time or size"
            raise bad_input(message, self.mechanism.spec_path, line)
        sample = self._checked(Sample(args, frozen, raw, self.lab.steps_used))
        sample.is_given, sample.can_vary, sample.depth = True, False, limits.RECURSION // 2
        return sample

    def examples(self, examples: Sequence[Example]) -> list[Sample]:
        samples = [self.given(example.args, example.line) for example in examples]
        problems = [
            problem
            for example, sample in zip(examples, samples)
            if example.has_expected and not self.accepts(sample.args, sample.expected, example.expected)
            for problem in bad_input(
                f"`{example.label}` expects {brief(example.expected)}, "
                f"but the reference gives {brief(sample.expected)}",
                self.mechanism.spec_path,
                example.line,
            ).problems
        ]
        if problems:
            raise AuthoringError(*problems)
        return samples

    def accepts(self, args: list[Any], actual: Any, expected: Any) -> bool:
        if self._accept is None or runtime.is_reserved(actual) or runtime.is_reserved(expected):
            return runtime.equal(actual, expected)
        frozen = freeze(json.loads(json.dumps([args, actual, expected])))
        return not self._accept.is_exhausted and self.lab.run(self._accept, frozen, self.lab.steps * 10) == _TRUE

    def is_wrong(self, sample: Sample, raw: bytes) -> bool:
        return raw != sample.raw and not self.accepts(sample.args, decode(raw), sample.expected)

    def require_whole_reference(self, samples: Sequence[Sample]) -> None:
        """Lifting reads the text, so it can miss what is named only in a string or set up elsewhere."""
        for sample in samples:
            if sample.raw in (b"!raised NameError", b"!raised KeyError"):
                written = decode(self.lab.run(self._as_written, sample.frozen, self.lab.steps))
                if written != sample.expected:
                    raise self.failure(
                        f"for {brief(sample.args)} the reference gives {brief(written)} in model.py, but "
                        f"{sample.expected} once cut out of it; use each helper by its name, not through a string"
                    )

    def require_own_answer_accepted(self, sample: Sample) -> None:
        if not self.accepts(sample.args, sample.expected, sample.expected):
            message = f"`accept` rejects the reference's own result {brief(sample.expected)} for {brief(sample.args)}"
            raise failure(message, self.mechanism.model_path, self.mechanism.model_lines["accept"])
