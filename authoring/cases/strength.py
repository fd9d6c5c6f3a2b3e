"""How well a mechanism's fixtures separate its stages and kill its mutants."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from authoring.cases.variants import plan_variants
from authoring.mining.fixtures import CLASSES, Fixtures
from authoring.mining.updating import Mined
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
    """Rounded down, so that 100 means all."""
    return [1000 * count // total / 10 if total else 100.0 for count in killed]


def mutant_diff(mutant: dict[str, str]) -> list[str]:
    return [sign + line for sign, key in (("-", "before"), ("+", "after")) for line in mutant[key].split("\n")]


def survivors(fixtures: Fixtures, found: Sequence[FaultStrength]) -> list[dict[str, Any]]:
    """Each mutant that some variant misses, those that most miss first."""
    missed = Counter(index for each in found for index, variants in each.survivors.items() for _ in variants)
    return [
        {
            "operator": fixtures.mutants[index]["operator"],
            "diff": mutant_diff(fixtures.mutants[index]),
            "where": "; ".join(
                f"{each.fault} {', '.join(map(str, each.survivors[index]))}"
                for each in found
                if index in each.survivors
            ),
        }
        for index, _ in missed.most_common()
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
        "survivors": survivors(fixtures, found),
        "undistinguished": [
            {"operator": each["operator"], "diff": mutant_diff(each)} for each in fixtures.undistinguished
        ],
    }
