"""model.py, loaded: the author's strategies, and the precondition that says which inputs there are."""

import ast
import marshal
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from authoring import limits
from authoring.errors import bad_input
from authoring.oracle.outcome import Frozen, freeze
from authoring.oracle.runner import Loaded, Runner
from authoring.oracle.units import compiled
from authoring.sandbox.watchdog import Interrupted
from authoring.spec.mechanism import Mechanism
from authoring.values import calls

Result = TypeVar("Result")

_AS_IT_IS = freeze(True)


def blaming(mechanism: Mechanism, doing: str, work: Callable[[], Result], name: str | None = None) -> Result:
    """Do something that runs the author's code, and give any failure its place in model.py."""
    try:
        return work()
    except Interrupted as error:
        cause: BaseException = error
        message = f"{doing} crashed, or took more than {limits.IMPORT_SECONDS} seconds"
    except (Exception, SystemExit) as error:
        cause, message = error, f"{doing} raised {type(error).__name__}: {error}"
    lines = [at for frame, at in traceback.walk_tb(cause.__traceback__) if frame.f_code.co_filename == "model.py"]
    raise bad_input(message, mechanism.model_path, lines[-1] if lines else mechanism.model_lines.get(name or ""))


class LoadedModel:
    def __init__(self, mechanism: Mechanism, runner: Runner) -> None:
        self.mechanism, self.runner = mechanism, runner
        runner.expect(mechanism.model)
        code = compiled(ast.parse(mechanism.model), "model.py")
        package = None
        if mechanism.program.is_package:  # model.py imports from the one that was loaded last
            package = blaming(mechanism, "importing its package", lambda: runner.load(mechanism.reference)).package
        classes = package.namespace if package else None
        self.names = blaming(mechanism, "importing it", lambda: runner.execute([code], helpers=classes))
        self.as_written = runner.stage(self.names, "reference", package)
        """The reference among all of model.py, which a stage is cut out of."""
        self._valid = self._precondition("valid") if mechanism.has_valid else None
        self._must_preserve = self._precondition("must_preserve") if self.has_must_preserve else None

    @property
    def has_must_preserve(self) -> bool:
        return self.mechanism.has_valid and "must_preserve" in self.names

    def _precondition(self, name: str) -> Loaded:
        valid, convention = self.names[name], self.mechanism.convention
        takes_them_as_drawn = convention.class_name or calls.OTHER_KEYWORDS in convention.keywords
        by_name = replace(convention, keywords=()) if takes_them_as_drawn else convention

        def canonical_if_valid(*args: Any) -> Any:
            values = convention.decode(list(args), self.names)
            wire = convention.encode(values)
            return wire if calls.called(valid, values, by_name) else None

        def true_if_valid(*args: Any) -> bool | None:
            return True if valid(*args) else None

        function = true_if_valid if self.runner.codec.skips_encoding else canonical_if_valid
        return replace(self.as_written, function=function)

    def if_valid(self, args: list[Any], frozen: Frozen) -> list[Any] | None:
        """None if `valid` rejects the arguments. Otherwise their canonical form: a mutator may leave a set unsorted."""
        if self._valid is None:
            self.runner.steps_used = 0
            return args
        return self._if_met(self._valid, args, frozen)

    def if_preserved(self, args: list[Any], frozen: Frozen) -> list[Any] | None:
        """The same, by `must_preserve`."""
        return self._if_met(self._must_preserve, args, frozen) if self._must_preserve else None

    def _if_met(self, precondition: Loaded, args: list[Any], frozen: Frozen) -> list[Any] | None:
        answer = None if precondition.is_exhausted else self.runner.run(precondition, frozen, self.runner.steps)
        if answer == _AS_IT_IS:
            return args
        return marshal.loads(answer) if isinstance(answer, Frozen) else None

    @cached_property
    def _methods(self) -> list[str]:
        examples = [*self.mechanism.examples, *(each for fault in self.mechanism.faults for each in fault.examples)]
        return [*self.names["methods"], *(call[0] for example in examples for call in example.args[1])]

    def calls_unknown_method(self, args: list[Any]) -> bool:
        """A mutator varies a method's name as it does any text, and `valid` is not expected to check it."""
        is_class = bool(self.mechanism.convention.class_name)
        return is_class and not all(call and call[0] in self._methods for call in args[1])
