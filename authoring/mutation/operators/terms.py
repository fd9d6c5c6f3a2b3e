"""Mistakes in constants and variables."""

import ast
import re
from functools import lru_cache

from authoring.mutation.operators.registry import Change, Changes, Site, operator
from authoring.source.text import last_name

_NEAREST_VARIABLES = 3
_SHORTEST_ALPHABET = 10
_MEMBERSHIP = (ast.In, ast.NotIn)
_PATTERN_MISTAKES = {
    ("+", "*"): "lets a part be empty that must occur at least once",
    ("*", "+"): "demands a part that may be absent",
    ("+", ""): "lets a part occur just once that may repeat",
    ("?", ""): "lacks a `?`",
    ("^", ""): "lacks a `^`",
    ("$", ""): "lacks a `$`",
    ("\\b", ""): "lacks a word boundary",
    ("\\d", "\\w"): "accepts letters where only digits belong",
}


@operator(ast.Constant, "A number is wrong", 3, "return a + 14", "return a + 13", tuning=True)
def wrong_number(node: ast.Constant, site: Site) -> Changes:
    """The number {new} is wrong."""
    if type(node.value) is int:
        for new in (node.value + 1, node.value - 1):
            # People miss a limit or a starting value by one, but not a factor or a table's entry.
            is_a_start = (
                bool(site.function) and isinstance(site.parent_node, ast.Assign) and {node.value, new} == {0, 1}
            )
            is_a_step = isinstance(site.parent_node, ast.BinOp | ast.UnaryOp)
            is_natural = is_a_start or (site.is_a_limit and new >= 0 and not is_a_step)
            yield Change(repr(new), is_natural, title="A number is off by one", cause="The number {new} is off by one.")
        if node.value > 2:
            yield Change("0", is_natural=False)
    elif type(node.value) is float:
        yield from (Change(repr(new), is_natural=False) for new in (node.value * 2 or 1.0, node.value / 2))


