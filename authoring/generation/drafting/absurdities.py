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
_DIRECTIONS: dict[type, int] = {ast.Lt: 1, ast.LtE: 1, ast.Gt: -1, ast.GtE: -1}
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
        for kind, culprit in (_in_expression(node) if isinstance(node, ast.expr) else _in_statement(node))
    ]


def _number(node: ast.AST | None) -> float | None:
    match node:
        case ast.Constant(value=int() | float() as value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)):
            return -value
    return None


def _repeats(nodes: list[ast.expr]) -> bool:
    """Calls may give another value each time, as `stack.pop()` does."""
    pure = [each for each in nodes if not any(last_name(part).startswith(("pop", "next")) for part in ast.walk(each))]
    return len(pure) > 1 and len(set(map(ast.dump, pure))) < len(pure)


def _terms(node: ast.expr) -> list[ast.expr]:
    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
    return [*_terms(node.left), *_terms(node.right)] if isinstance(node, ast.BinOp) and is_sum else [node]


def _in_expression(node: ast.expr) -> Iterator[tuple[str, ast.AST]]:
    if _is_idle(node):
        yield "an operation that does nothing useful", node
    if _meets_itself(node):
        yield "a value set against itself", node
    if _is_foregone(node):
        yield "a condition that never changes", node


def _is_idle(node: ast.expr) -> bool:
    match node:
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return _number(operand) == 0 or isinstance(operand, ast.UnaryOp)
        case ast.UnaryOp(op=ast.Not(), operand=ast.UnaryOp(op=ast.Not())):
            return True
        case ast.BinOp(left=left, op=op, right=right):
            numbers = [each for each in _terms(node) if _number(each) is not None]
            is_idle_left = _number(left) in ((0, 1) if isinstance(op, ast.Mult | ast.Pow) else (0,))
            is_arithmetic = None not in (_number(left), _number(right)) and not isinstance(op, ast.Pow | ast.LShift)
            adds_a_negative = isinstance(op, ast.Add | ast.Sub) and (_number(right) or 0) < 0
            is_idle_right = _number(right) in _IDLE_RIGHT.get(type(op), ())
            return is_idle_left or is_idle_right or is_arithmetic or adds_a_negative or len(numbers) > 1
        case ast.Slice(lower=lower, upper=upper, step=step):
            return _number(upper) == 0 and not step or _number(step) in (0, 1) or _number(lower) == 0 and not upper
        case ast.Call(func=ast.Name(id="range"), args=[_, _, step]):
            return _number(step) in (0, 1)
        case ast.Compare(left=ast.BinOp(op=ast.Add() | ast.Sub(), right=offset), ops=[_], comparators=[limit]):
            return None not in (_number(offset), _number(limit))
        case ast.Compare(ops=[_, _, *_] as ops):
            return len({_DIRECTIONS.get(type(op)) for op in ops}) > 1
        case ast.Call(func=ast.Name(id="abs" | "int" | "round" | "len"), args=[ast.Constant()]):
            return True
        case ast.Call(func=ast.Name(id="abs"), args=[ast.Call(func=ast.Name(id="len"))]):
            return True
        case ast.Call(args=[ast.Call() as inner]) | ast.Call(func=ast.Attribute(value=ast.Call() as inner), args=[]):
            return last_name(node) == last_name(inner) in _IDEMPOTENT
    return False


def _meets_itself(node: ast.expr) -> bool:
    match node:
        case ast.BinOp(op=ast.Sub()):
            return _repeats(_terms(node))
        case ast.BinOp(left=left, op=op, right=right):
            return not isinstance(op, ast.Add | ast.Mult | ast.Pow) and _repeats([left, right])
        case ast.Compare(left=left, comparators=others):
            return _repeats([left, *others]) or (
                len(others) == 1 and _repeats([*_variables(left), *_variables(others[0])])
            )
        case ast.Call(func=ast.Name(id="min" | "max")):
            return _repeats(_extremes(node))
        case ast.BoolOp(values=values) | ast.Call(func=ast.Name(id="range" | "zip"), args=values):
            return _repeats([each for each in values if _number(each) is None])
        case ast.Dict(keys=keys):
            return _repeats(list(filter(None, keys)))
        case ast.IfExp(body=first, orelse=second) | ast.Slice(lower=ast.expr() as first, upper=ast.expr() as second):
            return _repeats([first, second])
        case ast.Subscript(value=first, slice=second):
            return _repeats([first, second])
    return False


def _extremes(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.Call) and last_name(node) in ("min", "max") and len(node.args) > 1:
        return [each for argument in node.args for each in _extremes(argument)]
    return [node]


def _variables(node: ast.expr) -> list[ast.expr]:
    return list({ast.dump(each): each for each in _terms(node) if _number(each) is None}.values())


def _is_foregone(node: ast.expr) -> bool:
    match node:
        case ast.Compare(left=ast.Constant(), comparators=[ast.Constant()]) | ast.IfExp(test=ast.Constant()):
            return True
        case ast.Compare(left=left, ops=[op], comparators=[right]) if (limit := _number(right)) is not None:
            match left:
                case ast.Call(func=ast.Name(id="len" | "abs")):
                    return limit < 0 or (limit == 0 and isinstance(op, ast.Lt | ast.GtE))
                case ast.BinOp(op=ast.Mod(), right=ast.Constant(value=int(modulus))):
                    return not 0 <= limit < modulus or (limit == 0 and isinstance(op, ast.Lt | ast.GtE))
        case ast.BoolOp(op=op, values=values):
            # Nothing equals two constants at once.
            exact = ast.Eq if isinstance(op, ast.And) else ast.NotEq
            tests = [each for each in values if isinstance(each, ast.Compare) and isinstance(each.ops[0], exact)]
            return _repeats([each.left for each in tests if isinstance(each.comparators[0], ast.Constant)])
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            return any(isinstance(test, ast.Constant) for each in node.generators for test in each.ifs)
    return False


def _in_statement(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    match node:
        case ast.If(test=ast.Constant()) | ast.While(test=ast.Constant(value=False)):
            yield "a condition that never changes", node
        case ast.Assign(targets=[target], value=value) if ast.unparse(target) == ast.unparse(value):
            yield "a value set against itself", node
        case ast.AugAssign(op=op, value=value) if _number(value) in _IDLE_RIGHT.get(type(op), ()):
            yield "an operation that does nothing useful", node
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
