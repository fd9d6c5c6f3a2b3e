"""Add step counting and comparison probes to a syntax tree."""

import ast
from functools import cache
from typing import Any

from authoring.source.text import Function

FUEL, RUNAWAY, BURN, LEFT, RIGHT, SEEN, KEY = (
    f"_fm_{n}" for n in ("fuel", "runaway", "burn", "left", "right", "seen", "key")
)
_RANKINGS = ("min", "max", "sorted", "sort")
_BLOCK_HOLDERS = ("body", "orelse", "finalbody", "handlers", "cases")


@cache
def _charge(steps: int, stops: bool) -> list[ast.stmt]:
    return ast.parse(f"{FUEL}[0] -= {steps}\n" + (f"if {FUEL}[0] < 0: raise {RUNAWAY}" if stops else "")).body


@cache
def _burn() -> ast.expr:
    return ast.parse(f"{BURN}()", mode="eval").body


def count_steps(node: Any, *, branches: bool) -> None:
    """Charge for each round of a loop and each call. With `branches`, the count is close to lines run."""
    for field in _BLOCK_HOLDERS:
        block = getattr(node, field, None)
        if isinstance(block, list) and block:
            for child in block:
                count_steps(child, branches=branches)
            repeats = field == "body" and isinstance(node, ast.For | ast.While | Function)
            if repeats or (branches and isinstance(node, ast.If) and len(block) > 1):
                block[:0] = _charge(len(block) + 1, repeats)


def count_comprehension_steps(tree: ast.Module) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, _burn())


class Probes(ast.NodeTransformer):
    """Reports the operands of each comparison, clamp and division, the keys of each ranking, and each branch.

    `sites` lists what was probed as (kind, code, line). A probe passes its value on unchanged.
    """

    def __init__(self, sites: list[tuple[str, str, int]]) -> None:
        self.sites = sites

    def _site(self, kind: str, code: str, node: Any) -> int:
        self.sites.append((kind, code, node.lineno))
        return len(self.sites) - 1

    def _through(self, probe: str, site: int, value: ast.expr) -> ast.expr:
        return ast.Call(ast.Name(probe, ast.Load()), [ast.Constant(site), value], [])

    def _pair(self, kind: str, code: str, node: Any, left: ast.expr, right: ast.expr) -> list[ast.expr]:
        site = self._site(kind, code, node)
        return [self._through(LEFT, site, left), self._through(RIGHT, site, right)]

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        code = ast.unparse(node)
        self.generic_visit(node)
        operands = [node.left, *node.comparators]
        for index, op in enumerate(node.ops):
            kind = "member" if isinstance(op, ast.In | ast.NotIn) else "compare"
            operands[index : index + 2] = self._pair(kind, f"{code} #{index}", node, *operands[index : index + 2])
        node.left, *node.comparators = operands
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        code = ast.unparse(node) if isinstance(node.op, ast.Mod | ast.FloorDiv | ast.Div) else None
        self.generic_visit(node)
        if code:
            node.left, node.right = self._pair("divide", code, node, node.left, node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        kind = {"min": "compare", "max": "compare", "divmod": "divide"}.get(getattr(node.func, "id", ""))
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        key = next((each for each in node.keywords if each.arg == "key"), None) if name in _RANKINGS else None
        code = ast.unparse(node) if kind or key else ""
        self.generic_visit(node)
        if key:
            key.value = self._through(KEY, self._site(name, code, node), key.value)
        if kind and len(node.args) > 1 and not any(isinstance(each, ast.Starred) for each in node.args):
            node.args[:2] = self._pair(kind, code, node, *node.args[:2])
        return node

    def _visit_branch(self, node: ast.If | ast.IfExp | ast.While) -> ast.AST:
        code = ast.unparse(node.test)
        self.generic_visit(node)
        node.test = self._through(SEEN, self._site("branch", code, node), node.test)
        return node

    visit_If = visit_IfExp = visit_While = _visit_branch

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.body = [self.visit(statement) for statement in node.body]  # a pattern must stay literal
        return node
