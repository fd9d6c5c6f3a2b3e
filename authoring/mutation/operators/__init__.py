"""Mutation operators. Importing a module registers its operators, in this order."""

from authoring.mutation.operators import (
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
from authoring.mutation.operators.registry import OPERATORS, Operator, Site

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
