"""Mutation operators that imitate the slips of people and models. Each yields replacements for one node."""

import ast
from collections.abc import Iterator

from benchmarks.trees import Change, Place, called, remade, text

SLIPS: list[Change] = []

_NEAR_METHODS = {
    "strip": ("lstrip", "rstrip", "removeprefix"),
    "rstrip": ("lstrip", "removeprefix"),
    "isalnum": ("isalpha", "isidentifier", "islower"),
    "isdigit": ("isalnum", "isprintable"),
    "isascii": ("isprintable",),
    "lower": ("swapcase",),
    "partition": ("rpartition",),
    "rindex": ("index",),
    "startswith": ("endswith", "__contains__", "__eq__"),
}


def _slip(change: Change) -> Change:
    SLIPS.append(change)
    return change


def _is_amount(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) or called(node) in ("min", "max", "len", "int")


def _variables(node: ast.AST) -> list[str]:
    """The parameters and assigned names in it."""
    parameters = [each.arg for each in ast.walk(node) if isinstance(each, ast.arg)]
    stored = [each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)]
    return list(dict.fromkeys(parameters + stored))


def _opening(place: Place) -> list[str]:
    """The function's parameters, if this is its first statement."""
    is_first = isinstance(place.parent, ast.FunctionDef) and place.parent.body[0] is place.node
    return _variables(place.parent.args) if is_first else []


@_slip
def needless_clamp(place: Place) -> Iterator[str]:
    if _is_amount(place.node):
        yield from (form.format(text(place.node)) for form in ("max(0, {})", "max(1, {})", "abs({})", "min({}, 999)"))


@_slip
def narrow_integer(place: Place) -> Iterator[str]:
    if isinstance(place.node, ast.BinOp):
        yield f"{text(place.node)} % 2 ** 32"


@_slip
def rounded_quotient(place: Place) -> Iterator[str]:
    node = place.node
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.FloorDiv):
        quotient = f"{text(node.left)} / {text(node.right)}"
        yield from (
            f"int(round({quotient}, 2))",
            f"int({quotient} + 0.001)",
            f"-(-{text(node.left)} // {text(node.right)})",
        )


@_slip
def zero_taken_for_missing(place: Place) -> Iterator[str]:
    if isinstance(place.node, ast.Name) and isinstance(place.parent, ast.BinOp | ast.Compare):
        yield f"{place.node.id} or 1"


@_slip
def needless_guard(place: Place) -> Iterator[str]:
    if place.field == "test":
        for name in _variables(place.top):
            yield f"bool({name}) and {text(place.node)}"


@_slip
def similar_variable(place: Place) -> Iterator[str]:
    """The name that was introduced just before or after the right one."""
    names = _variables(place.top)
    if isinstance(place.node, ast.Name) and place.node.id in names:
        at = names.index(place.node.id)
        yield from names[max(0, at - 1) : at] + names[at + 1 : at + 2]


@_slip
def tidied_argument(place: Place) -> Iterator[str]:
    for name in _opening(place):
        tidied = [f"{name}.strip()", f"{name}.lower()", f"sorted({name})", f"{name}[:10]", f"min({name}, 100)"]
        tidied += [f"[x for i, x in enumerate({name}) if x not in {name}[:i]]", f"[x for x in {name} if all(x)]"]
        yield from (f"{name} = {each}\n{ast.unparse(place.node)}" for each in tidied)


@_slip
def hasty_shortcut(place: Place) -> Iterator[str]:
    names = _opening(place)
    tests = [f"not {name}" for name in names] + [f"len({name}) == 1" for name in names]
    for test in tests + [f"{first} == {second}" for first, second in zip(names, names[1:])]:
        yield from (f"if {test}:\n    return {value}\n{ast.unparse(place.node)}" for value in ("[]", names[0]))


@_slip
def bounded_loop(place: Place) -> Iterator[str]:
    node = place.node
    if isinstance(node, ast.For):
        yield from (remade(node, iter=ast.parse(f"list({text(node.iter)})[:{n}]").body[0].value) for n in (3, 8, 20))
    elif isinstance(node, ast.While):
        leave = ast.If(ast.UnaryOp(ast.Not(), node.test), [ast.Break()], [])
        for tries in (2, 5, 10):
            loop = ast.parse(f"for _ in range({tries}): pass").body[0]
            yield remade(loop, body=[leave, *node.body])


