"""Other people's code to harvest, read from installed packages, and the part of it that was set aside."""

import gzip
import importlib.util
import json
import sysconfig
import zlib
from collections.abc import Iterable
from pathlib import Path

from benchmarks.measuring import fm_author

STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
STANDARD_MODULES = ("calendar", "colorsys", "difflib", "fractions", "ipaddress", "statistics", "textwrap")


def package(name: str) -> Path:
    spec = importlib.util.find_spec(name)
    if not spec or not spec.origin:
        raise SystemExit(f"`{name}` is not installed; it is in requirements-dev.txt")
    return Path(spec.origin).parent


def human_eval_tasks() -> list[dict[str, str]]:
    with gzip.open(package("human_eval") / "data" / "HumanEval.jsonl.gz") as file:
        return [json.loads(line) for line in file]


def write_tasks(path: Path, tasks: Iterable[dict[str, str]]) -> Path:
    path.write_text("".join(json.dumps(task) + "\n" for task in tasks), encoding="utf-8")
    return path


def modules(name: str) -> list[Path]:
    return sorted(path for path in package(name).rglob("*.py") if path.name != "__init__.py")


def is_set_aside(origin: str) -> bool:
    """The odd-numbered tasks and half of the modules of `algorithms`. Nothing was tuned on them."""
    if origin.startswith("HumanEval/"):
        return int(origin.partition("/")[2]) % 2 == 1
    path = Path(origin.partition("::")[0]).relative_to(package("algorithms").parent)
    return zlib.crc32(path.as_posix().encode()) % 2 == 1


def sample_workspace(root: Path, count: int, jobs: int = 1) -> list[str]:
    """Harvest about `count` mechanisms into `root`, half from HumanEval and half from `algorithms`."""
    root.mkdir(parents=True, exist_ok=True)
    tasks, files = (each[:: max(1, 2 * len(each) // count)] for each in (human_eval_tasks(), modules("algorithms")))
    run = fm_author(root, "harvest", write_tasks(root / "HumanEval.jsonl", tasks), *files, "--jobs", jobs, "--json")
    return [each["name"] for each in json.loads(run.stdout)["harvested"]]
