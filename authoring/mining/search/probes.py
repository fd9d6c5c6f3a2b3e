"""Route a program's comparisons, divisions, rankings, conditions and computed values through probes."""

import ast
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from authoring.oracle.instrument import call_of

_RANKINGS = ("min", "max", "sorted", "sort")


class Site(NamedTuple):
    """Stages that have the same code in the same function share a site."""

    kind: Literal["comparison", "division", "ranking", "condition", "value"]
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
