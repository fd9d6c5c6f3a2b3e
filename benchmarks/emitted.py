"""A scratch workspace as one version of fm-author emits it, and that version's verdicts."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from authoring.cases.case import Case
from benchmarks.measuring import fm_author
from benchmarks.oracle import Input
from benchmarks.released import CHECKOUT

Record = dict[str, Any]
Sample = tuple[str, str]
"""A case's id and a candidate's code."""


class Emitted:
    def __init__(self, root: Path, jobs: int, source: Path = CHECKOUT) -> None:
        self.root, self._jobs, self._source = root, jobs, source
        fm_author(root, "emit", "--jobs", jobs, may_fail=True, source=source)

    def records(self, name: str = "*") -> list[Record]:
        return [Case.read(path).whole().record for path in sorted(self.root.glob(f"generated/{name}/*/*/case.json"))]

    def are_repaired(self, samples: Sequence[Sample], *options: object) -> list[bool]:
        """What `fm-author score` says."""
        if not samples:
            return []
        given, out = self.root / "samples.jsonl", self.root / "verdicts.jsonl"
        given.write_text("".join(json.dumps({"task_id": case, "solution": code}) + "\n" for case, code in samples))
        out.unlink(missing_ok=True)
        words = "score", "--samples", given, "--out", out, "--jobs", self._jobs, *options
        run = fm_author(self.root, *words, may_fail=True, source=self._source)
        rows = map(json.loads, out.read_bytes().splitlines() if out.exists() else ())
        verdicts = [row["verdict"] for row in rows if row.get("verdict")]
        if len(verdicts) != len(samples):
            raise SystemExit(f"{len(verdicts)} of {len(samples)} samples were scored:\n{run.stderr[-3000:]}")
        return [verdict == "repaired" for verdict in verdicts]


def inputs_of(record: Record, *kinds: str) -> list[Input]:
    """Those of its `visible` or `hidden` checks."""
    return [json.dumps(json.loads(row["args"])) for kind in kinds for row in record["harness"][kind]]
