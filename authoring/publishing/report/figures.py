"""What a report holds. `--json` prints these as they are. A share is from 0 to 1, and None if it is of nothing."""

from dataclasses import dataclass, field

from authoring.errors import Report

FORMAT = 1


def share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


@dataclass(frozen=True)
class Weakness:
    level: float
    """The share that is too low, or 0 for what may make a verdict wrong or leaves no case."""
    finding: str
    advice: str
    details: list[str] = field(default_factory=list)
    is_minor: bool = False
    """Sound mechanisms have such gaps too."""


@dataclass(frozen=True)
class FaultFigures:
    name: str
    title: str
    cases: list[str]
    """The ids that generated/ has."""
    maker: str
    change: str
    program_lines: int
    repair_lines: int
    mutation_scores: list[float]
    """For each variant, the share of the distinguishable mutants that its visible checks kill."""


@dataclass
class MechanismFigures:
    name: str
    title: str = ""
    harvested_from: str | None = None
    faults: list[FaultFigures] = field(default_factory=list)
    checks: int = 0
    """Distinct inputs, visible and hidden."""
    branches: int | None = None
    branch_share: float | None = None
    mutants: int = 0
    killed_share: float | None = None
    """The share of all mutants that any check kills. Some mutants change nothing, so 1 may be out of reach."""
    weaknesses: list[Weakness] = field(default_factory=list)

    @property
    def cases(self) -> int:
        return sum(len(fault.cases) for fault in self.faults)

    @property
    def needs_mending(self) -> bool:
        return not all(each.is_minor for each in self.weaknesses)


@dataclass(frozen=True)
class Skips:
    cause: str
    advice: str
    origins: dict[str, str]
    """Each with its own reason."""


@dataclass(frozen=True)
class SourceFigures:
    source: str
    harvested: int
    skipped: int | None
    """None where the harvest's log is gone."""
    share: float | None
    cases: int
    skips: list[Skips]


@dataclass(frozen=True)
class KindRate:
    solve_rate: float
    faults: int


@dataclass(frozen=True)
class ModelFigures:
    model: str
    hints: str
    samples: int
    groups: int
    solve_rate: float
    """The mean of the evaluation groups' means, as `evaluate` gives pass@1."""
    interval: tuple[float, float]
    faults: dict[str, float]
    """The solve rate of each MECHANISM/FAULT that has verdicts."""
    by_maker: dict[str, KindRate]
    by_change: dict[str, KindRate]


@dataclass
class WorkspaceReport(Report):
    format: int = FORMAT
    totals: dict[str, int] = field(default_factory=dict)
    sources: list[SourceFigures] = field(default_factory=list)
    makers: dict[str, int] = field(default_factory=dict)
    changes: dict[str, int] = field(default_factory=dict)
    models: list[ModelFigures] = field(default_factory=list)
    mechanisms: list[MechanismFigures] = field(default_factory=list)
    """The weakest first."""
