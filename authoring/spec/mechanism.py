"""A loaded mechanism. It holds all that a worker needs, so workers never read the workspace."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from authoring.errors import Problem

STAGES = ("broken", "attempt", "fixed")
VARIANTS = 5


class Check(NamedTuple):
    label: str
    args: list[Any]
    expected: Any


Table = list[list[Check]]


@dataclass(frozen=True)
class Example:
    label: str
    args: list[Any]
    expected: Any
    has_expected: bool
    line: int


@dataclass(frozen=True)
class Settings:
    creator: str
    license: str
    id_prefix: str
    first_id: int
    group_prefix: str


@dataclass(frozen=True)
class Fault:
    name: str
    title: str
    abstract: str
    root_cause: str
    failed_approach: str
    repair: str
    draft: bool
    family: str
    renamed_from: str | None
    broken: str
    attempt: str
    examples: tuple[Example, ...]
    """The mechanism's examples, then the fault's own."""
    checks: int
    published: Table | None
    fingerprint: str
    line: int


@dataclass(frozen=True)
class Mechanism:
    """`name`, `title`, `category`, `contract`, `group` and `faults` are public, as is a fault's prose."""

    name: str
    title: str
    category: str
    contract: str
    relevance: str
    scope: str | None
    repair_access: str
    group: str
    creator: str
    license: str
    source: str | None
    steps: int
    examples: tuple[Example, ...]
    faults: tuple[Fault, ...]
    model: str
    reference: str
    accept: str | None
    signature: str
    has_valid: bool
    fingerprint: str
    spec_path: str
    model_path: str
    spec_lines: Mapping[tuple[str | int, ...], int]
    model_lines: Mapping[str, int | None]
    warnings: tuple[Problem, ...]

    def active_faults(self, drafts: bool) -> list[Fault]:
        return [fault for fault in self.faults if drafts or not fault.draft]

    def stages(self, fault: Fault) -> dict[str, str]:
        return {"broken": fault.broken, "attempt": fault.attempt, "fixed": self.reference}
