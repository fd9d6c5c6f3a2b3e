"""What an export is asked for, and the cases that it then has."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from authoring.cases.case import Case
from authoring.cases.editions import Edition
from authoring.cases.splits import Splits
from authoring.errors import bad_input
from authoring.publishing.catalogue import Entry
from authoring.publishing.selection import Choice
from authoring.publishing.solve_rates import Band, Tallies
from authoring.sandbox.tasks import Progress
from authoring.scoring.prompts import Hints
from authoring.spec.workspace import Workspace

Result = TypeVar("Result")


@dataclass(frozen=True)
class Options:
    format_name: str = "jsonl"
    choice: Choice = Choice()
    splits: Splits = Splits()
    split_by: Literal["group", "source"] = "group"
    only_split: str | None = None
    hints: Hints = "failures"
    verdicts: Sequence[Path] = ()
    band: Band | None = None
    excluded: Iterable[tuple[str, str]] | None = None
    """The solution and the statement of each task that no case may overlap."""

    @property
    def edition(self) -> Edition:
        return self.choice.edition

    def __post_init__(self) -> None:
        if self.band and not self.verdicts:
            raise bad_input("--min-solve-rate and --max-solve-rate need --verdicts FILE")


@dataclass(frozen=True)
class Dataset:
    workspace: Workspace
    options: Options
    cases: Mapping[str, Sequence[Entry]]
    """By split. An empty split is left out, because `datasets` refuses an empty file."""
    tallies: Tallies
    solve_rates: Mapping[str, float]
    """Over all models."""
    omissions: Sequence[str]

    @property
    def entries(self) -> list[Entry]:
        return [entry for each in self.cases.values() for entry in each]

    def each(self, split: str, convert: Callable[[Case], Result], progress: Progress) -> Iterator[Result]:
        """What `convert` makes of each case of a split. It sees only what the edition may publish."""
        for entry in self.cases[split]:
            yield convert(entry.case(self.options.edition))
            progress.advance()
