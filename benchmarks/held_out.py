"""Mutation operators that the miner does not have. Adding one of them to it would spoil the measure."""

import ast
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from benchmarks.trees import Change, Place, called, remade, text


@dataclass(frozen=True)
class Operator:
    name: str
    change: Change
    before: str
    after: str


OPERATORS: list[Operator] = []


def _operator(before: str, after: str) -> Callable[[Change], Change]:
    def register(change: Change) -> Change:
        OPERATORS.append(Operator(change.__name__, change, before, after))
        return change

    return register


def _is_integer(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is int


def _parameters(place: Place) -> list[str]:
    return [each.arg for each in place.top.args.args] if isinstance(place.top, ast.FunctionDef) else []


def _is_operand(place: Place) -> bool:
    """A variable or a field that is computed with or compared."""
    is_used = isinstance(place.parent, ast.BinOp | ast.Compare | ast.AugAssign | ast.UnaryOp)
    return is_used and isinstance(place.node, ast.Name | ast.Subscript | ast.Attribute)


def _guarded(condition: str, statement: ast.AST) -> str:
    return f"if {condition}:\n{textwrap.indent(ast.unparse(statement), '    ')}"


@_operator("return a + 14", "return a + 28")
def scaled_constant(place: Place) -> Iterator[str]:
    if _is_integer(place.node) and (value := ast.literal_eval(text(place.node))):
        yield from map(str, (value * 2, value // 2, value * 10, -value))


@_operator("return a + 495", "return a + 459")
def transposed_digits(place: Place) -> Iterator[str]:
    if _is_integer(place.node):
        digits = ast.unparse(place.node)
        for at in range(len(digits) - 1):
            yield str(int(digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :]))


@_operator("return a * 7 + 3", "return a * 7 + 7")
def other_constant(place: Place) -> Iterator[str]:
    if _is_integer(place.node):
        others = dict.fromkeys(ast.unparse(node) for node in ast.walk(place.top) if _is_integer(node))
        yield from list(others)[-3:]


@_operator("return a + 3", "return a + b")
def variable_for_constant(place: Place) -> Iterator[str]:
    if _is_integer(place.node):
        yield from _parameters(place)[-2:]


@_operator("return a + b", "return a + 1")
def constant_for_variable(place: Place) -> Iterator[str]:
    if _is_operand(place):
        yield from ("0", "1")


@_operator("return a * b", "return a * (b + 1)")
def nudged_operand(place: Place) -> Iterator[str]:
    if _is_operand(place):
        yield from (f"{text(place.node)} + 1", f"{text(place.node)} - 1")


@_operator("return a * b", "return abs(a) * b")
def wrong_sign(place: Place) -> Iterator[str]:
    if _is_operand(place):
        yield from (f"abs({text(place.node)})", f"-{text(place.node)}")


@_operator("return a * b", "return a * (b or 1)")
def zero_for_missing(place: Place) -> Iterator[str]:
    if _is_operand(place):
        yield f"{text(place.node)} or 1"


@_operator("return a * b", "return a * b % 256")
def narrow_integer(place: Place) -> Iterator[str]:
    if isinstance(place.node, ast.BinOp):
        yield from (f"{text(place.node)} % 256", f"min({text(place.node)}, 32767)")


@_operator("return a * b", "return a * b // 2 * 2")
def lost_precision(place: Place) -> Iterator[str]:
    if isinstance(place.node, ast.BinOp):
        yield from (f"{text(place.node)} // 2 * 2", f"round({text(place.node)}, -1)")


@_operator("return a + b", "return a | b")
def distant_operation(place: Place) -> Iterator[str]:
    swaps: dict[type, tuple[type, ...]] = {
        ast.Add: (ast.BitOr, ast.BitXor, ast.FloorDiv),
        ast.Sub: (ast.BitXor, ast.Mod, ast.Mult),
        ast.Mult: (ast.Sub, ast.Mod),
        ast.FloorDiv: (ast.Sub, ast.Mult, ast.RShift),
        ast.Mod: (ast.BitAnd, ast.Sub),
    }
    if isinstance(node := place.node, ast.BinOp | ast.AugAssign):
        yield from (remade(node, op=new()) for new in swaps.get(type(node.op), ()))


@_operator("return a + b", "return max(a, b)")
def extreme_for_arithmetic(place: Place) -> Iterator[str]:
    if isinstance(node := place.node, ast.BinOp):
        yield f"{'max' if isinstance(node.op, ast.Add | ast.Mult) else 'min'}({text(node.left)}, {text(node.right)})"


@_operator("return divmod(a, b)", "return (int(a / b), a - int(a / b) * b)")
def truncating_division(place: Place) -> Iterator[str]:
    if isinstance(node := place.node, ast.Call) and called(node) == "divmod" and len(node.args) == 2:
        left, right = map(text, node.args)
        yield f"int({left} / {right}), {left} - int({left} / {right}) * {right}"
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
        yield f"abs({text(node.left)}) % {text(node.right)}"


@_operator("return a < b", "return a >= b")
def distant_comparison(place: Place) -> Iterator[str]:
    swaps: dict[type, tuple[type, ...]] = {
        **{ast.Lt: (ast.GtE, ast.Eq), ast.LtE: (ast.Gt, ast.NotEq), ast.Gt: (ast.LtE, ast.Eq)},
        **{ast.GtE: (ast.Lt, ast.NotEq), ast.Eq: (ast.Lt, ast.Gt), ast.NotEq: (ast.LtE, ast.GtE)},
    }
    if isinstance(node := place.node, ast.Compare):
        for at, old in enumerate(node.ops):
            for new in swaps.get(type(old), ()):
                yield remade(node, ops=[*node.ops[:at], new(), *node.ops[at + 1 :]])


@_operator("return a < b", "return str(a) < str(b)")
def compared_as_text(place: Place) -> Iterator[str]:
    if isinstance(node := place.node, ast.Compare) and isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
        left, *rest = (ast.Call(ast.Name("str"), [each], []) for each in (node.left, *node.comparators))
        yield remade(node, left=left, comparators=rest)


@_operator("return a == b", "return abs(a - b) <= 1")
def loose_equality(place: Place) -> Iterator[str]:
    if isinstance(node := place.node, ast.Compare) and [type(each) for each in node.ops] == [ast.Eq]:
        left, right = text(node.left), text(node.comparators[0])
        yield from (f"abs({left} - {right}) <= 1", f"{left}[:1] == {right}[:1]", f"{left} in {right}")


@_operator("return a or b", "return bool(a) != bool(b)")
def exclusive_connective(place: Place) -> Iterator[str]:
    if isinstance(node := place.node, ast.BoolOp) and len(node.values) == 2:
        left, right = map(text, node.values)
        yield f"bool({left}) {'!=' if isinstance(node.op, ast.Or) else '=='} bool({right})"


@_operator("return a and b", "return a and not b")
def negated_condition(place: Place) -> Iterator[str]:
    if place.field in ("test", "ifs") or isinstance(place.parent, ast.BoolOp):
        yield f"not {text(place.node)}"


@_operator("return 1 if a else 2", "return 1 if a and b else 2")
def extra_condition(place: Place) -> Iterator[str]:
    if place.field in ("test", "ifs"):
        for name in _parameters(place):
            yield from (f"{text(place.node)} and {name}", f"{text(place.node)} or not {name}")


@_operator("a += b", "a += b\na += b")
def repeated_statement(place: Place) -> Iterator[str]:
    if isinstance(place.node, ast.AugAssign | ast.Assign | ast.Expr | ast.Delete | ast.If):
        yield f"{ast.unparse(place.node)}\n{ast.unparse(place.node)}"


@_operator("a.append(b)", "if b:\n    a.append(b)")
def skipped_when_empty(place: Place) -> Iterator[str]:
    node = place.node
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and node.value.args:
        yield _guarded(text(node.value.args[-1]), node)
    elif isinstance(node, ast.AugAssign):
        yield _guarded(text(node.target), node)
    elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript):
        yield _guarded(text(node.value), node)


@_operator("a[b] = 1", "if b not in a:\n    a[b] = 1")
def first_write_wins(place: Place) -> Iterator[str]:
    if isinstance(node := place.node, ast.Assign) and isinstance(target := node.targets[0], ast.Subscript):
        yield from (_guarded(f"{text(target.slice)} {test} {text(target.value)}", node) for test in ("not in", "in"))


@_operator("a = b", "a += b")
def accumulated(place: Place) -> Iterator[str]:
    if isinstance(node := place.node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Subscript):
        yield f"{ast.unparse(node.targets[0])} += {text(node.value)}"


@_operator("if a:\n    b = 1\nelse:\n    b = 2", "if a:\n    b = 1\nb = 2")
def lost_else(place: Place) -> Iterator[str]:
    if isinstance(node := place.node, ast.If) and node.orelse:
        yield remade(node, orelse=[])
        yield "\n".join([remade(node, orelse=[]), *map(ast.unparse, node.orelse)])


@_operator("for x in a:\n    b += x", "for x in a:\n    b += x\n    break")
def single_round(place: Place) -> Iterator[str]:
    if isinstance(node := place.node, ast.For):
        yield remade(node, body=[*node.body, ast.Break()])


@_operator("return [x for x in a]", "return [x for x in list(a)[:3]]")
def capped_loop(place: Place) -> Iterator[str]:
    if place.field == "iter":
        yield from (f"list({text(place.node)})[{part}]" for part in (":2", ":3", ":5", "-3:", "::2"))


@_operator("return [x for x in a]", "return [x for x in list(a) + list(a)[-1:]]")
def revisited_item(place: Place) -> Iterator[str]:
    if place.field == "iter":
        items = f"list({text(place.node)})"
        yield from (f"{items} + {items}[-1:]", f"{items}[:1] + {items}", f"{items}[1:] + {items}[:1]")


@_operator("return min(a)", "return list(a)[0]")
def item_for_aggregate(place: Place) -> Iterator[str]:
    if isinstance(node := place.node, ast.Call) and called(node) in ("min", "max", "sum") and len(node.args) == 1:
        yield from (f"list({text(node.args[0])})[{at}]" for at in (0, -1))


@_operator("return a.get(b, 0)", "return a[b]")
def no_default(place: Place) -> Iterator[str]:
    if isinstance(node := place.node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "get":
        yield from (f"{text(node.func.value)}[{text(key)}]" for key in node.args[:1])


@_operator("return {'x': a, 'y': b}", "return {'x': b, 'y': a}")
def crossed_fields(place: Place) -> Iterator[str]:
    if isinstance(node := place.node, ast.Dict):
        for at in range(len(node.values) - 1):
            yield remade(node, values=[*node.values[:at], node.values[at + 1], node.values[at], *node.values[at + 2 :]])


@_operator("return a", "return sorted(a)")
def tidied_result(place: Place) -> Iterator[str]:
    is_field = isinstance(place.parent, ast.Dict) and place.field == "values"
    if (is_field or isinstance(place.parent, ast.Return)) and not isinstance(place.node, ast.Constant | ast.Dict):
        value = text(place.node)
        yield from (f"sorted({value})", f"{value}[::-1]", f"{value}[:4]", f"[_ for _ in {value} if _]")
        yield from (f"{value} or None", f"{{_k: _v for _k, _v in {value}.items() if _v}}")


@_operator("return a", "a = a.strip()\nreturn a")
def tidied_argument(place: Place) -> Iterator[str]:
    if isinstance(place.parent, ast.FunctionDef) and place.node is place.parent.body[0]:
        forms = ("{}.strip()", "{}.lower()", "max({}, 1)", "min({}, 10)", "{}[:4]", "dict(sorted({}.items()))")
        for name in _parameters(place):
            yield from (f"{name} = {form.format(name)}\n{ast.unparse(place.node)}" for form in forms)


@_operator("return a - b", "a, b = b, a\nreturn a - b")
def crossed_parameters(place: Place) -> Iterator[str]:
    if isinstance(place.parent, ast.FunctionDef) and place.node is place.parent.body[0]:
        names = _parameters(place)
        yield from (f"{a}, {b} = {b}, {a}\n{ast.unparse(place.node)}" for a, b in zip(names, names[1:]))


CHANGES = [operator.change for operator in OPERATORS]
