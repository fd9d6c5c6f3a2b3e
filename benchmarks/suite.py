"""The mechanisms that are measured, their scratch workspaces, and the options that all benchmarks share."""

import argparse
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from authoring.fixtures.format import Fixtures
from authoring.fixtures.reading import read_fixtures
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import FIXTURES_FILE, MODEL_FILE, SPEC_FILE, Workspace
from benchmarks.measuring import fm_author

HERE = Path(__file__).parent
ARCHIVE_CHECKS = {"autotile-mask": 8, "batch-crafting": 8, "stableford-points": 9}
FOLDERS = {
    **{name: HERE.parent / "mechanisms" / name for name in ARCHIVE_CHECKS},
    **{spec.parent.name: spec.parent for spec in sorted(HERE.glob(f"mechanisms/*/{SPEC_FILE}"))},
}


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
        (root / "mechanisms" / name).mkdir(parents=True)
        for file in (SPEC_FILE, MODEL_FILE):
            shutil.copyfile(FOLDERS[name] / file, root / "mechanisms" / name / file)
    return root


def load(root: Path, name: str) -> Mechanism:
    return load_mechanism(Workspace.at(root), name)


def saved(root: Path, name: str) -> Fixtures | None:
    return read_fixtures(root / "mechanisms" / name / FIXTURES_FILE)


def mine(root: Path, name: str, seed: int) -> Fixtures:
    """Mine afresh. A fault that was not separated is a result, which the fixtures record."""
    (root / "mechanisms" / name / FIXTURES_FILE).unlink(missing_ok=True)
    run = fm_author(root, "mine-fixtures", name, "--seed", seed, "--jobs", 1, may_fail=True)
    if not (fixtures := saved(root, name)):
        raise SystemExit(f"{name} could not be mined with seed {seed}:\n{run.stderr}")
    return fixtures
