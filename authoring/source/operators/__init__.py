"""Mutation operators. Importing a module registers its operators, in this order."""

from authoring.source.operators import (
    arithmetic,
    assumptions,
    calls,
    conditions,
    formats,
    repairs,
    sequences,
    statements,
    terms,
)
from authoring.source.operators.registry import OPERATORS, Operator, Site

__all__ = [
    "OPERATORS",
    "Operator",
    "Site",
    "arithmetic",
    "assumptions",
    "calls",
    "conditions",
    "formats",
    "repairs",
    "sequences",
    "statements",
    "terms",
]
