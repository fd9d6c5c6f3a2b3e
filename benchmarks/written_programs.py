"""The model-written programs that go with a mechanism. The miner never sees them."""

from typing import NamedTuple

import yaml

from benchmarks import suite
from benchmarks.oracle import Input


class Written(NamedTuple):
    correct: list[str]
    wrong: dict[str, str]
    """Each repair's code and name."""
    witnesses: list[Input]


def written_programs(name: str) -> Written:
    if name in suite.SET_ASIDE:
        repairs = yaml.safe_load((suite.SET_ASIDE[name] / "repairs.yaml").read_bytes())
        wrong = repairs["wrong"]
        return Written(
            repairs["correct"], {row["code"]: row["name"] for row in wrong}, [row["witness"] for row in wrong]
        )
    return Written([path.read_text(encoding="utf-8") for path in suite.HERE.glob(f"rewrites/{name}.py")], {}, [])
