"""The mechanisms that are measured, their scratch workspaces, and the options that all benchmarks share."""

import argparse
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import FIXTURES_FILE, SPEC_FILE, Workspace

HERE = Path(__file__).parent


def _folders(parent: Path) -> dict[str, Path]:
    return {spec.parent.name: spec.parent for spec in sorted(parent.glob(f"mechanisms/*/{SPEC_FILE}"))}


SET_ASIDE = _folders(HERE / "set_aside")
# Where a name is in both, the benchmarks' own mechanism hides the catalogue's.
FOLDERS = _folders(HERE.parent) | _folders(HERE) | SET_ASIDE
TUNING = ["autotile-mask", "batch-crafting", "stableford-points", *_folders(HERE)]


def options(description: str | None, names: Sequence[str] = ()) -> argparse.ArgumentParser:
    """`names` is the default selection of mechanisms, for a benchmark that has one."""
    parser = argparse.ArgumentParser(description=description)
    if names:
        parser.add_argument("names", nargs="*", type=_known, default=list(names), metavar="NAME", help="mechanisms")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, help="workers (default: one a core)")
    return parser


def _known(name: str) -> str:
    if name not in FOLDERS:
        raise argparse.ArgumentTypeError(f"`{name}` is not one of {', '.join(FOLDERS)}")
    return name


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder for one run. Hypothesis keeps its files there too, rather than in the current folder."""
    with tempfile.TemporaryDirectory(prefix="fm-benchmark-") as folder:
        os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = str(Path(folder, "hypothesis"))
        yield Path(folder)


def workspace(root: Path, names: Sequence[str]) -> Path:
    """A new workspace with these mechanisms and no fixtures."""
    for name in names:
        shutil.copytree(FOLDERS[name], root / "mechanisms" / name, ignore=shutil.ignore_patterns(FIXTURES_FILE))
    return root


def load(root: Path, name: str) -> Mechanism:
    return load_mechanism(Workspace.at(root), name)
