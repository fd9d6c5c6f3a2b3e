"""How fast `fm-author score --search 0` is on a batch, beside running each script with a plain `python`."""

import sys
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

from authoring.spec.mechanism import STAGES
from benchmarks import suite
from benchmarks.emitted import Emitted
from benchmarks.measuring import seconds_with_python
from benchmarks.tables import Target, conclude, show_table


def main() -> int:
    parser = suite.options(__doc__, suite.TUNING)
    parser.add_argument("--batch", type=int, default=1000, help="scripts in each timed batch")
    options = parser.parse_args()
    with suite.scratch() as folder:
        emitted = Emitted(suite.workspace(folder / "workspace", options.names), options.jobs)
        races = {
            ", ".join(stages): _race(emitted, folder / "-".join(stages), stages, options.batch, options.jobs)
            for stages in (STAGES, ("fixed",))
        }
    show_table(
        [f"{options.batch:,} scripts, --jobs {options.jobs}", "python, s", "score, s"],
        [[title, f"{python:.1f}", f"{score:.1f}"] for title, (python, score) in races.items()],
    )
    speeds = {title: python / score for title, (python, score) in races.items()}
    return conclude(
        [Target(f"times python's speed: {title}", ">= 1", f"{x:.2f}", x >= 1) for title, x in speeds.items()]
    )


def _race(emitted: Emitted, folder: Path, stages: Sequence[str], size: int, jobs: int) -> tuple[float, float]:
    """The seconds of `python` and of `score` on the cases' own scripts, made unique so that no verdict is reused."""
    batch = list(islice(cycle((record, stage) for record in emitted.records() for stage in stages), size))
    samples = [
        (record["id"], f"SAMPLE = {number}\n{record['implementations'][stage]['source']}")
        for number, (record, stage) in enumerate(batch)
    ]
    folder.mkdir()
    paths = [folder / f"sample_{number}.py" for number in range(size)]
    for path, (_, code) in zip(paths, samples):
        path.write_text(code, encoding="utf-8")
    began = time.perf_counter()
    repaired = emitted.are_repaired(samples, "--search", 0)
    seconds = time.perf_counter() - began
    if repaired != [stage == "fixed" for _, stage in batch]:
        raise SystemExit("a case's own script got the wrong verdict, so the batch's time would mean nothing")
    return seconds_with_python(paths, jobs), seconds


if __name__ == "__main__":
    sys.exit(main())
