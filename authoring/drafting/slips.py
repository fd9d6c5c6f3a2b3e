"""The mutants that a person might write, spelled as a person would."""

import re
from dataclasses import replace

from authoring.drafting.versions import Version
from authoring.source.mutants import Mutant, mutants
from authoring.source.operators import OPERATORS

_OPERATORS = [each for each in OPERATORS if not each.is_for_repairs]
# The operators write what is safe for any value. A draft is run before it is used, so it can be more natural.
_RESPELLINGS = {
    "truthiness": (r"^bool\((.*)\)$", r"\1"),
    "lost-repeats": (r"dict\.fromkeys\(", "set("),
    "reordered-loop": (r"^reversed\(list\((range\(.*\))\)\)$", r"reversed(\1)"),
}


def slips_in(version: Version, lines: range | None = None) -> list[Mutant]:
    source, starts = version.source, {start for start, _ in version.spans}
    statements = [
        node
        for node in source.tree.body
        if source.start(node) in starts
        if lines is None or (node.lineno < lines.stop and lines.start <= (node.end_lineno or 0))
    ]
    return list(map(_respelled, mutants(source, statements, _OPERATORS, lines)))


def _respelled(mutant: Mutant) -> Mutant:
    if respelling := _RESPELLINGS.get(mutant.operator.name):
        return replace(mutant, splice=mutant.splice._replace(text=re.sub(*respelling, mutant.splice.text)))
    return mutant
