"""Correct rewrites of a reference: model-written ones by other algorithms, and mechanical ones of them all."""

import ast
from collections.abc import Iterator, Sequence

from benchmarks.trees import Place, normalised, remade, replacements, text

_MIRRORED = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.Eq, ast.NotEq: ast.NotEq}
_ENDINGS = {
    "a lambda": "solve = (lambda inner: lambda *args: inner(*args))(solve)",
    "a callable object": """
class Solver:
    inner = staticmethod(solve)
    def __call__(self, *args):
        return self.inner(*args)
solve = Solver()""",
    "prints": """
import sys
print("loaded")
def solve(*args, inner=solve):
    print(args)
    print("called", file=sys.stderr)
    return inner(*args)""",
    "a main guard": """
if __name__ == "__main__":
    print(solve.__name__)""",
}


def correct_rewrites(reference: str, independent: Sequence[str]) -> dict[str, str]:
    """Each rewrite's code and kind."""
    found = dict.fromkeys(independent, "another algorithm")
    for code in (reference, *independent):
        found |= dict.fromkeys(replacements(code, _equivalent), "an equivalent expression or block")
        found[_renamed(code)] = "renamed variables"
        found |= {f"{code}\n{ending}\n": kind for kind, ending in _ENDINGS.items()}
    replies = (f"The repair:\n\n```python\n{code}```\n\nIt follows the contract." for code in independent)
    return found | dict.fromkeys(replies, "a fenced reply")


def _equivalent(place: Place) -> Iterator[str]:
    node = place.node
    if isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in _MIRRORED:
        yield remade(node, left=node.comparators[0], ops=[_MIRRORED[type(node.ops[0])]()], comparators=[node.left])
    elif isinstance(node, ast.If | ast.IfExp):
        yield remade(node, test=ast.UnaryOp(ast.Not(), node.test), body=node.orelse or [ast.Pass()], orelse=node.body)
    elif isinstance(node, ast.AugAssign):
        yield f"{ast.unparse(node.target)} = {text(ast.BinOp(node.target, node.op, node.value))}"
    elif isinstance(node, ast.While):
        leave = ast.If(ast.UnaryOp(ast.Not(), node.test), [ast.Break()], [])
        yield remade(node, test=ast.Constant(True), body=[leave, *node.body])
    elif isinstance(node, ast.ListComp):
        yield f"list({text(ast.GeneratorExp(node.elt, node.generators))})"


def _renamed(code: str) -> str:
    """Parameters too, since a candidate is called by position."""
    tree = ast.parse(code)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        parameters = [node for node in ast.walk(function) if isinstance(node, ast.arg)]
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        local = {node.arg for node in parameters} | {node.id for node in names if isinstance(node.ctx, ast.Store)}
        for parameter in parameters:
            parameter.arg = f"my_{parameter.arg}"
        for name in names:
            name.id = f"my_{name.id}" if name.id in local else name.id
    return normalised(ast.unparse(tree))