@_slip
def stops_at_first_match(place: Place) -> Iterator[str]:
    if isinstance(place.node, ast.If) and isinstance(place.parent, ast.For | ast.While):
        yield remade(place.node, body=[*place.node.body, ast.Break()])
        yield remade(place.node, body=[*place.node.body, ast.Continue()])


@_slip
def indented_too_far(place: Place) -> Iterator[str]:
    if isinstance(place.node, ast.For):
        for at, (block, after) in enumerate(zip(place.node.body, place.node.body[1:])):
            if isinstance(block, ast.If | ast.For | ast.While):
                (wider,) = ast.parse(remade(block, body=[*block.body, after])).body
                yield remade(place.node, body=[*place.node.body[:at], wider, *place.node.body[at + 2 :]])


@_slip
def indented_too_little(place: Place) -> Iterator[str]:
    node = place.node
    if isinstance(node, ast.For | ast.If | ast.While) and len(node.body) > 1:
        yield f"{remade(node, body=node.body[:-1])}\n{ast.unparse(node.body[-1])}"


@_slip
def lines_out_of_order(place: Place) -> Iterator[str]:
    node = place.node
    if isinstance(node, ast.For | ast.If | ast.While):
        for at in range(len(node.body) - 1):
            yield remade(node, body=[*node.body[:at], node.body[at + 1], node.body[at], *node.body[at + 2 :]])


@_slip
def pasted_twice(place: Place) -> Iterator[str]:
    if isinstance(place.node, ast.AugAssign | ast.Assign | ast.Expr):
        yield f"{ast.unparse(place.node)}\n{ast.unparse(place.node)}"


@_slip
def compared_as_text(place: Place) -> Iterator[str]:
    node = place.node
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
        left, *others = (ast.Call(ast.Name("str"), [each], []) for each in (node.left, *node.comparators))
        yield remade(node, left=left, comparators=others)
    elif called(node) in ("min", "max", "sorted"):
        yield remade(node, keywords=[ast.keyword("key", ast.Name("str"))])


@_slip
def near_method(place: Place) -> Iterator[str]:
    if isinstance(place.node, ast.Attribute):
        yield from (remade(place.node, attr=other) for other in _NEAR_METHODS.get(place.node.attr, ()))


@_slip
def only_first_occurrences(place: Place) -> Iterator[str]:
    node = place.node
    if called(node) in ("split", "replace"):
        yield from (remade(node, args=[*(node.args or [ast.Constant(None)]), ast.Constant(n)]) for n in (1, 2, 5))


@_slip
def partial_membership(place: Place) -> Iterator[str]:
    if place.field == "comparators" and isinstance(place.parent.ops[0], ast.In | ast.NotIn):
        held = f"list({text(place.node)})"
        yield from (f"{held}[-2:]", f"{held}[1:]", f"{held}[:3]", f"''.join({held})")


@_slip
def lost_brackets(place: Place) -> Iterator[str]:
    node = place.node
    if isinstance(node, ast.BinOp) and isinstance(node.left, ast.BinOp):
        inner = ast.BinOp(node.left.right, node.op, node.right)
        yield ast.unparse(ast.BinOp(node.left.left, node.left.op, inner))
    elif isinstance(node, ast.BinOp) and isinstance(node.right, ast.BinOp):
        inner = ast.BinOp(node.left, node.op, node.right.left)
        yield ast.unparse(ast.BinOp(inner, node.right.op, node.right.right))


@_slip
def wrong_end(place: Place) -> Iterator[str]:
    node = place.node
    if called(node) == "append":
        held, item = text(node.func.value), text(node.args[0])
        yield from (f"{held}.insert(-1, {item})", f"{item} in {held} or {held}.append({item})")
        yield f"len({held}) >= 10 or {held}.append({item})"


@_slip
def tidied_result(place: Place) -> Iterator[str]:
    if isinstance(place.parent, ast.Return):
        result = text(place.node)
        yield from (f"{result} or None", f"{result}[:10]", f"{result}.rstrip('/')", f"[x for x in {result} if x]")


@_slip
def one_value_misremembered(place: Place) -> Iterator[str]:
    """A special case that makes a test pass."""
    if place.field == "test" and isinstance(place.node, ast.Compare):
        left = text(place.node.left)
        yield from (f"{text(place.node)} != ({left} == {value})" for value in (1, 10, 30))
