"""Code that no person would write on purpose, found from its text alone."""

import ast
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from authoring.source.pieces import shared_source
from authoring.source.text import Function, last_name, parse

_JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_IDLE_RIGHT: dict[type, tuple[int, ...]] = {
    **dict.fromkeys((ast.Add, ast.Sub, ast.LShift, ast.RShift, ast.BitOr, ast.BitAnd, ast.BitXor), (0,)),
    **dict.fromkeys((ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow), (0, 1)),
}
_IDEMPOTENT = {"abs", "int", "round", "sorted", "list", "set", "str", "strip", "lower", "upper"}


def new_absurdities(before: str, after: str) -> list[str]:
    """The kinds of absurdity of which `after` has more than `before`, each with an instance."""
    old, new = _absurdities(before), _absurdities(after)
    more = Counter(kind for kind, _ in new) - Counter(kind for kind, _ in old)
    return list({kind: f"{kind}, `{code}`" for kind, code in new if kind in more and (kind, code) not in old}.values())


def _absurdities(code: str) -> list[tuple[str, str]]:
    source = shared_source(code)
    members = (each for node in source.tree.body for each in (node.body if isinstance(node, ast.ClassDef) else [node]))
    return [
        found for each in members for found in _in_member(source.indent_at(source.start(each)), source.segment(each))
    ]


@lru_cache(maxsize=1024)
def _in_member(indent: str, code: str) -> list[tuple[str, str]]:
    """Of one top-level statement or method, most of which every stage shares."""
    return [
        (kind, ast.unparse(culprit).partition("\n")[0])
        for node in ast.walk(parse(f"class _:\n{indent}{code}" if indent else code))
        for kind, culprit in _in_node(node)
    ]


def _number(node: ast.AST | None) -> float | None:
    value = node.value if isinstance(node, ast.Constant) else None
    return value if isinstance(value, int | float) else None


def _repeats(nodes: list[ast.expr]) -> bool:
    """Calls may give another value each time, as `stack.pop()` does."""
    pure = [each for each in nodes if not any(last_name(part).startswith(("pop", "next")) for part in ast.walk(each))]
    return len(pure) > 1 and len(set(map(ast.dump, pure))) < len(pure)


def _terms(node: ast.expr) -> list[ast.expr]:
    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
    return [*_terms(node.left), *_terms(node.right)] if isinstance(node, ast.BinOp) and is_sum else [node]


def _is_idle(node: ast.AST) -> bool:
    match node:
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=0) | ast.UnaryOp()):
            return True
        case ast.BinOp(left=left, op=op, right=right):
            numbers = [each for each in _terms(node) if _number(each) is not None]
            is_arithmetic = None not in (_number(left), _number(right)) and not isinstance(op, ast.Pow | ast.LShift)
            return len(numbers) > 1 or is_arithmetic or _number(right) in _IDLE_RIGHT.get(type(op), ())
        case ast.AugAssign(op=op, value=value):
            return _number(value) in _IDLE_RIGHT.get(type(op), ())
        case ast.Call(args=[ast.Call() as inner]) | ast.Call(func=ast.Attribute(value=ast.Call() as inner), args=[]):
            return last_name(node) == last_name(inner) in _IDEMPOTENT
    return False


def _meets_itself(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(left=left, op=op, right=right):
            return not isinstance(op, ast.Add | ast.Mult | ast.Pow) and _repeats([left, right])
        case ast.Compare(left=left, comparators=others):
            return _repeats([left, *others])
        case ast.BoolOp(values=values) | ast.Call(func=ast.Name(id="range" | "zip" | "min" | "max"), args=values):
            return _repeats([each for each in values if _number(each) is None])
        case ast.IfExp(body=first, orelse=second) | ast.Assign(targets=[first], value=second):
            return ast.unparse(first) == ast.unparse(second)
    return False


def _in_node(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    if _is_idle(node):
        yield "an operation that does nothing useful", node
    if _meets_itself(node):
        yield "a value set against itself", node
    match node:
        case ast.If(test=ast.Constant()) | ast.IfExp(test=ast.Constant()) | ast.While(test=ast.Constant(value=False)):
            yield "a condition that never changes", node
        case ast.Compare(left=ast.Constant(), comparators=[ast.Constant()]):
            yield "a condition that never changes", node
        case ast.BoolOp(values=[ast.Constant() | ast.UnaryOp(operand=ast.Constant()), *_]):
            yield "a condition that never changes", node
        case ast.Compare(left=ast.Call(func=ast.Name(id="len")), ops=[ast.Lt() | ast.GtE()], comparators=[limit]):
            if _number(limit) == 0:
                yield "a condition that never changes", node
        case ast.If(body=[ast.Pass()]) | ast.If(orelse=[ast.Pass()]) | ast.For(body=[ast.Pass()]):
            yield "an empty block", node
        case ast.If(body=body, orelse=other) if list(map(ast.dump, body)) == list(map(ast.dump, other)):
            yield "two branches that do the same", node
    for block in (getattr(node, field, None) for field in ("body", "orelse")):
        for statement, following in zip(block, block[1:]) if isinstance(block, list) else ():
            if isinstance(statement, _JUMPS):
                yield "code that cannot be reached", following


def unused_variables(code: str) -> set[str]:
    """Locals and parameters that are never read."""
    unused = set()
    for function in (node for node in ast.walk(shared_source(code).tree) if isinstance(node, Function)):
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        bound = {each.id for each in names} | {each.arg for each in function.args.args if each.arg != "self"}
        unused |= bound - {each.id for each in names if isinstance(each.ctx, ast.Load)}
    return unused
