"""Slips in what is iterated, indexed and sorted by."""

import ast
from collections.abc import Iterator

from authoring.mutation.operators.registry import Site, called_name, changed, code, operator


def _is_iterated(node: ast.expr, site: Site) -> bool:
    return isinstance(site.parent_node, ast.For | ast.comprehension) and site.parent_node.iter is node


def _shifted(node: ast.expr) -> Iterator[ast.expr]:
    if not isinstance(node, ast.Constant | ast.UnaryOp):
        yield from (ast.BinOp(node, step, ast.Constant(1)) for step in (ast.Add(), ast.Sub()))


@operator(ast.expr, "A loop misses an item", 3, "return [x for x in a]", "return [x for x in a[1:]]")
def truncated_loop(node: ast.expr, site: Site) -> Iterator[str]:
    if _is_iterated(node, site) and not (isinstance(node, ast.Call) and called_name(node) == "range"):
        items = f"list({code(node)})" if isinstance(node, ast.Call) else code(node)
        yield from (f"{items}[1:]", f"{items}[:-1]")


@operator(ast.expr, "A loop runs in the wrong order", 3, "return [x for x in a]", "return [x for x in sorted(a)]")
def reordered_loop(node: ast.expr, site: Site) -> Iterator[str]:
    if _is_iterated(node, site):
        yield f"reversed(list({code(node)}))" if isinstance(node, ast.Call) else f"reversed({code(node)})"
        if not isinstance(node, ast.Call) or called_name(node) not in ("range", "sorted", "enumerate"):
            yield f"sorted({code(node)})"


@operator(ast.Call, "A range is off by one", 4, "return range(a)", "return range(1, a)")
def shifted_range(node: ast.Call, site: Site) -> Iterator[str]:
    if called_name(node) == "range":
        if len(node.args) == 1:
            yield changed(node, args=[ast.Constant(1), *node.args])
        for index, argument in enumerate(node.args[:2]):
            for new in _shifted(argument):
                yield changed(node, args=[*node.args[:index], new, *node.args[index + 1 :]])
    elif called_name(node) == "enumerate" and len(node.args) == 1 and not node.keywords:
        yield changed(node, args=[*node.args, ast.Constant(1)])


@operator(ast.Subscript, "An index is off by one", 3, "return a[b:]", "return a[b + 1:]")
def shifted_index(node: ast.Subscript, site: Site) -> Iterator[str]:
    index = node.slice
    if isinstance(index, ast.Slice):
        for new in _shifted(index.lower) if index.lower else ():
            yield changed(node, slice=ast.Slice(new, index.upper, index.step))
        for new in _shifted(index.upper) if index.upper else ():
            yield changed(node, slice=ast.Slice(index.lower, new, index.step))
        yield code(node.value)
    elif isinstance(index, ast.Name):
        yield changed(node, slice=ast.BinOp(index, ast.Sub(), ast.Constant(1)))
    elif ast.unparse(index) in ("0", "-1"):
        yield changed(node, slice=ast.Constant(-1 - ast.literal_eval(index)))


@operator(ast.Tuple | ast.List | ast.Set, "An entry is missing", 4, "return (a, b, c)", "return (a, b)")
def dropped_entry(node: ast.Tuple | ast.List | ast.Set, site: Site) -> Iterator[str]:
    if isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and 1 < len(node.elts) <= 12:
        for dropped in node.elts:
            yield changed(node, elts=[entry for entry in node.elts if entry is not dropped])


@operator(ast.Tuple | ast.List, "Two entries have changed places", 3, "return (a, b)", "return (b, a)")
def swapped_entries(node: ast.Tuple | ast.List, site: Site) -> Iterator[str]:
    for index in range(min(len(node.elts) - 1, 6)):
        pair = node.elts[index : index + 2]
        yield changed(node, elts=[*node.elts[:index], *reversed(pair), *node.elts[index + 2 :]])


@operator(ast.expr, "Ties go the wrong way", 4, "return lambda x: (a, b)", "return lambda x: (a, -b)")
def reversed_key(node: ast.expr, site: Site) -> Iterator[str]:
    in_key = site.parent and isinstance(site.parent.parent_node, ast.Lambda)
    if in_key and isinstance(site.parent_node, ast.Tuple) and not isinstance(node, ast.UnaryOp):
        yield f"-{code(node)}"
