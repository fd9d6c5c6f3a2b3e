"""The mutants of a reference that the oracle shows to be wrong."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

from authoring.source.formatting import formatted
from authoring.source.mutants import mutants
from authoring.source.text import Source
from authoring.spec.mechanism import Mechanism
from benchmarks.held_out import held_out_mutants
from benchmarks.judging import Failure, Program, Row, loaded
from benchmarks.trees import normalised

_NONSENSE = [f"raised {name}" for name in ("TypeError", "AttributeError", "NameError", "UnboundLocalError")]


@dataclass(frozen=True)
class Judged:
    operator: str
    code: str
    program: Program
    failure: Failure | None
    lines: tuple[str, str] = ("", "")
    """What fixtures.json says that a mutant of selection's changes."""


def selection_mutants(mechanism: Mechanism, oracle: Sequence[Row]) -> list[Judged]:
    """All that load, whether wrong or not."""
    code = formatted(mechanism.reference)
    return [
        Judged(each.operator.name, each.apply(code), program, program.first_failure(oracle), each.lines(code))
        for each in mutants(Source(code))
        if (program := loaded(each.apply(code)))
    ]


def wrong_held_out(mechanism: Mechanism, oracle: Sequence[Row]) -> list[Judged]:
    """Operators know no types. What they make ill-typed dies on any input that reaches it, and would pad the score."""
    return [
        Judged(operator, code, program, failure)
        for code, operator in held_out_mutants(formatted(mechanism.reference)).items()
        if (program := loaded(code)) and (failure := program.first_failure(oracle)) and failure.actual not in _NONSENSE
    ]


def described(mechanism: Mechanism, mutant: Judged) -> str:
    diff = difflib.ndiff(normalised(mechanism.reference).splitlines(), normalised(mutant.code).splitlines())
    changes = [f"    {line[0]} {line[1:].strip()}" for line in diff if line[0] in "+-"]
    witness = f"    wrong for {mutant.failure.args}" if mutant.failure else "    never wrong"
    return "\n".join([f"{mechanism.name}, {mutant.operator}", *changes, witness])
