"""fixtures.json: what was mined, and from what. docs/formats.md describes it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from authoring.errors import bad_input
from authoring.files import line_in, read_versioned, shown
from authoring.spec.mechanism import Fault, Mechanism
from authoring.values import identity, json_lines, to_json

FORMAT = 1

BOTH, BROKEN, ATTEMPT, CONTROL = CLASSES = ("both", "broken", "attempt", "control")


@dataclass(frozen=True, eq=False)
class Fixture:
    """An input as one fault sees it."""

    args: list[Any]
    expected: Any
    exposes: str
    differ: bool
    """Broken and the attempt give different results."""
    hangs: bool = False
    minimal: bool = False
    kills: int = 0
    traits: int = 0

    @cached_property
    def identity(self) -> str:
        return identity(self.args)

    @cached_property
    def text(self) -> str:
        return to_json(self.args)

    def to_json(self) -> dict[str, Any]:
        flags = {"differ": self.differ and self.exposes == BOTH, "hangs": self.hangs, "minimal": self.minimal}
        return {
            "exposes": self.exposes,
            "args": self.args,
            "expected": self.expected,
            **{name: True for name, is_set in flags.items() if is_set},
            "kills": f"{self.kills:x}",
            "traits": f"{self.traits:x}",
        }

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> "Fixture":
        exposes = _field(row, "exposes", str)
        if exposes not in CLASSES:
            raise ValueError(f"`exposes` must be one of {', '.join(CLASSES)}")
        return cls(
            args=_field(row, "args", list),
            expected=_field(row, "expected", object),
            exposes=exposes,
            differ=exposes in (BROKEN, ATTEMPT) or row.get("differ") is True,
            hangs=row.get("hangs") is True,
            minimal=row.get("minimal") is True,
            kills=_bit_set(row, "kills"),
            traits=_bit_set(row, "traits") if "traits" in row else 0,
        )


@dataclass(frozen=True)
class FaultFixtures:
    fingerprint: str
    given: list[Fixture] = field(default_factory=list)
    """The examples, then any imported checks."""
    inputs: list[Fixture] = field(default_factory=list)
    problem: str | None = None

    def fits(self, fault: Fault) -> bool:
        if self.fingerprint != fault.fingerprint:
            return False
        # An edit or a merge can lose a row and keep the fingerprint.
        given = [fixture.text for fixture in self.given]
        examples = [to_json(example.args) for example in fault.examples]
        imported = {to_json(check.args) for variant in fault.published or () for check in variant}
        return bool(self.problem) or (given[: len(examples)] == examples and imported <= set(given))

    def to_json(self) -> dict[str, Any]:
        if self.problem:
            return {"fingerprint": self.fingerprint, "problem": self.problem}
        return {
            "fingerprint": self.fingerprint,
            "given": [fixture.to_json() for fixture in self.given],
            "inputs": [fixture.to_json() for fixture in self.inputs],
        }


@dataclass(frozen=True)
class Fixtures:
    fingerprint: str
    seed: int
    budget: int
    faults: dict[str, FaultFixtures]
    hidden: list[dict[str, Any]]
    mutants: list[dict[str, str]]
    """The distinguishable mutants, in the order of the bits of `kills`."""
    undistinguished: list[dict[str, str]]

    @property
    def is_complete(self) -> bool:
        return not any(section.problem for section in self.faults.values())

    def of(self, fault: Fault) -> FaultFixtures | None:
        """A fault's section, found by what the fault does, so that a new name needs no new search."""
        sections = [self.faults.get(fault.name), *self.faults.values()]
        return next((each for each in sections if each and each.fits(fault)), None)

    def staleness(self, mechanism: Mechanism, drafts: bool) -> str | None:
        if self.fingerprint != mechanism.fingerprint:
            return "the reference, its inputs or its examples changed"
        changed = [fault.name for fault in mechanism.active_faults(drafts) if not self.of(fault)]
        return f"new or changed: {', '.join(changed)}" if changed else None

    def text(self) -> str:
        faults = {name: section.to_json() for name, section in self.faults.items()}
        return json_lines({"format": FORMAT, **vars(self), "faults": faults}, 4) + "\n"


def read_fixtures(path: Path) -> Fixtures | None:
    if not path.exists():
        return None
    reader = _Reader()
    try:
        return reader.fixtures(read_versioned(path, FORMAT))
    except ValueError as error:
        message = f"is damaged: {error}; restore it, or run mine-fixtures --force"
        raise bad_input(message, shown(path), line_in(path, *reader.place)) from None


def _field(holder: Any, key: str, kind: type) -> Any:
    if not isinstance(holder, dict) or key not in holder or not isinstance(holder[key], kind):
        raise ValueError(f"`{key}` is missing or has the wrong type")
    return holder[key]


def _bit_set(row: Any, key: str) -> int:
    if not re.fullmatch("[0-9a-fA-F]+", digits := _field(row, key, str)):
        raise ValueError(f"`{key}` must be a hexadecimal number")
    return int(digits, 16)


def _hidden_check(row: Any) -> dict[str, Any]:
    return {"args": _field(row, "args", list), "expected": _field(row, "expected", object)}


def _mutant(row: Any) -> dict[str, str]:
    return {key: _field(row, key, str) for key in ("operator", "before", "after")}


class _Reader:
    """Knows the place that it is reading, for the line of an error."""

    def __init__(self) -> None:
        self.place: tuple[str | int, ...] = ()

    def fixtures(self, data: dict[str, Any]) -> Fixtures:
        return Fixtures(
            fingerprint=self._value(data, ("fingerprint",), str),
            seed=self._value(data, ("seed",), int),
            budget=max(1, self._value(data, ("budget",), int)),
            faults={name: self._section(name, each) for name, each in self._value(data, ("faults",), dict).items()},
            hidden=self._rows(data, ("hidden",), _hidden_check),
            mutants=self._rows(data, ("mutants",), _mutant),
            undistinguished=self._rows(data, ("undistinguished",), _mutant),
        )

    def _section(self, name: str, section: Any) -> FaultFixtures:
        fingerprint = self._value(section, ("faults", name, "fingerprint"), str)
        if section.get("problem"):
            return FaultFixtures(fingerprint, problem=self._value(section, ("faults", name, "problem"), str))
        given, inputs = (self._rows(section, ("faults", name, key), Fixture.from_json) for key in ("given", "inputs"))
        return FaultFixtures(fingerprint, given, inputs)

    def _value(self, holder: Any, place: tuple[str, ...], kind: type) -> Any:
        self.place = place
        return _field(holder, place[-1], kind)

    def _rows(self, holder: Any, place: tuple[str, ...], read: Callable[[Any], Any]) -> list[Any]:
        rows = []
        for index, row in enumerate(self._value(holder, place, list)):
            self.place = (*place, index)
            rows.append(read(row))
        return rows