@operator(ast.Constant, "A constant has the wrong scale", 2, "return a + 100", "return a + 10")
def wrong_scale(node: ast.Constant, site: Site) -> Changes:
    """The number {new} is of the wrong size."""
    if type(node.value) is int and node.value > 2:
        yield from (Change(repr(new), is_natural=False) for new in (node.value * 2, node.value // 2))
        if node.value % 10 == 0:
            yield Change(repr(node.value // 10), node.value % 100 == 0 and isinstance(site.parent_node, ast.BinOp))


@operator(ast.Constant, "A flag or a starting value is wrong", 3, "return True", "return False")
def wrong_default(node: ast.Constant, site: Site) -> Changes:
    """{new} is the wrong value."""
    if type(node.value) is bool:
        yield Change(repr(not node.value), not isinstance(site.parent_node, ast.Return | ast.arguments))
    elif node.value is None and not isinstance(site.parent_node, ast.Compare):
        yield Change("0", is_natural=False)


@operator(ast.Constant, "A piece of text is wrong", 2, "return a.strip('xy')", "return a.strip('x')", partial=True)
def wrong_text(node: ast.Constant, site: Site) -> Changes:
    """The text {new} is not quite the right one."""
    text = node.value
    is_key = isinstance(site.parent_node, ast.Subscript) or node in getattr(site.parent_node, "keys", ())
    if isinstance(text, str) and not is_key:
        # A set of characters may lack one, but a word that lacks a letter is only a typo.
        parent = site.parent_node
        is_searched = isinstance(parent, ast.Compare) and parent.left is not node and type(parent.ops[0]) in _MEMBERSHIP
        is_stripped = isinstance(parent, ast.Call) and last_name(parent).endswith("strip")
        is_an_alphabet = isinstance(parent, ast.Assign) and len(text) >= _SHORTEST_ALPHABET
        is_a_set = len(set(text)) == len(text) > 1 and (is_searched or is_stripped or is_an_alphabet)
        words = ("A character is not listed", "{new} leaves out a character.") if is_a_set else ("", "")
        yield Change(repr(text[:-1] if text else " "), is_a_set, "", *words)
        if len(text) > 1 and isinstance(parent, ast.Call | ast.Assign | ast.Compare):
            yield Change(repr(text[1:]), is_natural=False)


@operator(ast.Constant, "A pattern matches the wrong text", 4, "return '\\\\d+'", "return '\\\\d*'")
def wrong_pattern(node: ast.Constant, site: Site) -> Changes:
    """The pattern {new} does not match quite the right texts."""
    text = node.value
    if isinstance(text, str) and len(text) > 2 and ("\\" in text or "[" in text):
        is_one_string = not re.search(r"""["']\s+r?["']""", site.source.segment(node))
        for index, character in enumerate(text):
            swaps = [(old, new) for old, new in _PATTERN_MISTAKES if text.startswith(old, index)]
            if character in "12345678":
                swaps += [(character, str(int(character) + step)) for step in (1, -1)]
            # Not where it is only a part of the syntax, as in `(?:`, `[^` or `\+`.
            is_natural = not text[:index].endswith(("(", "\\", "(?:", "{")) and not _is_in_a_class(text[:index])
            for old, new in swaps:
                fault = _PATTERN_MISTAKES.get((old, new), "has a wrong digit") if is_natural else ""
                edit = repr(text[:index] + new + text[index + len(old) :])
                yield Change(edit, is_natural and is_one_string, cause=fault and f"The pattern {{new}} {fault}.")


def _is_in_a_class(pattern: str) -> bool:
    return pattern.rfind("[") > pattern.rfind("]")


@operator(ast.Subscript, "The wrong field is read", 3, "return a['x'] + a['y']", "return a['y'] + a['y']")
def wrong_field(node: ast.Subscript, site: Site) -> Changes:
    """{new} reads the wrong field."""
    if isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, str) and site.function:
        siblings = [
            ast.unparse(other)
            for other in ast.walk(site.function)
            if isinstance(other, ast.Subscript)
            and isinstance(other.slice, ast.Constant)
            and ast.dump(other.value) == ast.dump(node.value)
        ]
        yield from list(dict.fromkeys(siblings))[: _NEAREST_VARIABLES + 1]


@lru_cache(maxsize=64)
def _variables(function: ast.FunctionDef) -> tuple[dict[str, int], list[ast.Name]]:
    """The line on which each local is first bound, and every mention of a local."""
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    bound = {node.arg: node.lineno - 1 for node in ast.walk(function) if isinstance(node, ast.arg)}
    for node in sorted(names, key=lambda node: node.lineno):
        if isinstance(node.ctx, ast.Store):
            bound.setdefault(node.id, node.lineno)
    return bound, [node for node in names if node.id in bound]


@operator(ast.Name, "The wrong variable is used", 3, "return a - b", "return b - b")
def wrong_variable(node: ast.Name, site: Site) -> Changes:
    """{new} is the wrong variable."""
    if not site.function or not isinstance(node.ctx, ast.Load):
        return
    bound, mentions = _variables(site.function)
    if node.id in bound:
        # A variable that is indexed or has methods called on it rarely stands in for one that isn't.
        containers = _containers(site.function)
        nearest = sorted(mentions, key=lambda other: abs(other.lineno - node.lineno))
        alike = [
            name
            for name in dict.fromkeys([*(other.id for other in nearest), *bound])
            if name != node.id and bound[name] < node.lineno and (name in containers) == (node.id in containers)
        ]
        yield from (Change(name, _are_twins(node.id, name)) for name in alike[:_NEAREST_VARIABLES])


def _are_twins(first: str, second: str) -> bool:
    """Names get mixed up if they look alike, as `i` and `j` or `row1` and `row2` do."""
    return first[:-1] == second[:-1] and abs(ord(first[-1]) - ord(second[-1])) == 1


@lru_cache(maxsize=64)
def _containers(function: ast.FunctionDef) -> set[str]:
    used: list[ast.expr] = []
    for node in ast.walk(function):
        if isinstance(node, ast.Subscript | ast.Attribute):
            used.append(node.value)
        elif isinstance(node, ast.For | ast.comprehension):
            used.append(node.iter)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
            "len",
            "sum",
            "sorted",
            "enumerate",
        ):
            used += node.args[:1]
    return {node.id for node in used if isinstance(node, ast.Name)}
