"""Write small workspaces and run the real command in them."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from authoring.cases.case import Case

REPOSITORY = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "authoring"]

FEE_MODEL = """
from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 400), st.integers(1, 100))

def valid(days, rate):
    return 0 <= days <= 400 and 1 <= rate <= 100

def reference(days, rate):
    return min(500, max(0, days - 14) * rate)
"""
FEE_FAULTS = {"free-period": (("days - 14", "days - 13"), ("days - 14", "days - 15"))}


def spec_text(faults, extra=""):
    """`faults` maps a name to its broken and attempt: each a function's name or a (replace, with) pair."""
    lines = ["title: A rule", "category: Rules", "contract: Apply the rule.", "relevance: Rules matter."]
    lines += [textwrap.dedent(extra).strip("\n"), "faults:"]
    for name, stages in faults.items():
        lines += [f"  {name}:"]
        lines += [f"    {key}: The {key} of {name}." for key in ("title", "abstract", "root_cause", "failed_approach")]
        lines += [f"    repair: Mend what {name} broke, once and for all."]
        for key, stage in zip(("broken", "attempt"), stages):
            value = stage if isinstance(stage, str) else dict(zip(("replace", "with"), stage))
            lines += [f"    {key}: {json.dumps(value)}"]
    return "\n".join(lines) + "\n"


def environment(**changes):
    return {**os.environ, "PYTHONPATH": str(REPOSITORY), **changes}


class Project:
    def __init__(self, root):
        self.root = root
        (root / "mechanisms").mkdir(parents=True, exist_ok=True)

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def add(self, name="fee", model=FEE_MODEL, faults=FEE_FAULTS, extra=""):
        self.write(f"mechanisms/{name}/model.py", textwrap.dedent(model))
        self.write(f"mechanisms/{name}/mechanism.yaml", spec_text(faults, extra))

    def run(self, *args, code=0, env=None, input=None):
        """Run fm-author here, and require the exit code unless `code` is None."""
        result = subprocess.run(
            [*COMMAND, *map(str, args)],
            cwd=self.root,
            env=environment(**(env or {})),
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert code is None or result.returncode == code, result.stdout + result.stderr
        return result

    def records(self, pattern="*/*"):
        """The records of the MECHANISM/FAULT folders that match."""
        paths = sorted(self.root.glob(f"generated/{pattern}/case-*/case.json"))
        return [Case.read(path).whole().record for path in paths]
