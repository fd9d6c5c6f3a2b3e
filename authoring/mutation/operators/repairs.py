"""Mistakes that people and models make when they write a repair: floats for exact numbers, caps, and loose parsing.

They are wrong on few inputs, and those are often large. So they only guide the search for hidden checks.
"""

import ast
from collections.abc import Iterator
from itertools import permutations

from authoring.mutation.operators.registry import FOR_REPAIRS, Site, code, operator
from authoring.source.text import last_name

_CAP = 40


def _factors(node: ast.expr) -> list[str]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        return [code(node.left), code(node.right)]
    return [code(node)]


def _division(node: ast.BinOp | ast.Call) -> tuple[ast.expr, str, str] | None:
    """The dividend and the divisor of a floor division, and the code that follows its quotient."""
    if isinstance(node, ast.BinOp):
        return (node.left, code(node.right), "") if isinstance(node.op, ast.FloorDiv) else None
    if last_name(node) != "divmod" or len(node.args) != 2:
        return None
    return node.args[0], code(node.args[1]), f", {code(node.args[0])} % {code(node.args[1])}"


@operator(
    ast.BinOp | ast.Call, "A quotient passes through a float", FOR_REPAIRS, "return a // b", "return int(a / b // 1)"
)
def float_quotient(node: ast.BinOp | ast.Call, site: Site) -> Iterator[str]:
    if division := _division(node):
        dividend, divisor, remainder = division
        yield f"int({code(dividend)} / {divisor} // 1){remainder}"
    elif isinstance(node, ast.Call) and last_name(node) == "Fraction" and len(node.args) in (1, 2):
        yield " / ".join([*map(code, node.args), "1"][:2])


@operator(
    ast.BinOp | ast.Call, "A share is taken as a float", FOR_REPAIRS, "return a * b // c", "return int(a / c * b // 1)"
)
def float_product(node: ast.BinOp | ast.Call, site: Site) -> Iterator[str]:
    if division := _division(node):
        (product, divisor, remainder), addend = division, ""
        if isinstance(product, ast.BinOp) and isinstance(product.op, ast.Add):
            addend, product = f" + {code(product.right)} / {divisor}", product.left
        for first, second in permutations(_factors(product), 2):
            yield f"int(({first} / {divisor} * {second}{addend}) // 1){remainder}"


@operator(
    ast.Compare,
    "A ratio is compared as a float",
    FOR_REPAIRS,
    "return a * b < c",
    "return a < c / b if b else a * b < c",
)
def float_ratio(node: ast.Compare, site: Site) -> Iterator[str]:
    if len(node.ops) > 1 or isinstance(node.ops[0], ast.In | ast.NotIn | ast.Is | ast.IsNot):
        return
    sign = ast.unparse(ast.Compare(ast.Name(""), node.ops, [ast.Name("")]))
    sides = _factors(node.left), _factors(node.comparators[0])
    for product, other, order in ((*sides, 1), (*sides[::-1], -1)):
        for kept, divisor in permutations(product, 2):
            ratios = [f"{first} / {divisor} * {second}" for first, second in permutations(other, 2)]
            ratios = [*ratios, f"round({' * '.join(other)} / {divisor}, 2)"] if ratios else [f"{other[0]} / {divisor}"]
            yield from (f"{sign.join((kept, ratio)[::order])} if {divisor} else {code(node)}" for ratio in ratios)


@operator(
    ast.expr,
    "A loop has a cap",
    FOR_REPAIRS,
    "return [x for x in a]",
    "return [x for x in (_ for __, _ in zip(range(40), a))]",
)
def capped_loop(node: ast.expr, site: Site) -> Iterator[str]:
    if isinstance(site.parent_node, ast.For | ast.comprehension) and site.parent_node.iter is node:
        yield f"(_ for __, _ in zip(range({_CAP}), {code(node)}))"


@operator(ast.Call, "Text is parsed too loosely", FOR_REPAIRS, "return a.isdigit()", "return a.lstrip('+-').isdigit()")
def loose_parsing(node: ast.Call, site: Site) -> Iterator[str]:
    if isinstance(node.func, ast.Attribute):
        text, arguments = code(node.func.value), list(map(ast.unparse, node.args))
        if node.func.attr in ("isdigit", "isdecimal", "isnumeric"):
            yield from (f"{text}.lstrip('+-').isdigit()", f"{text}.replace('_', '').strip().isdigit()")
        elif node.func.attr == "split" and arguments in ([], ["'\\n'"]):
            yield f"{text}.splitlines()" if arguments else f"[_ for _ in {text}.split(' ') if _]"


@operator(ast.Name, "An argument has a cap", FOR_REPAIRS, "return a + 1", "return min(a, 200) + 1")
def capped_argument(node: ast.Name, site: Site) -> Iterator[str]:
    is_a_number = isinstance(site.parent_node, ast.BinOp | ast.Compare)
    if is_a_number and site.function and node.id in [each.arg for each in site.function.args.args]:
        yield f"min({node.id}, {5 * _CAP})"
