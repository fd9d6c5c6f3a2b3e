"""A stage as its top-level statements. Stages and mutants share most of them, so each is compiled once."""

import ast
from functools import cache
from types import CodeType

from authoring.oracle.instrument import count_steps

Unit = str
"""One statement in a fixed layout, with each simple statement and each header on a line of its own."""


@cache
def units_of(code: str) -> list[Unit]:
    lines, units = code.split("\n"), []
    for node in ast.parse(code).body:
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        units.append(_laid_out("\n".join(lines[first - 1 : node.end_lineno])))
    return units


@cache
def _laid_out(statement: str) -> Unit:
    """So that what is mined doesn't depend on the author's layout."""
    return ast.unparse(ast.parse(statement))


def compiled(tree: ast.Module, filename: str = "<stage>", *, has_comprehensions: bool = True) -> CodeType:
    return compile(count_steps(tree, has_comprehensions=has_comprehensions), filename, "exec", dont_inherit=True)


@cache
def compiled_unit(unit: Unit) -> CodeType:
    return compiled(ast.parse(unit))
