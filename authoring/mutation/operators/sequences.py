"""Mistakes in what is iterated, indexed and sorted by."""

import ast
from collections.abc import Iterator

from authoring.mutation.operators.registry import Change, Changes, Site, changed, code, is_constant, operator
from authoring.source.text import last_name


def _is_iterated(node: ast.expr, site: Site) -> bool:
    return isinstance(site.parent_node, ast.For | ast.comprehension) and site.parent_node.iter is node


def _shifted(node: ast.expr) -> Iterator[ast.expr]:
    if not isinstance(node, ast.Constant | ast.UnaryOp):
        yield from (ast.BinOp(node, step, ast.Constant(1)) for step in (ast.Add(), ast.Sub()))


@operator(ast.expr, "A loop misses an item", 3, "return [x for x in a]", "return [x for x in a[1:]]")
def truncated_loop(node: ast.expr, site: Site) -> Changes:
    """{new} misses the item at one end."""
    if _is_iterated(node, site) and not (isinstance(node, ast.Call) and last_name(node) == "range"):
        items = f"list({code(node)})" if isinstance(node, ast.Call) else code(node)
        is_natural = isinstance(node, ast.Name | ast.Attribute) or last_name(node) in ("sorted", "split")
        for part in ("[1:]", "[:-1]"):
            yield Change(items + part, is_natural and not isinstance(node, ast.Subscript), code(node) + part)


@operator(ast.expr, "A loop runs in the wrong order", 3, "return [x for x in a]", "return [x for x in sorted(a)]")
def reordered_loop(node: ast.expr, site: Site) -> Changes:
    """{new} takes the items in the wrong order."""
    if _is_iterated(node, site):
        items = f"list({code(node)})" if isinstance(node, ast.Call) else code(node)
        yield Change(f"reversed({items})", is_natural=False)
        if not isinstance(node, ast.Call) or last_name(node) not in ("range", "sorted", "enumerate"):
            yield Change(f"sorted({code(node)})", is_natural=False)


@operator(ast.Call, "A range is off by one", 4, "return range(a)", "return range(1, a)", tuning=True)
def shifted_range(node: ast.Call, site: Site) -> Changes:
    """{new} starts or stops one step away from where it should."""
    if last_name(node) == "range":
        if len(node.args) == 1:
            yield changed(node, args=[ast.Constant(1), *node.args])
        for index, argument in enumerate(node.args[:2]):
            for new in _shifted(argument):
                yield changed(node, args=[*node.args[:index], new, *node.args[index + 1 :]])
    elif last_name(node) == "enumerate" and len(node.args) == 1 and not node.keywords:
        yield changed(node, args=[*node.args, ast.Constant(1)])


@operator(ast.Subscript, "An index or a slice is wrong", 3, "return a[b:]", "return a[b + 1:]")
def shifted_index(node: ast.Subscript, site: Site) -> Changes:
    """{new} takes the wrong item or part."""
    index, is_read = node.slice, isinstance(node.ctx, ast.Load)
    if isinstance(index, ast.Slice):
        for new in _shifted(index.lower) if index.lower else ():
            yield changed(node, slice=ast.Slice(new, index.upper, index.step))
        for new in _shifted(index.upper) if index.upper else ():
            yield changed(node, slice=ast.Slice(index.lower, new, index.step))
        yield Change(code(node.value), all(is_constant(each) for each in (index.lower, index.upper) if each))
    elif isinstance(index, ast.Name):
        yield Change(changed(node, slice=ast.BinOp(index, ast.Sub(), ast.Constant(1))), is_natural=False)
    elif ast.unparse(index) in ("0", "-1"):
        yield Change(changed(node, slice=ast.Constant(-1 - ast.literal_eval(index))), is_read)


@operator(ast.Tuple | ast.List | ast.Set, "An entry is missing", 4, "return (a, b, c)", "return (a, b)", partial=True)
def dropped_entry(node: ast.Tuple | ast.List | ast.Set, site: Site) -> Changes:
    """{new} lacks an entry."""
    if isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and 1 < len(node.elts) <= 12:
        # A record that lacks a field only crashes.
        parent = site.parent_node
        is_a_list_of_cases = isinstance(parent, ast.Compare | ast.For | ast.Lambda | ast.ExceptHandler) or (
            last_name(parent or node) in ("isinstance", "startswith", "endswith")
            or (len(node.elts) > 2 and all(type(getattr(each, "value", None)) is str for each in node.elts))
        )
        for dropped in node.elts:
            kept = [entry for entry in node.elts if entry is not dropped]
            spelling = code(kept[0]) if len(kept) == 1 and not isinstance(parent, ast.Compare | ast.For) else ""
            yield Change(changed(node, elts=kept), is_a_list_of_cases, spelling)


@operator(ast.Tuple | ast.List, "Two entries have changed places", 3, "return (a, b)", "return (b, a)")
def swapped_entries(node: ast.Tuple | ast.List, site: Site) -> Changes:
    """Two entries of {new} have changed places."""
    for index in range(min(len(node.elts) - 1, 6)):
        pair = node.elts[index : index + 2]
        swapped = changed(node, elts=[*node.elts[:index], *reversed(pair), *node.elts[index + 2 :]])
        yield Change(swapped, len(node.elts) <= 3 and isinstance(site.parent_node, ast.Return | ast.Lambda))


@operator(ast.expr, "Ties go the wrong way", 4, "return lambda x: (a, b)", "return lambda x: (a, -b)")
def reversed_key(node: ast.expr, site: Site) -> Changes:
    """One part of the key {new} sorts in the wrong direction."""
    in_key = site.parent and isinstance(site.parent.parent_node, ast.Lambda)
    if in_key and isinstance(site.parent_node, ast.Tuple) and not isinstance(node, ast.UnaryOp):
        yield f"-{code(node)}"
