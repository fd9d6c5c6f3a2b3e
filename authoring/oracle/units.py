"""A stage as its top-level statements. Stages and mutants share most of them, so each is compiled once."""

import ast
from functools import cache
from types import CodeType

from authoring.oracle.instrument import count_steps
from authoring.source.text import Definition

Unit = str
"""One statement in a fixed layout, with each simple statement and each header on a line of its own."""


@cache
def units_of(code: str) -> list[Unit]:
    lines, spans, last_line = code.split("\n"), [], 0
    statements = ast.parse(code).body
    postpones = any(isinstance(node, ast.ImportFrom) and node.module == "__future__" for node in statements)
    for node in statements:
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        if first == last_line:
            return units_of(ast.unparse(ast.parse(code)))  # two statements share a line
        last_line = node.end_lineno or first
        spans.append((first, last_line))
    return [_laid_out("\n".join(lines[first - 1 : last]), postpones) for first, last in spans]


@cache
def _laid_out(statement: str, postpones: bool) -> Unit:
    """What is mined must not depend on the author's layout. A unit is compiled without the imports from the future."""
    tree = ast.parse(statement)
    for node in ast.walk(tree) if "'" in statement or '"' in statement else ():
        if isinstance(node, Definition) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    for node in ast.walk(tree) if postpones else ():
        for field in ("annotation", "returns"):
            if annotation := getattr(node, field, None):
                setattr(node, field, ast.Constant(ast.unparse(annotation)))
    return ast.unparse(tree)


def compiled(tree: ast.Module, filename: str = "<stage>") -> CodeType:
    return compile(count_steps(tree), filename, "exec", dont_inherit=True)


@cache
def compiled_unit(unit: Unit) -> CodeType:
    return compiled(ast.parse(unit))
