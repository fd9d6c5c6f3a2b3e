"""Mutation operators. Importing a module registers its operators, in this order."""

from authoring.source.operators import arithmetic, calls, conditions, formats, repairs, sequences, statements, terms
from authoring.source.operators.registry import OPERATORS, Operator, Site

__all__ = [
    "OPERATORS",
    "Operator",
    "Site",
    "arithmetic",
    "calls",
    "conditions",
    "formats",
    "repairs",
    "sequences",
    "statements",
    "terms",
]
