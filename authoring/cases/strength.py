"""How well a mechanism's fixtures separate its stages and kill its mutants."""

import ast
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from authoring.cases.variants import plan_variants
from authoring.mining.fixtures.format import CLASSES, Fixtures
from authoring.mining.fixtures.updating import Mined
from authoring.spec.mechanism import Mechanism
from authoring.spec.package_model import model_of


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


def _lines_by_text(mechanism: Mechanism) -> dict[str, list[int]]:
    """Where model.py has the statements that the reference uses, by their first line as `ast.unparse` spells it."""
    model, numbers = model_of(mechanism), defaultdict(list)
    nodes = [model.module.nodes[index] for index in model.module.needed_by(model.root)[0]]
    # In a stage, the reference comes last.
    for node in sorted(nodes, key=lambda node: getattr(node, "name", "") == model.root):
        text = ast.unparse(node)
        lines, pairs = text.split("\n"), zip(_statement_lines(ast.parse(text)), _statement_lines(node))
        for unparsed, written in pairs:
            numbers[lines[unparsed - 1].strip()].append(written)
    return numbers


def _statement_lines(tree: ast.AST) -> list[int]:
    return sorted(node.lineno for node in ast.walk(tree) if isinstance(node, ast.stmt))


def _described(mechanism: Mechanism, mutants: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """A mutant in a package, or of a line whose names or annotations a stage changes, gets the reference's line."""
    numbers = _lines_by_text(mechanism) if mutants else {}

    def line_of(mutant: dict[str, Any]) -> int | None:
        found, repeat = numbers.get(mutant["before"].partition("\n")[0].strip(), []), mutant.get("repeat", 0)
        return found[repeat] if repeat < len(found) else mechanism.model_lines["reference"]

    return [
        {
            "operator": mutant["operator"],
            "line": line_of(mutant),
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
