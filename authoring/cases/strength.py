"""How well a mechanism's fixtures separate its stages and kill its mutants."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from authoring.cases.mutant_lines import MutantLines
from authoring.cases.variants import plan_variants
from authoring.mining.fixtures.format import CLASSES, Fixtures
from authoring.mining.fixtures.updating import Mined
from authoring.spec.mechanism import Mechanism


@dataclass(frozen=True)
class FaultStrength:
    fault: str
    classes: dict[str, int]
    killed: list[int]
    """How many distinguishable mutants each variant kills."""
    survivors: dict[int, list[int]]
    """For each mutant that some variants miss, their numbers."""


def strengths(mechanism: Mechanism, fixtures: Fixtures, seed: int, drafts: bool) -> list[FaultStrength]:
    found = []
    for fault in mechanism.active_faults(drafts):
        if (section := fixtures.of(fault)) and not section.problem:
            kills = [variant.kills for variant in plan_variants(fault, section, seed)]
            counts = Counter(fixture.exposes for fixture in section.inputs)
            missed = {
                i: [n for n, each in enumerate(kills, 1) if not each >> i & 1] for i in range(len(fixtures.mutants))
            }
            survivors = {index: variants for index, variants in missed.items() if variants}
            classes = {name: counts[name] for name in CLASSES}
            found.append(FaultStrength(fault.name, classes, [each.bit_count() for each in kills], survivors))
    return found


def percent(killed: Sequence[int], total: int) -> list[float]:
    """Rounded down, so that 100 means all. Over no mutants there is no score."""
    return [1000 * count // total / 10 for count in killed if total]


def _described(mechanism: Mechanism, mutants: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    lines = MutantLines(mechanism) if mutants else None
    return [
        {
            "operator": mutant["operator"],
            "line": lines and lines.line_of(mutant),
            "diff": [
                sign + line for sign, key in (("-", "before"), ("+", "after")) for line in mutant[key].split("\n")
            ],
        }
        for mutant in mutants
    ]


def survivors(mechanism: Mechanism, fixtures: Fixtures, found: Sequence[FaultStrength]) -> list[dict[str, Any]]:
    """Each mutant that some variant misses, those that most miss first."""
    missed = Counter(index for each in found for index, variants in each.survivors.items() for _ in variants)
    described = _described(mechanism, [fixtures.mutants[index] for index, _ in missed.most_common()])
    return [
        {
            **mutant,
            "where": "; ".join(
                f"{each.fault} {', '.join(map(str, each.survivors[index]))}"
                for each in found
                if index in each.survivors
            ),
        }
        for mutant, (index, _) in zip(described, missed.most_common())
    ]


def mining_summary(mined: Mined, seed: int, drafts: bool) -> dict[str, Any]:
    fixtures = mined.fixtures
    found = strengths(mined.mechanism, fixtures, seed, drafts)
    return {
        "name": mined.mechanism.name,
        "was_current": mined.was_current,
        "has_valid": mined.mechanism.has_valid,
        "mutants": len(fixtures.mutants),
        "hidden_checks": len(fixtures.hidden),
        "faults": [
            {
                "name": each.fault,
                "classes": each.classes,
                "scores": percent(each.killed, len(fixtures.mutants)),
            }
            for each in found
        ],
        "survivors": survivors(mined.mechanism, fixtures, found),
        "undistinguished": _described(mined.mechanism, fixtures.undistinguished),
    }
