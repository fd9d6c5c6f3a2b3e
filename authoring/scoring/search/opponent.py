"""The candidate, as the job sees it: a process that may stop answering, or lie."""

import json
import marshal
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

from authoring import limits
from authoring.mining.search.branch_distance import Boundary, Trace
from authoring.mining.search.probes import Site
from authoring.oracle.outcome import Frozen, Stop
from authoring.sandbox.runs import Limits
from authoring.sandbox.servers import PROBED_HANDLER, Profile
from authoring.sandbox.workers import dialogue
from authoring.source.program import Program
from authoring.values.convention import Convention

_MOST_LOSSES = 16
_ANSWER_BYTES = limits.MB
_SPARE_MEMORY_BYTES = 100 * limits.MB
_GARBLED = (OSError, ValueError, TypeError, LookupError, RecursionError, OverflowError)


class Question(NamedTuple):
    args: Frozen
    steps: int
    is_traced: bool = False


class Answer(NamedTuple):
    result: Any
    stop: Stop | None
    steps: int
    trace: Trace


_NO_ANSWER = Answer(None, Stop.LIMIT, 0, Trace())


class Opponent:
    """Its boundaries are negative, to keep them apart from the reference's."""

    def __init__(self, program: Program, convention: Convention, steps: int, cpu_seconds: float) -> None:
        self._request = {"program": program.to_json(), "convention": convention.to_json(), "steps": steps}
        memory = limits.MEMORY_BYTES if program.requirements else limits.SEARCH_MEMORY_BYTES + _SPARE_MEMORY_BYTES
        self._allowed = Limits(cpu_seconds, memory)
        self._process = ExitStack()
        self.sites: dict[Boundary, Site] = {}
        self.has_probes, self.losses = True, 0
        if not self._start():
            self.drop_probes()

    @property
    def is_lost(self) -> bool:
        return self.losses >= _MOST_LOSSES

    def drop_probes(self) -> None:
        """For a candidate that doesn't load with them, or that they change. Only its results are then seen."""
        self.has_probes = False
        if not self._start():
            self.losses = _MOST_LOSSES

    def close(self) -> None:
        self._process.close()

    def _start(self) -> bool:
        self.close()
        request = self._request | {"has_probes": self.has_probes}
        self._channel = self._process.enter_context(dialogue(Profile(PROBED_HANDLER), request, self._allowed))
        try:
            self.sites = {~int(first): Site(*map(str, site)) for first, *site in self._line()}  # type: ignore[arg-type]
        except _GARBLED:
            return False
        return True

    def _line(self) -> Any:
        return json.loads(self._channel.readline(_ANSWER_BYTES))

    def ask(self, questions: Sequence[Question]) -> list[Answer]:
        """If it ends or garbles a batch, each question is asked again by itself."""
        if self.is_lost:
            return [_NO_ANSWER] * len(questions)
        try:
            batch = marshal.dumps([tuple(each) for each in questions])
            self._channel.write(len(batch).to_bytes(4) + batch)
            self._channel.flush()
            return [self._answer(each.steps) for each in questions]
        except _GARBLED:
            self.losses = self.losses + (len(questions) == 1) if self._start() else _MOST_LOSSES
        return [_NO_ANSWER] if len(questions) == 1 else [self.ask([each])[0] for each in questions]

    def _answer(self, steps: int) -> Answer:
        stop, result, used, features, boundaries, gaps, mismatches, looked_up = self._line()
        trace = Trace(
            int(features, 16),
            {~boundary: gap + 0.0 for boundary, gap in zip(boundaries, gaps) if abs(gap) < 1e18},
            [(str(left), str(right)) for left, right in mismatches],
            [value for value in looked_up if type(value) in (int, str)],
        )
        return Answer(result, Stop[stop] if stop else None, min(abs(int(used)), steps), trace)
