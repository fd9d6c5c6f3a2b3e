"""Carry an old change over to today's code. All texts are bare: one line for each statement, and no prose."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher

from authoring.source.diffs import Hunk, hunks
from authoring.source.text import Function

Parts = Sequence[str]
_TOKEN = re.compile(r"""^ +|\w*'(?:\\.|[^'\\\n])*'|\w*"(?:\\.|[^"\\\n])*"|\w+|[-+*/<>=!]+|.|\n""", re.MULTILINE)


def undone(today: str, after: str, before: str) -> str:
    """Today's code without what a commit did. Where later commits changed the same place, it is as it was before."""
    base, ours, theirs = (re.findall(".*\n", each) for each in (after, today, before))
    return "".join(_merged(base, ours, theirs, _by_token) or ())


def _by_token(after: Parts, today: Parts, before: Parts) -> Parts:
    if not len(after) == len(today) == len(before):
        return before
    base, ours, theirs = (_TOKEN.findall("".join(each)) for each in (after, today, before))
    return _merged(base, ours, theirs, lambda *_: None) or before


def _merged(base: Parts, ours: Parts, theirs: Parts, settle: Callable[..., Parts | None]) -> list[str] | None:
    """A three-way merge, in which `settle` is asked about each stretch that both sides changed."""
    sides = [(hunk, side) for side in (ours, theirs) for hunk in hunks(base, side, one_by_one=True)]
    merged, position = list[str](), 0
    for start, end, group in _overlapping(sides):
        own, other = (_applied(base, start, end, [h for h, s in group if s is side], side) for side in (ours, theirs))
        old = list(base[start:end])
        chosen = own if other in (old, own) else other if own == old else settle(old, own, other)
        if chosen is None:
            return None
        merged += [*base[position:start], *chosen]
        position = end
    return [*merged, *base[position:]]


def _overlapping(sides: list[tuple[Hunk, Parts]]) -> Iterator[tuple[int, int, list[tuple[Hunk, Parts]]]]:
    group, start, end = list[tuple[Hunk, Parts]](), 0, 0
    for hunk, side in sorted(sides, key=lambda each: each[0]):
        if group and hunk.start >= end and (hunk.start, hunk.end) != (start, end):
            yield start, end, group
            group = []
        start, end = (start, max(end, hunk.end)) if group else (hunk.start, hunk.end)
        group.append((hunk, side))
    if group:
        yield start, end, group


def _applied(base: Parts, start: int, end: int, chosen: Sequence[Hunk], side: Parts) -> list[str]:
    parts = list[str]()
    for hunk in chosen:
        parts += [*base[start : hunk.start], *side[hunk.new_start : hunk.new_end]]
        start = hunk.end
    return [*parts, *base[start:end]]


def with_names_of(today: str, old: str) -> str:
    """Old code, with each local variable called what stands in its place today."""
    tree, functions = ast.parse(old), functions_in(ast.parse(today))
    for name, function in functions_in(tree).items():
        renames = _renames(function, functions[name]) if name in functions else {}
        for node, field in _named(function):
            setattr(node, field, renames.get(getattr(node, field), getattr(node, field)))
    return ast.unparse(tree) + "\n"


def functions_in(tree: ast.Module) -> dict[str, Function]:
    """Those at the top level, and methods, as `Class.method`."""
    scopes = [("", tree.body), *((f"{each.name}.", each.body) for each in tree.body if isinstance(each, ast.ClassDef))]
    return {owner + each.name: each for owner, body in scopes for each in body if isinstance(each, Function)}


def _named(function: Function) -> Iterator[tuple[ast.AST, str]]:
    for node in ast.walk(function):
        if isinstance(node, ast.Name | ast.arg):
            yield node, "id" if isinstance(node, ast.Name) else "arg"


def _locals(function: Function) -> set[str]:
    is_global = any(isinstance(node, ast.Global) for node in ast.walk(function))
    stored = (getattr(a, b) for a, b in _named(function) if not isinstance(getattr(a, "ctx", None), ast.Load))
    return set() if is_global else set(stored)


def _renames(old: Function, new: Function) -> dict[str, str]:
    gone, come = _locals(old) - _locals(new), _locals(new) - {getattr(*each) for each in _named(old)}
    if not (gone and come):
        return {}
    ours, theirs = (re.findall(r"\.?\w+|\S", ast.unparse(each)) for each in (old, new))
    blanked = [["" if word in gone | come else word for word in each] for each in (ours, theirs)]
    blocks = SequenceMatcher(None, blanked[0], blanked[1], autojunk=False).get_matching_blocks()
    votes = Counter((ours[a + at], theirs[b + at]) for a, b, size in blocks for at in range(size))
    found: dict[str, str] = {}
    for (name, other), _ in votes.most_common():
        if name in gone and other in come and name not in found and other not in found.values():
            found[name] = other
    return found
