"""Edit precision: the share of a candidate's changes that were needed.

A change is a logical line that is added, removed or altered. Lines are read from the syntax tree, so layout, comments
and quotes make no difference. Docstrings, annotations and code that only tries the program out are left out too.
"""

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from math import ceil
from typing import Any

from authoring.scoring.statements import binds, reads, statements_of
from authoring.source.scopes import bound_name
from authoring.source.text import Definition, Import

Line = tuple[Hashable, ...]
_BODIES = ("body", "handlers", "cases", "orelse", "finalbody")
_NO_CHANGE = ("annotation", "returns", "type_comment", "type_params", "simple", "kind", "ctx")


class StoredRepair:
    """The changes from a case's broken code to its fixed code, against which a candidate's are measured."""

    def __init__(self, broken: str, fixed: str, entry: str) -> None:
        self._measures = [_Measure(broken, fixed, entry, only_live) for only_live in (False, True)]

    def precision(self, candidate: str, faults_fixed: int, faults_total: int) -> float:
        """Dead code is a change if it is added, and no less of one if it is the broken code left behind."""
        return min(each.precision(candidate, faults_fixed, faults_total) for each in self._measures)


class _Measure:
    def __init__(self, broken: str, fixed: str, entry: str, only_live: bool) -> None:
        self._broken_code, self._fixed_code, self._entry, self._only_live = broken, fixed, entry, only_live

    def precision(self, candidate: str, faults_fixed: int, faults_total: int) -> float:
        if not faults_fixed or not self._fixed_code:
            return 0.0
        if candidate.strip() == self._fixed_code.strip():
            return 1.0
        if not (lines := self._lines(candidate)):
            return 0.0
        made, needed = edit_distance(self._broken, lines), self._size
        if faults_fixed < faults_total:
            # A record does not say which lines are whose, but the lines that both repairs change show it.
            shared = (made + self._size - edit_distance(self._fixed, lines)) // 2
            needed = shared if shared >= faults_fixed else ceil(self._size * faults_fixed / faults_total)
        return min(1.0, needed / max(made, 1))

    @cached_property
    def _broken(self) -> list[Line]:
        return self._lines(self._broken_code)

    @cached_property
    def _fixed(self) -> list[Line]:
        return self._lines(self._fixed_code)

    @cached_property
    def _size(self) -> int:
        return max(1, edit_distance(self._broken, self._fixed))

    @cached_property
    def _ranks(self) -> dict[str, int]:
        """The order of the broken code's names, and of its classes' members."""
        top = statements_of(self._broken_code) or []
        members = [member for each in top if isinstance(each, ast.ClassDef) for member in each.body]
        return {name: rank for rank, each in reversed([*enumerate([*top, *members])]) for name in binds(each)}

    def _lines(self, code: str) -> list[Line]:
        try:
            statements = _program(statements_of(code) or [], self._entry)
            if self._only_live:
                statements = self._in_use(_reachable(statements))
            lines = [*self._block(self._in_order([each for each in statements if not isinstance(each, Import)]), 0)]
            return [*_imports_in_use(statements, lines), *lines]
        except RecursionError:
            return []

    def _in_use(self, statements: list[Any]) -> list[ast.stmt]:
        """Less the definitions that only dead code names."""
        unused = [each for each in statements if isinstance(each, Definition)]
        found, words = (
            [each for each in statements if not isinstance(each, Definition)],
            set[Hashable]([self._entry, "solve"]),
        )
        while True:
            words.update(*self._block(found, 0))
            if not (found := [each for each in unused if each.name in words]):
                return [each for each in statements if each not in unused]
            unused = [each for each in unused if each.name not in words]

    def _in_order(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        """Moving a definition is no change. One that is new stays behind its neighbour."""
        ranks, rank = {}, -1
        for each in statements:
            name = each.name if isinstance(each, Definition) else min(binds(each), default="")
            ranks[each] = rank = self._ranks.get(name, rank)
        return sorted(statements, key=ranks.__getitem__)

    def _block(self, statements: Sequence[ast.AST], depth: int, *, in_class: bool = False) -> Iterator[Line]:
        for node in _reachable(statements) if self._only_live else statements:
            if isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
                continue
            if isinstance(node, ast.AnnAssign):
                if node.value or in_class:  # there, a bare annotation may be a field
                    yield depth, *_words(ast.Assign([node.target], node.value))  # type: ignore[arg-type]
                continue
            yield depth, *_words(node)
            if isinstance(node, ast.ClassDef):
                yield from self._block(self._in_order(node.body), depth + 1, in_class=True)
                continue
            for name in _BODIES:
                body = getattr(node, name, [])
                is_elif = name == "orelse" and isinstance(node, ast.If) and [*map(type, body)] == [ast.If]
                lines = [*self._block(body, depth + (not is_elif))] if body else []
                if is_elif:
                    lines[0] += ("elif",)
                elif lines and name in ("orelse", "finalbody"):
                    yield depth, name
                yield from lines


def _reachable(block: Sequence[ast.AST]) -> list[ast.AST]:
    """A block less what follows a jump, the branches that a constant rules out, and definitions that are made again."""
    reached: list[ast.AST] = []
    for node in block:
        is_decided = isinstance(node, ast.If | ast.While) and isinstance(node.test, ast.Constant)
        if is_decided and isinstance(node, ast.If):
            reached += _reachable(node.body if ast.literal_eval(node.test) else node.orelse)
        elif not is_decided or ast.literal_eval(node.test):  # type: ignore[attr-defined]
            if isinstance(node, Definition) and not node.decorator_list and node.name not in reads(node):
                reached = [each for each in reached if not isinstance(each, Definition) or each.name != node.name]
            reached.append(node)
        if reached and _jumps(reached[-1]):
            break
    return reached


def _jumps(node: ast.AST) -> bool:
    """Whether the next statement can never be reached."""
    if isinstance(node, ast.While) and isinstance(node.test, ast.Constant):
        return not any(isinstance(each, ast.Break) for each in ast.walk(node))
    if isinstance(node, ast.If | ast.Try):
        others = [node.orelse] if isinstance(node, ast.If) else [each.body for each in node.handlers]
        return all(any(map(_jumps, branch)) for branch in (node.body, *others))
    return isinstance(node, ast.Return | ast.Raise | ast.Break | ast.Continue)


def _words(statement: ast.AST) -> list[Hashable]:
    """A simple statement, or the head of a compound one, as a flat list."""
    words: list[Hashable] = [type(statement).__name__]
    waiting = [value for name, value in ast.iter_fields(statement) if name not in _BODIES and name not in _NO_CHANGE]
    while waiting:
        value = waiting.pop()
        if isinstance(value, ast.AST):
            words.append(type(value).__name__)
            waiting += [getattr(value, name) for name in value._fields if name not in _NO_CHANGE]
        elif isinstance(value, list):
            words.append(len(value))
            waiting += value
        else:
            words += type(value).__name__, value  # 1, 1.0 and True are equal
    return words


def _program(statements: list[ast.stmt], entry: str) -> list[ast.stmt]:
    """The statements, less a demonstration, a test or a script's harness."""
    bound, read = {each: binds(each) for each in statements}, {each: reads(each) for each in statements}

    def closure(
        start: list[ast.stmt], asks: dict[ast.stmt, set[str]], gives: dict[ast.stmt, set[str]]
    ) -> set[ast.stmt]:
        givers = defaultdict(list)
        for each in statements:
            for name in gives[each]:
                givers[name].append(each)
        found = set(start)
        while start:
            start = [each for asker in start for name in asks[asker] for each in givers.pop(name, ())]
            found.update(start)
        return found

    definitions = [each for each in statements if bound[each] & {entry, "solve"} and "__drive__" not in read[each]]
    needed = closure(definitions, read, bound)
    printing = [each for each in statements if not bound[each] and read[each] & {"print", "sys", "__name__"}]
    of_scripts = [each for each in statements if bound[each] & {"N", "__stdout__", "accept"}]
    trying_out = closure([*closure(definitions, bound, read) - needed, *printing, *of_scripts], read, bound) - needed
    return [each for each in statements if each not in trying_out]


def _imports_in_use(statements: list[ast.stmt], lines: list[Line]) -> list[Line]:
    words = set().union(*lines)
    imports = {
        (getattr(each, "module", None) or "", alias.name, alias.asname or "")
        for each in statements
        if isinstance(each, Import)
        for alias in each.names
        if bound_name(alias) in words
    }
    return [*sorted(imports)]


def edit_distance(short: Sequence[Hashable], long: Sequence[Hashable]) -> int:
    """Levenshtein's distance, by Myers's bit vectors (1999). difflib's is not the least, and can take cubic time."""
    if not short:
        return len(long)
    places: dict[Hashable, int] = defaultdict(int)
    for index, item in enumerate(short):
        places[item] |= 1 << index
    every = (1 << len(short)) - 1
    rises, falls = every, 0  # down one column of the usual table
    for item in long:
        matches = places.get(item, 0) | falls
        level = (((matches & rises) + rises) ^ rises) | matches
        grew, shrank = (falls | ~(level | rises)) << 1 | 1, (rises & level) << 1
        rises, falls = (shrank | ~(level | grew)) & every, grew & level & every
    return len(long) + rises.bit_count() - falls.bit_count()
