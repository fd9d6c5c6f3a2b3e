"""Route a program's comparisons, divisions, rankings, conditions and computed values through probes."""

import ast
import re
from collections.abc import Callable
from copy import deepcopy
from typing import Any, Literal, NamedTuple

from authoring.oracle.instrument import call_of
from authoring.source.text import last_name

_RANKINGS = ("min", "max", "sorted", "sort")
_PURE = ("len", "min", "max")
_FIXED_RANGE = re.compile(r"range\([\dA-Z_ ,*+-]+\)")
_ROUNDINGS = ("round", "int", "floor", "ceil")


class Site(NamedTuple):
    """Stages that have the same code in the same function share a site."""

    kind: Literal["comparison", "division", "ranking", "condition", "value", "slice", "rounding", "rounds"]
    operation: str
    function: str
    code: str


class ProbeInserter(ast.NodeTransformer):
    def __init__(self, name_of: Callable[[Site], str]) -> None:
        self.sites: list[tuple[Site, int]] = []
        """Each with its line."""
        self._name_of, self._function = name_of, ""

    def _probe(self, site: Site, node: Any, *args: ast.expr) -> ast.expr:
        self.sites.append((site, node.lineno))
        return call_of(self._name_of(site), *args, like=node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self._function = self._function, node.name
        self.generic_visit(node)
        self._function = outer
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        codes = [ast.unparse(each) for each in (node.left, *node.comparators)]
        self.generic_visit(node)
        operands, tests = [node.left, *node.comparators], []
        # The middle of a chain is evaluated twice. That is harmless, as a probed program's result is never used.
        for index, op in enumerate(node.ops):
            site = Site("comparison", type(op).__name__, self._function, " ".join(codes[index : index + 2]))
            tests.append(self._probe(site, node, *operands[index : index + 2]))
        return tests[0] if len(tests) == 1 else ast.copy_location(ast.BoolOp(ast.And(), tests), node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if not isinstance(node.op, ast.Mod | ast.FloorDiv | ast.Div):
            return self.generic_visit(node)
        site = Site("division", type(node.op).__name__, self._function, ast.unparse(node))
        self.generic_visit(node)
        return self._probe(site, node, node.left, node.right)

    def visit_Assign(self, node: ast.Assign | ast.AugAssign) -> ast.AST:
        is_computed, code = isinstance(node.value, ast.BinOp | ast.Call | ast.IfExp), ast.unparse(node.value)
        self.generic_visit(node)
        if is_computed and self._function:
            node.value = self._probe(Site("value", "", self._function, code), node, node.value)
        return node

    visit_AugAssign = visit_Assign

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        code = ast.unparse(node) if name in (*_RANKINGS, "divmod") else ""
        self.generic_visit(node)
        if name == "divmod":
            return self._probe(Site("division", name, self._function, code), node, *node.args)
        if name in _RANKINGS:
            node.func = self._probe(Site("ranking", name, self._function, code), node, node.func)
        return node

    def _condition(self, test: ast.expr) -> Any:
        """A statement's branches are blocks, and a comparison has its own probe. This covers the rest."""
        if isinstance(test, ast.Compare | ast.BoolOp | ast.Constant):
            return self.visit(test)
        return self._probe(Site("condition", "", self._function, ast.unparse(test)), test, self.visit(test))

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        node.values = list(map(self._condition, node.values))
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        node.test, node.body, node.orelse = self._condition(node.test), self.visit(node.body), self.visit(node.orelse)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        node.iter, node.ifs = self.visit(node.iter), list(map(self._condition, node.ifs))
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.body = [self.visit(statement) for statement in node.body]  # a pattern must stay literal
        return node


class ThoroughInserter(ProbeInserter):
    """For a search against one program, which can afford more probes than mining: those of the ways to cut short."""

    def visit_If(self, node: ast.If | ast.While) -> ast.AST:
        node.test = self._condition(node.test)
        node.body, node.orelse = ([self.visit(each) for each in block] for block in (node.body, node.orelse))
        return node

    visit_While = visit_If

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        code, bounds = ast.unparse(node), [getattr(node.slice, end, None) for end in ("lower", "upper")]
        copies = [deepcopy(each) for each in bounds if each and not any(map(_has_effect, ast.walk(each)))]
        self.generic_visit(node)
        if copies:
            node.value = self._probe(Site("slice", "", self._function, code), node, node.value, *copies)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        code = ast.unparse(node.iter)
        self.generic_visit(node)
        if _FIXED_RANGE.fullmatch(code):
            node.iter = self._probe(Site("rounds", "", self._function, code), node, node.iter)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, code = last_name(node.func), ast.unparse(node)
        has_plain_args = node.args and not any(isinstance(each, ast.Starred) for each in node.args)
        probed = super().visit_Call(node)
        if has_plain_args and name in _ROUNDINGS:
            node.args[0] = self._probe(Site("rounding", name, self._function, code), node, node.args[0])
        if has_plain_args and name == "range":
            return self._probe(Site("slice", name, self._function, code), node, node)
        return probed


def _has_effect(node: ast.AST) -> bool:
    """A slice's bounds are evaluated twice."""
    return isinstance(node, ast.NamedExpr) or (isinstance(node, ast.Call) and last_name(node) not in _PURE)
