"""A record's harness, ready to judge with. It needs only the standard library, because Harbor tasks carry a copy."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from authoring.scoring.precision import StoredRepair
from authoring.scoring.statements import binds, statements_of
from authoring.source.program import Program
from authoring.values.convention import Convention


class PartCheck(NamedTuple):
    """The reference's result comes first in `mended`. The others are given while only other parts are broken."""

    args: str
    mended: list[Any]


@dataclass(frozen=True)
class Harness:
    """The visible checks come first, one for each label. Arguments and expected values are JSON texts."""

    labels: list[str]
    args: list[str]
    expected: list[str]
    accept: str | None
    cpu_seconds: float
    convention: Convention
    parts: list[list[PartCheck]]
    """The checks of each part of a combined fault."""
    broken: Program
    fixed: Program
    script_checks: str = ""
    """What follows the code in the case's scripts."""
    project: tuple[Program, Program] | None = None
    """The broken and the fixed package, if the scripts hold a copy that was lifted out of it."""
    withheld: str = ""
    """The function of the standard library that the case was made from, which a candidate cannot import."""

    @classmethod
    def of(cls, stored: Mapping[str, Any], broken: str | Program = "", fixed: str | Program = "") -> "Harness":
        """Raises `KeyError`, `TypeError` or `ValueError` for what is no harness."""
        parts = [
            [PartCheck(check["args"], [*map(json.loads, check["mended"])]) for check in part["checks"]]
            for part in stored.get("parts", ())
        ]
        labels = [row["label"] for row in stored["visible"]]
        convention = Convention.of(stored)
        broken, fixed = (
            Program.single(each, convention.entry) if isinstance(each, str) else each for each in (broken, fixed)
        )
        settings = stored["accept"], int(stored["cpu_seconds"]), convention, parts, broken, fixed
        harness = cls(labels, [], [], *settings, withheld=stored.get("oracle", {}).get("standard_origin", ""))
        harness = harness.extended([*stored["visible"], *stored["hidden"]])
        if not labels or len(harness.expected_values) != len(harness.args):
            raise ValueError("checks are missing")
        return harness

    def extended(self, rows: Iterable[Mapping[str, str]]) -> "Harness":
        args, expected = [*self.args], [*self.expected]
        for row in rows:
            args.append(row["args"])
            expected.append(row["expected"])
        return replace(self, args=args, expected=expected)

    @cached_property
    def in_project(self) -> "Harness":
        """The same checks, for a repair of the package itself."""
        return replace(self, broken=self.project[0], fixed=self.project[1], project=None) if self.project else self

    def without_script_checks(self, text: str) -> str:
        """A whole script's own checks are most of its text, and slow to load. They go if its code cannot need them."""
        code = text.removesuffix(self.script_checks)
        return code if code != text and self._script_names.isdisjoint(re.findall(r"\w+", code)) else text

    @cached_property
    def _script_names(self) -> set[str]:
        return binds(*statements_of(self.script_checks) or [])

    @property
    def faults(self) -> int:
        return len(self.parts) or 1

    @cached_property
    def expected_values(self) -> list[Any]:
        values: list[Any] = json.loads(f"[{','.join(self.expected)}]")
        return values

    @cached_property
    def repair(self) -> StoredRepair:
        return StoredRepair(self.broken.code, self.fixed.code, self.broken.entry)
