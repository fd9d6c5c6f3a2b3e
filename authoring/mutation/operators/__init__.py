"""Mutation operators. Importing a module registers its operators, in this order."""

from authoring.mutation.operators import (  # noqa: F401
    arithmetic,
    assumptions,
    calls,
    conditions,
    formats,
    omissions,
    repairs,
    sequences,
    statements,
    terms,
)
from authoring.mutation.operators.registry import DRAFTING_ONLY, OPERATORS, Change, Operator, Site

__all__ = ["DRAFTING_ONLY", "OPERATORS", "Change", "Operator", "Site"]
