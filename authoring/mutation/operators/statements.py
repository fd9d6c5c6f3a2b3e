"""Mistakes in the order and nesting of statements."""

import ast

from authoring.mutation.operators.registry import Change, Changes, Site, operator
from authoring.mutation.operators.wording import missing
from authoring.source.text import Splice

_Simple = ast.Assign | ast.AugAssign | ast.Expr | ast.Delete | ast.Break | ast.Continue | ast.Raise
_Loop = ast.For | ast.While


def _indent(site: Site, node: ast.AST) -> str:
    return site.source.indent_at(site.source.start(node))


def _moved(site: Site, node: ast.stmt, indent: str) -> str:
    """A statement's text for a place with another indentation."""
    return site.source.segment(node).replace("\n" + _indent(site, node), "\n" + indent)


def _names(node: ast.AST, context: type | tuple[type, ...] = (ast.Load, ast.Store)) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, context)}


def _is_elif(node: ast.AST, site: Site) -> bool:
    return isinstance(node, ast.If) and site.source.text.startswith("elif", site.source.start(node))


def _introduces_a_name(node: ast.stmt, site: Site) -> bool:
    """Dropping or delaying such a statement only raises NameError."""
    if not isinstance(node, ast.Assign) or not site.function:
        return False
    earlier = {
        each.arg if isinstance(each, ast.arg) else each.id
        for each in ast.walk(site.function)
        if isinstance(each, ast.arg) or (isinstance(each, ast.Name) and each.lineno < node.lineno)
    }
    return bool(_names(node, ast.Store) - earlier)


@operator(_Simple | ast.If, "A step is missing", 4, "if a:\n    b += 1", "if a:\n    pass", partial=True)
def dropped_statement(node: ast.stmt, site: Site) -> Changes:
    """A step is missing{place}."""
    if site.function and not _introduces_a_name(node, site) and not _is_elif(node, site):
        blocks = (getattr(site.parent_node, field, None) for field in ("body", "orelse", "finalbody"))
        is_small = site.source.segment(node).count("\n") <= 3 and not getattr(node, "orelse", None)
        title, cause = missing(node)
        text = "pass" if [node] in blocks else ""
        is_small = is_small and not (
            isinstance(node, ast.Assign) and site.function.name == "__init__" and node in site.function.body
        )
        yield Change(site.source.replace(node, text), is_small and not text, title=title, cause=cause)


@operator(ast.stmt, "Two steps are in the wrong order", 5, "a += 1\nb += a", "b += a\na += 1")
def swapped_statements(node: ast.stmt, site: Site) -> Changes:
    """{new} runs too early, before a step that must come first."""
    second = site.following
    if not second or not site.function or isinstance(second, ast.Return) or not _names(node) & _names(second):
        return
    if not (_introduces_a_name(node, site) and _names(node, ast.Store) & _names(second)):
        text = f"{site.source.segment(second)}\n{_indent(site, node)}{site.source.segment(node)}"
        splice = Splice(site.source.start(node), site.source.end(second), text)
        yield Change(splice, text.count("\n") <= 2 and not isinstance(node, _Loop) and not isinstance(second, _Loop))


@operator(
    ast.Break | ast.Continue,
    "A loop is left at the wrong time",
    4,
    "while a:\n    break",
    "while a:\n    continue",
)
def wrong_jump(node: ast.stmt, site: Site) -> Changes:
    """{new} is the wrong way to end this round of the loop."""
    if isinstance(node, ast.Break):
        yield Change(site.source.replace(node, "continue"), cause="{new} goes on with the loop where it should end.")
    else:
        yield Change(site.source.replace(node, "break"), cause="{new} ends the loop where it should only skip an item.")


@operator(
    ast.While, "A step that must repeat is done once", 5, "while a:\n    a -= 1", "if a:\n    a -= 1", partial=True
)
def single_pass(node: ast.While, site: Site) -> Changes:
    """{new} acts at most once, though once is not always enough."""
    start = site.source.start(node)
    yield Splice(start, start + len("while"), "if")


@operator(
    ast.If,
    "Exclusive cases are both applied",
    4,
    "if a:\n    b\nelif c:\n    b",
    "if a:\n    b\nif c:\n    b",
)
def split_chain(node: ast.If, site: Site) -> Changes:
    """{new} is tested even after an earlier case has applied."""
    if _is_elif(node, site):
        start = site.source.start(node)
        yield Splice(start, start + len("elif"), "if")


@operator(
    ast.If,
    "Independent cases exclude each other",
    4,
    "if a:\n    b\nif c:\n    b",
    "if a:\n    b\nelif c:\n    b",
)
def joined_chain(node: ast.If, site: Site) -> Changes:
    """{new} is skipped whenever the case before it applies."""
    if isinstance(site.following, ast.If) and not node.orelse:
        start = site.source.start(site.following)
        yield Splice(start, start + len("if"), "elif")


@operator(_Loop | ast.If, "A step is outside its block", 4, "if a:\n    b\n    c", "if a:\n    b\nc")
def dedented(node: ast.For | ast.While | ast.If, site: Site) -> Changes:
    """{new} runs outside the block that it belongs to."""
    if len(node.body) > 1 and not node.orelse:
        *_, kept, last = node.body
        text = f"\n{_indent(site, node)}{_moved(site, last, _indent(site, node))}"
        when = "whether or not the test before it holds" if isinstance(node, ast.If) else "after the loop, not in it"
        splice = Splice(site.source.end(kept), site.source.end(last), text)
        yield Change(splice, text.count("\n") <= 2, cause=f"{{new}} is indented too little, so it runs {when}.")


@operator(_Loop | ast.If, "A step is inside the wrong block", 4, "if a:\n    b\nc", "if a:\n    b\n    c")
def indented(node: ast.For | ast.While | ast.If, site: Site) -> Changes:
    """{new} runs inside a block that it is no part of."""
    if site.following and not node.orelse:
        indent = _indent(site, node.body[0])
        text = f"\n{indent}{_moved(site, site.following, indent)}"
        when = "only if the test before it holds" if isinstance(node, ast.If) else "inside the loop, not after it"
        splice = Splice(site.source.end(node), site.source.end(site.following), text)
        is_natural = text.count("\n") == 1 and not (isinstance(node, ast.If) and isinstance(site.following, ast.Return))
        yield Change(splice, is_natural, cause=f"{{new}} is indented too far, so it runs {when}.")


@operator(
    _Loop,
    "A loop stops early",
    3,
    "for a in b:\n    if a:\n        c",
    "for a in b:\n    if a:\n        c\n        break",
)
def early_exit(node: ast.For | ast.While, site: Site) -> Changes:
    """A {new} ends the loop while there is still work to do."""
    for branch in node.body:
        if isinstance(branch, ast.If) and isinstance(last := branch.body[-1], ast.Assign | ast.AugAssign | ast.Expr):
            text = f"{site.source.segment(last)}\n{_indent(site, last)}break"
            yield Change(site.source.replace(last, text), is_natural=False)


@operator(
    _Loop, "State leaks between rounds", 5, "for a in b:\n    c = 0\n    c += a", "c = 0\nfor a in b:\n    c += a"
)
def hoisted_reset(node: ast.For | ast.While, site: Site) -> Changes:
    """{new} runs only once, so each round starts with what the last one left."""
    source = site.source
    for reset, following in zip(node.body, node.body[1:]):
        if isinstance(reset, ast.Assign) and not _names(reset.value):
            head = source.text[source.start(node) : source.start(reset)]
            text = f"{source.segment(reset)}\n{_indent(site, node)}{head}"
            yield Splice(source.start(node), source.start(following), text)
