"""Which of a function's exceptions a repair must raise too."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from authoring.generation.harvesting.modelling.binding import Binding
from authoring.generation.harvesting.modelling.probing import documented
from authoring.generation.harvesting.modelling.reference import Reference, Trial
from authoring.generation.harvesting.modelling.widening import Seen
from authoring.generation.inference.clues import Clues
from authoring.generation.inference.domain import usable_guards
from authoring.source.text import parse
from authoring.values import to_json

_MOST_STATED = 8


class Refusals:
    """A task's solver knows of those that the text names. A library's also sees the code, and its tests bind it."""

    def __init__(self, reference: Reference, clues: Clues, binding: Binding, seen: Sequence[Seen], good: Trial) -> None:
        """`good` is a call that returns."""
        self._clues, self._binding = clues, binding
        raising = [(row, trial) for row, trial in seen if _only_raises(trial)]
        self._tested = [trial for row, trial in raising if row.call and row.call.is_direct and row.call.is_checked]
        edges = filter(_only_raises, map(reference.tried, self._edges(good)))
        deliberate = [each for each in (*(trial for _, trial in raising), *edges) if each.errors[0].is_deliberate]
        stated = (each for each in (*self._tested, *deliberate) if self._is_documented(each.errors[0].name))
        self.stated = list({to_json(each.args): each for each in stated}.values())[:_MOST_STATED]
        """Those that raise as the description says. An exception that it merely happens to name is not enough."""
        self.recorded = [*self._tested, *(deliberate if clues.is_library else ())]
        """Those that become hidden checks."""

    def _is_documented(self, name: str) -> bool:
        return documented(name, self._clues.description)

    def _edges(self, trial: Trial) -> Iterator[list[Any]]:
        """A good call with one argument spoiled in each way that a contract tends to refuse."""
        if not re.search(r"(?i)error|exception", self._clues.description):
            return
        limits = [int(each) for each in re.findall(r"(?<![\w.])-?\d+(?![\w.])", " ".join(self._clues.guards))]
        near_limits = [limit + step for limit in limits for step in (-1, 0, 1)]
        for index, value in enumerate(trial.args):
            if type(value) in (int, float):
                others = [type(value)(each) for each in (*near_limits, 0, -1, -7)]
                others += [each + 1 for each in trial.args if type(each) in (int, float)]
            else:
                others = [value[:0], value[:-1]] if isinstance(value, list | str) else []
            yield from ([*trial.args[:index], other, *trial.args[index + 1 :]] for other in others)

    def named(self, drawn: Sequence[Trial]) -> list[str]:
        """For `raises`."""
        raised = {error.name for each in (*drawn, *self.stated) for error in each.errors}
        return sorted({*filter(self._is_documented, raised), *self._only_tests_know})

    def have_own_messages(self, drawn: Sequence[Trial]) -> bool:
        """Python's own messages change between its versions."""
        named = self.named(drawn)
        errors = [error for each in (*drawn, *self.stated, *self.recorded) for error in each.errors]
        return bool(self.recorded) and all(each.is_deliberate or each.name not in named for each in errors)

    @property
    def _only_tests_know(self) -> set[str]:
        """What Python raises on the code's behalf, where a test expects it to."""
        errors = (each.errors[0] for each in self._tested)
        return {each.name for each in errors if not each.is_deliberate and not self._is_documented(each.name)}

    @property
    def notes(self) -> list[str]:
        names = sorted({each.errors[0].name for each in self.recorded} - {each.errors[0].name for each in self.stated})
        if names:
            return [f"Checks also include inputs that it must refuse, some of them with {' or '.join(names)}."]
        return ["Checks also include inputs that it must refuse."] if self.stated else []

    @property
    def must_be_kept_out(self) -> bool:
        """Whether drawn inputs could raise in a way that mining would trust, though no solver can know of it."""
        if self._only_tests_know or self._clues.is_library:
            return bool(self._only_tests_know)
        are_repeated = len(usable_guards(self._binding.parameters, self._clues)) == len(self._clues.guards)
        guards = self._clues.guard_statements if are_repeated else []
        guarded = {(each.body[-1] if isinstance(each, ast.If) else each).lineno for each in guards}
        return any(
            not self._is_documented(re.split(r"\W+", ast.unparse(each).replace("assert", "raise AssertionError"))[1])
            for each in ast.walk(parse(self._clues.code))
            if (isinstance(each, ast.Assert) or (isinstance(each, ast.Raise) and each.exc))
            and each.lineno not in guarded
        )


def _only_raises(trial: Trial) -> bool:
    """What is installed where a case runs is no part of the code's behaviour."""
    is_missing_a_module = any(each.name in ("ImportError", "ModuleNotFoundError") for each in trial.errors)
    return bool(trial.errors) and trial.is_carriable and not (trial.is_costly or trial.reads or is_missing_a_module)
