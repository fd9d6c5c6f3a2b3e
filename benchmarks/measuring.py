"""The cost of an fm-author command, and of the plain `python` runs that it is compared with."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.released import CHECKOUT

_LAUNCHER = [sys.executable, "-I", "-S", str(Path(__file__).with_name("launcher.py"))]


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    """Of all its processes."""
    megabytes: float
    """The peak resident size of its largest process."""
    orphans: int
    stdout: str
    stderr: str


def fm_author(root: Path, *arguments: object, may_fail: bool = False, source: Path = CHECKOUT) -> Run:
    """`may_fail` lets exit code 1 pass, which stands for a failed check. `source` is the fm-author to run."""
    environment = {**os.environ, "PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": ""}
    words = [str(argument) for argument in arguments]
    with tempfile.NamedTemporaryFile("r") as report:
        command = [*_LAUNCHER, report.name, sys.executable, "-m", "authoring", *words]
        done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
        if done.returncode not in ((0, 1) if may_fail else (0,)):
            raise SystemExit(f"`fm-author {' '.join(words)}` exited with {done.returncode}:\n{done.stderr[-3000:]}")
        seconds, cpu_seconds, megabytes, orphans = map(float, report.read().split())
    return Run(seconds, cpu_seconds, megabytes, int(orphans), done.stdout, done.stderr)


def seconds_with_python(scripts: Sequence[Path], jobs: int) -> float:
    """Elapsed time for one new interpreter a script, `jobs` at once."""

    def run(script: Path) -> None:
        done = subprocess.run([sys.executable, script], capture_output=True, text=True)
        if '"observations"' not in done.stdout:
            raise SystemExit(f"{script} printed no observations:\n{done.stderr}")

    began = time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(run, scripts))
    return time.perf_counter() - began
