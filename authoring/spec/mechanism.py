"""A loaded mechanism. It holds all that a worker needs, so workers never read the workspace."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from authoring.errors import Problem
from authoring.source.program import Program
from authoring.spec.projects import Layout
from authoring.values.convention import Convention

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
class Solution:
    """A file of right/ or wrong/, whole. `name` is `right/NAME.py` from any folder, and `path` is for messages."""

    name: str
    path: str
    code: str
    fingerprint: str
    written_by: str = ""


@dataclass(frozen=True)
class Origin:
    name: str
    credit: str | None
    imports_license: str | None = None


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
    """Empty for a draft that has none yet."""
    examples: tuple[Example, ...]
    """The mechanism's examples, then the fault's own."""
    checks: int
    published: Table | None
    fingerprint: str
    line: int
    machine_made: bool = False
    needs_checks: bool = False
    broken_by: str = ""
    attempt_by: str = ""
    prose_by: str = ""
    """The models that wrote those parts."""
    attempt_digest: str = ""
    real_stages: tuple[str, ...] = ()
    """Those that the source really had."""
    repair_commit: str = ""
    repair_date: str = ""
    parts: tuple[str, ...] = ()
    """The faults that this one combines."""
    tried: str = ""
    """The part whose own attempt is in this fault's."""
    subsets: tuple[str, ...] = ()
    """At index m, the code with just those parts broken whose bits are set in m."""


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
    program: Program
    """The reference. A fault's `broken` and `attempt` are patches of it."""
    accept: str | None
    signature: str
    has_valid: bool
    fingerprint: str
    spec_path: str
    model_path: str
    spec_lines: Mapping[tuple[str | int, ...], int]
    model_lines: Mapping[str, int | None]
    warnings: tuple[Problem, ...]
    convention: Convention = Convention()
    classes: tuple[str, ...] = ()
    """The classes of model.py that every stage holds, since arguments and results may be their instances."""
    raises: tuple[str, ...] = ()
    right: tuple[Solution, ...] = ()
    wrong: tuple[Solution, ...] = ()
    solutions_fingerprint: str = ""
    origin: Origin | None = None
    written_by: Mapping[str, str] = field(default_factory=dict)
    """The model that wrote the `contract`, the `reference` or the `inputs`."""
    layout: Layout | None = None
    """Where the program's files lie in their project, if it is a package."""
    standard_origin: str = ""
    """The function or class of the standard library that it was made from, such as `statistics.median`."""

    @property
    def reference(self) -> str:
        return self.program.code

    @property
    def requirements(self) -> tuple[str, ...]:
        return self.program.requirements

    @property
    def is_harvested(self) -> bool:
        """Whether the reference is other people's code, which nobody here would edit."""
        return bool(self.origin or self.layout)

    @property
    def is_foreign(self) -> bool:
        """Whether it runs other people's code or a model's, and so only in the sandbox."""
        models = [each.written_by for each in (*self.right, *self.wrong)]
        models += [each.broken_by or each.attempt_by or each.prose_by for each in self.faults]
        return bool(self.is_harvested or self.requirements or self.written_by or any(models))

    def active_faults(self, drafts: bool) -> list[Fault]:
        return [fault for fault in self.faults if drafts or not fault.draft]

    def stages(self, fault: Fault) -> dict[str, str]:
        return {"broken": fault.broken, "attempt": fault.attempt, "fixed": self.reference}

    def programs(self, fault: Fault) -> dict[str, Program]:
        return {stage: self.program.patched(code) for stage, code in self.stages(fault).items()}
