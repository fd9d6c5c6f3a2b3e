"""What a member record holds of its mechanism, so that `score` can find new inputs and trust their results.

A mechanism may be edited or gone by then, and a verdict must rest on the record alone.
"""

import json
from collections.abc import Mapping
from dataclasses import MISSING, fields
from functools import lru_cache
from typing import Any

from authoring.source.module import Module
from authoring.source.program import Program, postpones_annotations
from authoring.source.stripping import Kept
from authoring.source.text import Definition
from authoring.spec.mechanism import Example, Mechanism, Solution
from authoring.values import to_json
from authoring.values.convention import Convention

_ENTRIES = ("inputs", "methods", "valid", "must_preserve", "reference")


def oracle_json(mechanism: Mechanism) -> dict[str, Any]:
    examples = [*mechanism.examples, *(each for fault in mechanism.active_faults(False) for each in fault.examples)]
    return {
        "model": _without_stages(mechanism.model, mechanism.classes),
        "has_valid": mechanism.has_valid,
        "steps": mechanism.steps,
        "raises": list(mechanism.raises),
        # An example that expects an exception names it, as `raises` does.
        "raised": sorted({text for each in examples if '"raised ' in (text := to_json(each.expected))}),
        "right": {solution.name: solution.code for solution in mechanism.right},
        "standard_origin": mechanism.standard_origin,
    }


def mechanism_from(stored: Mapping[str, Any], program: Program, accept: str | None, rules: Convention) -> Mechanism:
    """Enough of a mechanism for the oracle: it has no prose and no faults."""
    blank: dict[str, Any] = {each.name: "" for each in fields(Mechanism) if each.default is MISSING}
    known = {
        **{key: stored[key] for key in ("model", "has_valid", "steps", "standard_origin")},
        "program": program,
        "accept": accept,
        "convention": rules,
        "raises": tuple(stored["raises"]),
        "examples": tuple(Example("", [[], []], json.loads(text), True, 0) for text in stored["raised"]),
        "right": tuple(Solution(name, name, code, "") for name, code in stored["right"].items()),
        "faults": (),
        "model_lines": dict.fromkeys([*_ENTRIES, "accept"]),
    }
    return Mechanism(**blank | known)


@lru_cache(maxsize=8)
def _without_stages(model: str, classes: tuple[str, ...]) -> str:
    """A comment, another layout or one more fault must not change a record's digest."""
    from authoring.source.formatting import formatted  # black is slow to load, and scoring has no use for it

    module = Module(model)
    if any(each.words & {"builds", "from_type"} for each in module.statements):  # these read annotations
        module = Module(model, Kept(fields=True, signatures=True, as_text=postpones_annotations(model)))
    others = [each for each in module.statements if not isinstance(each.node, Definition)]
    names = {*_ENTRIES, *classes}.union(*(each.mentions for each in others))
    needed = set(module.needed_by_all(sorted(filter(module.defines, names)))[0])
    kept = (each for at, each in enumerate(module.statements) if at in needed or not isinstance(each.node, Definition))
    return formatted("".join(each.text + "\n" for each in kept))
