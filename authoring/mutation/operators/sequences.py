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
        for part, end in (("[1:]", "first"), ("[:-1]", "last")):
            yield Change(items + part, False, code(node) + part, cause=f"{{new}} leaves out the {end} item.")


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
            yield Change(changed(node, args=[ast.Constant(1), *node.args]), cause="{new} skips the first position.")
        for index, argument in enumerate(node.args[:2]):
            end = "starts" if index == 0 and len(node.args) > 1 else "stops"
            for new in _shifted(argument):
                edit = changed(node, args=[*node.args[:index], new, *node.args[index + 1 :]])
                yield Change(edit, cause=f"{{new}} {end} one step away from where it should.")
    elif last_name(node) == "enumerate" and len(node.args) == 1 and not node.keywords:
        yield Change(changed(node, args=[*node.args, ast.Constant(1)]), cause="{new} counts from one, not from zero.")


@operator(ast.Subscript, "An index or a slice is wrong", 3, "return a[b:]", "return a[b + 1:]")
def shifted_index(node: ast.Subscript, site: Site) -> Changes:
    """{new} takes the wrong item or part."""
    index, is_read = node.slice, isinstance(node.ctx, ast.Load)
    if isinstance(index, ast.Slice):
        for new in _shifted(index.lower) if index.lower else ():
            edit = changed(node, slice=ast.Slice(new, index.upper, index.step))
            yield Change(edit, cause="The slice {new} starts one place away from where it should.")
        for new in _shifted(index.upper) if index.upper else ():
            edit = changed(node, slice=ast.Slice(index.lower, new, index.step))
            yield Change(edit, cause="The slice {new} ends one place away from where it should.")
        bounds = [each for each in (index.lower, index.upper) if each]
        lack = "whole, where only a part of it is needed" if bounds else "as it is, where a slice of it is needed"
        is_natural = is_read and all(map(is_constant, bounds))
        yield Change(code(node.value), is_natural, title="A slice is missing", cause=f"{{new}} is used {lack}.")
    elif isinstance(index, ast.Name):
        yield Change(changed(node, slice=ast.BinOp(index, ast.Sub(), ast.Constant(1))), is_natural=False)
    elif ast.unparse(index) in ("0", "-1"):
        edit = changed(node, slice=ast.Constant(-1 - ast.literal_eval(index)))
        yield Change(edit, is_natural=False, cause="{new} is the item at the wrong end.")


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
        is_of_kinds = all(isinstance(each, ast.Name | ast.Attribute) for each in node.elts)
        words = "", ""
        if isinstance(parent, ast.ExceptHandler):
            words = "An exception is not caught", "Only {new} is caught, though another exception can occur too."
        elif isinstance(parent, ast.Lambda):
            words = "Ties are not broken", "The key {new} lacks a part, so some items compare as equal that should not."
        elif is_a_list_of_cases:
            words = "A case is not listed", "{new} leaves out a value that should be treated in the same way."
        for dropped in node.elts:
            kept = [entry for entry in node.elts if entry is not dropped]
            spelling = code(kept[0]) if len(kept) == 1 and not isinstance(parent, ast.Compare | ast.For) else ""
            is_natural = is_a_list_of_cases and (dropped is node.elts[-1] or len(node.elts) <= 3 and is_of_kinds)
            yield Change(changed(node, elts=kept), is_natural, spelling, *words)


@operator(ast.Tuple | ast.List, "Two entries have changed places", 3, "return (a, b)", "return (b, a)")
def swapped_entries(node: ast.Tuple | ast.List, site: Site) -> Changes:
    """Two entries of {new} have changed places."""
    for index in range(min(len(node.elts) - 1, 6)):
        pair = node.elts[index : index + 2]
        swapped = changed(node, elts=[*node.elts[:index], *reversed(pair), *node.elts[index + 2 :]])
        yield Change(swapped, len(node.elts) <= 3 and isinstance(site.parent_node, ast.Lambda))


@operator(ast.expr, "Ties go the wrong way", 4, "return lambda x: (a, b)", "return lambda x: (a, -b)")
def reversed_key(node: ast.expr, site: Site) -> Changes:
    """{new} makes one part of the key sort in the wrong direction."""
    in_key = site.parent and isinstance(site.parent.parent_node, ast.Lambda)
    if in_key and isinstance(site.parent_node, ast.Tuple) and not isinstance(node, ast.UnaryOp):
        yield f"-{code(node)}"
