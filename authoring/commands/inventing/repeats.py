"""Whether a new mechanism is one that the workspace has, under whatever names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import compress
from threading import Lock
from typing import Any, NamedTuple

from authoring.errors import AuthoringError
from authoring.mining.fixtures.updating import saved_fixtures
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.programs import call_each
from authoring.spec.groups.likeness import Sketches, sketch
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import Workspace
from authoring.values import to_json

_CHECKS_COMPARED = 30
_FEWEST_RESULTS = 2  # any function agrees with another on a result such as 0
_SHARED_WORDING = 0.6


class _Check(NamedTuple):
    args: list[Any]
    expected: Any


class _Known(NamedTuple):
    name: str
    wording: set[tuple[str, ...]]
    checks: list[_Check]
    """The first has the longest result, which another function is the least likely to give by chance."""


class Repeats:
    """Threads may share it."""

    def __init__(self, workspace: Workspace, mechanisms: Iterable[Mechanism]) -> None:
        self._workspace, self._unread = workspace, list(mechanisms)
        self._known: list[_Known] = []
        self._sketches, self._lock = Sketches(), Lock()

    def add(self, mechanism: Mechanism) -> None:
        self._unread.append(mechanism)

    def twin_of(self, new: Mechanism) -> str | None:
        """One with nearly its code or its contract, or whose checks it passes."""
        with self._lock:
            while self._unread:
                mechanism = self._unread.pop(0)
                self._sketches.add(mechanism.name, sketch(mechanism.reference))
                self._known.append(_Known(mechanism.name, _wording(mechanism), self._checks(mechanism)))
            if name := next(self._sketches.near(sketch(new.reference)), None):
                return name
        wording = _wording(new)
        for known in self._known:
            if len(wording & known.wording) > _SHARED_WORDING * len(wording | known.wording):
                return known.name
        arity = len(new.signature.split(","))
        alike = [known for known in self._known if known.checks and len(known.checks[0].args) == arity]
        likely = compress(alike, _passes(new, [known.checks[0] for known in alike]))
        return next((known.name for known in likely if all(_passes(new, known.checks))), None)

    def _checks(self, mechanism: Mechanism) -> list[_Check]:
        checks = [_Check(each.args, each.expected) for each in mechanism.examples if each.has_expected]
        with suppress(AuthoringError):
            if fixtures := saved_fixtures(self._workspace, mechanism):
                step = 1 + len(fixtures.hidden) // _CHECKS_COMPARED
                checks += [_Check(row["args"], row["expected"]) for row in fixtures.hidden[::step]]
        if len({to_json(each.expected) for each in checks}) < _FEWEST_RESULTS:
            return []
        return sorted(checks, key=lambda each: -len(to_json(each.expected)))


def _wording(mechanism: Mechanism) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", mechanism.contract.lower())
    return set(zip(words, words[1:]))


def _passes(new: Mechanism, checks: Sequence[_Check]) -> Iterator[bool]:
    """For each check. Another mechanism's input may end the process, and then the rest get a new one."""
    while checks:
        calls = [to_json(each.args) for each in checks]
        sandbox = chosen_sandbox(True)
        values = call_each(new.reference, calls, steps=new.steps, sandbox=sandbox, convention=new.convention).values
        yield from (new.convention.equal(value, each.expected) for value, each in zip(values, checks))
        if len(values) < len(checks):
            yield False
        checks = checks[len(values) + 1 :]
