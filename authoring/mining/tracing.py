"""How near an input comes to each boundary in some programs."""

import ast
import datetime
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from numbers import Number
from typing import Any

from authoring.mining import instrument
from authoring.mining.lab import STOPPED, Program
from authoring.mining.samples import Sample
from authoring.mining.subject import Subject

# A probe's code, with a suffix where one probe has two boundaries. Stages that share a line share its boundaries.
Boundary = str
_HALF = " half"
_PARTS = [f" part {index}" for index in range(5)]
_SUFFIXES = ("", _HALF, *_PARTS)
_MOST_EVENTS = 1500
_EXACT = (int, float)


@dataclass
class Trace:
    gaps: dict[Boundary, float] = field(default_factory=dict)
    """The signed distance from each boundary at its nearest approach."""
    features: set[tuple[Any, ...]] = field(default_factory=set)
    rounds: dict[tuple[Any, ...], int] = field(default_factory=dict)
    """How often each branch went each way."""
    wanted_texts: list[tuple[str, str]] = field(default_factory=list)
    """Texts that were compared and differed."""
    looked_up: list[int | str] = field(default_factory=list)
    """Values that were tested with `in`."""


class Tracer:
    def __init__(self, subject: Subject, codes: list[str]) -> None:
        self.subject = subject
        self.sites: list[tuple[str, str, int]] = []
        self._lefts: dict[int, Any] = {}
        self._events: list[tuple[int, Any, Any]] = []
        self.programs: list[Program] = []
        probed = []
        for code in codes:
            first = len(self.sites)
            self.programs.append(self._probed(code))
            probed.append({text for _, text, _ in self.sites[first:]})
        self.disputed = {
            code + suffix for code in set.union(*probed) - set.intersection(*probed) for suffix in _SUFFIXES
        }
        """Boundaries that some of the programs lack."""

    def boundaries_on(self, line: int) -> list[Boundary]:
        return [code + suffix for _, code, at in self.sites if at == line for suffix in _SUFFIXES]

    def _probed(self, code: str) -> Program:
        tree = ast.fix_missing_locations(instrument.Probes(self.sites).visit(ast.parse(code)))
        instrument.count_steps(tree, branches=False)
        instrument.count_comprehension_steps(tree)
        lefts, record = self._lefts, self._events.append

        def left(site: int, value: Any) -> Any:
            lefts[site] = value
            return value

        def right(site: int, value: Any) -> Any:
            record((site, lefts[site], value))
            return value

        def seen(site: int, value: Any) -> Any:
            record((site, not value, None))
            return value

        def key(site: int, function: Any) -> Any:
            def noting(item: Any) -> Any:
                keys.append(function(item) if function else item)
                return keys[-1]

            keys: list[Any] = []
            record((site, keys, None))
            return noting

        probes: dict[str, Any] = {instrument.LEFT: left, instrument.RIGHT: right, instrument.SEEN: seen}
        probes[instrument.KEY] = key
        return self.subject.lab.load(tree, **probes)

    def trace(self, sample: Sample) -> Trace:
        trace, events, lab = Trace(), self._events, self.subject.lab
        counts = trace.rounds
        for program in self.programs:
            events.clear()
            steps = min(lab.safe_steps, 4 * sample.steps + 200)
            if not program.is_exhausted and lab.run(program, sample.frozen, steps) == STOPPED:
                events.clear()  # how far it got depends on the machine
            self.subject.spent += 0.5 + len(events) / 60
            for site, left, right in events[:_MOST_EVENTS]:
                kind, code, _ = self.sites[site]
                if kind == "branch":
                    counts[site, left] = counts.get((site, left), 0) + 1
                elif kind == "divide":
                    _note_division(trace, code, left, right)
                elif kind in ("compare", "member"):
                    _note_comparison(trace, kind, code, left, right)
                else:
                    _note_ranking(trace, kind, code, left)
        trace.features.update((*branch, min(count, 3)) for branch, count in counts.items())
        return trace


def _note(trace: Trace, boundary: Boundary, gap: float) -> None:
    if abs(gap) < abs(trace.gaps.get(boundary, 1e18)):
        trace.gaps[boundary] = gap
    trace.features.add((boundary, gap if gap in (-1, 0, 1) else 2 if gap > 0 else -2))


def _note_division(trace: Trace, code: str, left: Any, right: Any) -> None:
    """A division has two boundaries: the exact multiple, and the half at which rounding turns."""
    if type(left) is int and type(right) is int and right > 1:
        rest, half = left % right, right // 2
        _note(trace, code, rest if rest <= half else rest - right)
        if right > 3:
            _note(trace, code + _HALF, rest - half)
        trace.features.add((code, "quotient", max(-1, min(left // right, 2))))


def _note_ranking(trace: Trace, kind: str, code: str, keys: list[Any]) -> None:
    """A ranking's boundaries are its ties: between neighbours, or for first place."""
    with suppress(TypeError, ArithmeticError):
        ranked = sorted(keys, reverse=kind == "max")[: 2 if kind in ("min", "max") else 12]
        for pair in pairwise(ranked):
            _note_comparison(trace, "compare", code, *pair)


def _note_comparison(trace: Trace, kind: str, code: str, left: Any, right: Any) -> None:
    if type(left) in _EXACT and type(right) in _EXACT:
        if abs(left) < 1e18 and abs(right) < 1e18:
            _note(trace, code, left - right)
        return
    if kind == "compare" and type(left) is type(right) and type(left) in (tuple, list):
        # A later part decides only once the earlier ones tie, so each part is a boundary of its own.
        for suffix, first, second in zip(_PARTS, left, right):
            _note_comparison(trace, kind, code + suffix, first, second)
            if first != second:
                break
        return
    options = [right]
    if kind == "member" and type(left) in (int, str) and len(trace.looked_up) < 20:
        trace.looked_up.append(left)
    if kind == "member" and type(right) in (list, tuple, set, frozenset, dict) and len(right) <= 40:
        options = sorted(right, key=str) if isinstance(right, set | frozenset) else list(right)
    for option in options:
        if type(left) is str and type(option) is str:
            # Each entry of a tuple, which is likely a constant, is a case of its own.
            trace.features.add((code, left == option, option if type(right) is tuple and len(right) < 9 else ""))
            if left != option and len(trace.wanted_texts) < 20:
                trace.wanted_texts.append((left, option))
        elif (gap := _gap(left, option)) is not None:
            _note(trace, code, gap)


def _gap(left: Any, right: Any) -> float | None:
    try:
        if isinstance(left, Number | datetime.date | datetime.timedelta):
            gap: Any = left - right
            if isinstance(gap, datetime.timedelta):
                return gap.days if type(left) is datetime.date else gap.total_seconds()
            return float(gap) if abs(gap) < 1e18 else None
        if type(left) is type(right) and type(left) in (tuple, list) and 0 < len(left) == len(right) < 9:
            return next((_gap(a, b) for a, b in zip(left, right) if a != b), 0)
    except (TypeError, ArithmeticError, RecursionError):
        pass
    return None
