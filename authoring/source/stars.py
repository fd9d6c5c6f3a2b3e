"""Spell out `from math import *`, so that a stage imports what it uses and hides nothing else."""

import ast
import importlib
import sys
import warnings
from collections.abc import Sequence

from authoring.source.statement import Statement, statement_from

_ACT_ON_IMPORT = {"antigravity", "idlelib", "this", "turtledemo", "__main__"}


def without_stars(statements: Sequence[Statement]) -> list[Statement]:
    """The same statements, each standard-library star replaced by the names that the others take from it."""
    unbound = {name for each in statements for name in each.mentions}.difference(*(each.binds for each in statements))
    return [_spelled_out(statement, unbound) for statement in statements]


def _spelled_out(statement: Statement, unbound: set[str]) -> Statement:
    node = statement.node
    if not isinstance(node, ast.ImportFrom) or statement.imports.get("*") not in sys.stdlib_module_names:
        return statement
    names = sorted(unbound & _exports(str(node.module)))
    return statement_from(f"from {node.module} import {', '.join(names)}") if names else statement


def _exports(module_name: str) -> set[str]:
    if _ACT_ON_IMPORT.intersection(module_name.split(".")):
        return set()
    try:
        with warnings.catch_warnings(action="ignore"):
            module = importlib.import_module(module_name)
    except ImportError:
        return set()
    return set(getattr(module, "__all__", None) or (name for name in vars(module) if not name.startswith("_")))
