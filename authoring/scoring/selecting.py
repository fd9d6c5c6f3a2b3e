"""The cases of a workspace to train or evaluate on."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from authoring.cases.case import Case
from authoring.cases.splits import SPLITS, Splits
from authoring.cases.store import record_paths
from authoring.errors import bad_input
from authoring.files import shown
from authoring.spec.mechanism import VARIANTS
from authoring.spec.workspace import Workspace


def all_records(workspace: Workspace) -> list[Path]:
    if paths := record_paths(workspace):
        return paths
    raise bad_input("holds no cases; run `fm-author emit` first", shown(workspace.generated))


def selected(
    paths: Iterable[Path], split: str | None, variants: int | Sequence[int] | None, splits: Splits
) -> Iterator[tuple[Path, Case]]:
    """Those in one split and with one of some variants' numbers. None stands for any."""
    if split is not None and split not in SPLITS:
        raise bad_input(f"split is {split!r}; it must be one of {', '.join(map(repr, SPLITS))}")
    numbers = [variants] if isinstance(variants, int) else [*(range(1, VARIANTS + 1) if variants is None else variants)]
    if not numbers or any(type(each) is not int or not 1 <= each <= VARIANTS for each in numbers):
        raise bad_input(f"variants is {variants!r}; it must be a number from 1 to {VARIANTS}, or a list of them")
    for path in paths:
        case = Case.read(path)
        if case.variant in numbers and split in (None, splits.of(case.evaluation_group)):
            yield path, case
