"""Programs that may be wrong, and that the miner has not seen."""

import difflib
from collections.abc import Iterable
from contextlib import suppress

from authoring.mutation.mutants import mutants
from authoring.source.formatting import formatted
from authoring.source.text import Source
from benchmarks.trees import Change, normalised, replacements
from benchmarks.trials import Wrong

_ILL_TYPED = [f"raised {name}" for name in ("TypeError", "AttributeError", "NameError", "UnboundLocalError")]


def unseen_mutants(reference: str, changes: Iterable[Change]) -> dict[str, str]:
    """Each mutant's code and its operator, less any that has the syntax tree of one of the miner's own."""
    code = formatted(reference)
    taken = {normalised(code), normalised(reference)}
    for mutant in mutants(Source(code)):
        with suppress(SyntaxError):
            taken.add(normalised(mutant.apply(code)))
    found: dict[str, str] = {}
    for change in changes:
        for changed in replacements(code, change):
            if changed not in taken:
                found.setdefault(changed, change.__name__)
    return found


def is_plausible(wrong: Wrong) -> bool:
    """Operators know no types. What they make ill-typed dies on any input that reaches it, and would pad the score."""
    return not any(error in str(wrong.actual) for error in _ILL_TYPED)


def changed_lines(before: str, after: str) -> str:
    _, _, *diff = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0)
    return "\n".join(f"    {line[0]} {line[1:].strip()}" for line in diff if line[0] in "+-")
