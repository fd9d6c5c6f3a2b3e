"""fixtures.json: what was mined, and from what. docs/formats.md describes it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from authoring.errors import bad_input
from authoring.files import read_versioned, shown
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
        }

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> "Fixture":
        exposes = CLASSES[CLASSES.index(row["exposes"])]
        differ = exposes in (BROKEN, ATTEMPT) or "differ" in row
        return cls(
            [*row["args"]],
            row["expected"],
            exposes,
            differ,
            "hangs" in row,
            "minimal" in row,
            int(row["kills"], 16),
        )


@dataclass(frozen=True)
class FaultFixtures:
    fingerprint: str
    given: list[Fixture] = field(default_factory=list)
    """The examples, then any imported checks."""
    inputs: list[Fixture] = field(default_factory=list)
    problem: str | None = None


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

    def of(self, fault: Fault) -> FaultFixtures | None:
        """A fault's section, found by what the fault does, so that a new name needs no new search."""
        sections = [self.faults.get(fault.name), *self.faults.values()]
        return next((each for each in sections if each and each.fingerprint == fault.fingerprint), None)

    def staleness(self, mechanism: Mechanism, drafts: bool) -> str | None:
        if self.fingerprint != mechanism.fingerprint:
            return "the reference, its inputs or its examples changed"
        changed = [fault.name for fault in mechanism.active_faults(drafts) if not self.of(fault)]
        return f"new or changed: {', '.join(changed)}" if changed else None

    def text(self) -> str:
        faults = {
            name: {"fingerprint": each.fingerprint, "problem": each.problem}
            if each.problem
            else {
                "fingerprint": each.fingerprint,
                "given": [fixture.to_json() for fixture in each.given],
                "inputs": [fixture.to_json() for fixture in each.inputs],
            }
            for name, each in self.faults.items()
        }
        return json_lines({"format": FORMAT, **vars(self), "faults": faults}, 4) + "\n"


def read_fixtures(path: Path) -> Fixtures | None:
    if not path.exists():
        return None
    data = read_versioned(path, FORMAT)
    try:
        faults = {
            name: FaultFixtures(
                each["fingerprint"],
                [Fixture.from_json(row) for row in each.get("given", ())],
                [Fixture.from_json(row) for row in each.get("inputs", ())],
                each.get("problem"),
            )
            for name, each in data["faults"].items()
        }
        hidden = [{"args": [*row["args"]], "expected": row["expected"]} for row in data["hidden"]]
        mutants, undistinguished = (
            [{key: str(row[key]) for key in ("operator", "before", "after")} for row in data[name]]
            for name in ("mutants", "undistinguished")
        )
        return Fixtures(
            data["fingerprint"],
            int(data["seed"]),
            int(data["budget"]),
            faults,
            hidden,
            mutants,
            undistinguished,
        )
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        message = f"is damaged ({type(error).__name__}: {error}); restore it, or run mine-fixtures --force"
        raise bad_input(message, shown(path)) from None
