"""Mutation operators. Importing a module registers its operators, in this order."""

from authoring.mutation.operators import (  # noqa: F401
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
from authoring.mutation.operators.registry import OPERATORS, Change, Operator, Site

__all__ = ["OPERATORS", "Change", "Operator", "Site"]
