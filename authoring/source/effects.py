"""Which of a module's values a top-level statement alters, as in `TABLE[k] = v` or `fill(TABLE)`.

It is read off the text, since the code may not be run here, and it errs towards "alters".
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from authoring.source.scopes import parameters
from authoring.source.statement import Statement
from authoring.source.text import Comprehension, Definition, Function

_READING_METHODS = {"get", "items", "keys", "values", "index", "count", "copy"}
_ALTERING_METHODS = {"append", "add", "extend", "insert", "update", "setdefault", "pop", "popleft", "popitem", "remove"}
_ALTERS_FIRST_ARGUMENT = {"next", "setattr", "shuffle", "heappop", "heappush"}
_ONLY_SHOWS = {"print", "pprint"}
_CONSTRUCTORS = {"__new__", "__init__", "__post_init__"}


class Effects:
    """Calls whose result is thrown away always count. With `all_calls`, so do those whose result is used."""

    def __init__(self, statements: Sequence[Statement], *, all_calls: bool) -> None:
        self._all_calls = all_calls
        self._imported = {name for each in statements for name in each.imports if name in each.binds}
        self._definitions = {each.node.name: each for each in statements if isinstance(each.node, Definition)}
        self._methods: dict[str, list[tuple[Function, Statement]]] = defaultdict(list)
        for each in self._definitions.values():
            for method in _methods_of(each.node):
                self._methods[method.name].append((method, each))
        self._aliases = [
            pair for each in statements if isinstance(each.node, ast.Assign) for pair in _aliases(each.node)
        ]
        self._lists_subclasses = any("__subclasses__" in each.text for each in statements)
        self._known: dict[ast.AST, set[str]] = {}

    def of(self, statement: Statement) -> set[str]:
        if isinstance(statement.node, Definition):
            return {*self._by_decorators(statement.node), *self._by_subclassing(statement.node)}
        return _through(self._aliases, self._altered_in(statement.node))

    def _by_decorators(self, node: Definition) -> Iterator[str]:
        for decorator in node.decorator_list:
            function = decorator.func if isinstance(decorator, ast.Call) else decorator
            if isinstance(function, ast.Attribute) and _root(function) not in self._imported:
                yield _root(function)
            yield from self._by_callees(decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], []))

    def _by_subclassing(self, node: Definition) -> Iterator[str]:
        for base in map(_root, getattr(node, "bases", ())):
            if parent := self._definitions.get(base):
                hooks = [method for method in _methods_of(parent.node) if method.name == "__init_subclass__"]
                if hooks or self._lists_subclasses:
                    yield base
                for hook in hooks:
                    yield from self._altered_in(hook) - parent.locals

    def _altered_in(self, code: ast.AST) -> set[str]:
        """The names, local ones too, whose values running this statement or function may alter."""
        if code not in self._known:
            altered = self._known[code] = set()  # a recursive call sees what is known so far
            discarded = {node.value for node in ast.walk(code) if isinstance(node, ast.Expr)}
            discarded |= {getattr(node, "elt", node) for node in discarded if isinstance(node, Comprehension)}
            for node in ast.walk(code):
                if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
                    altered.add(_root(node))
                elif isinstance(node, ast.Global):
                    altered.update(node.names)
                elif isinstance(node, ast.Call) and (node in discarded or self._all_calls):
                    altered.update([*self._by_callees(node), *self._by_library(node, is_discarded=node in discarded)])
            altered |= _through(list(_aliases(code)), altered)
        return self._known[code]

    def _by_callees(self, call: ast.Call) -> Iterator[str]:
        """What the module's own functions alter: its values, and the arguments that they are given."""
        for function, home, receiver in self._callees(call.func):
            altered = self._altered_in(function)
            yield from altered - home.locals
            given = dict(zip((each.arg for each in parameters(function.args)), [*receiver, *call.args]))
            given |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
            yield from (_root(value) for name, value in given.items() if name in altered)

    def _callees(self, called: ast.expr) -> list[tuple[Function, Statement, list[ast.expr]]]:
        if isinstance(called, ast.Attribute):
            return [(method, home, [called.value]) for method, home in self._methods.get(called.attr, ())]
        home = self._definitions.get(_root(called))
        if home is None:
            return []
        if isinstance(home.node, Function):
            return [(home.node, home, [])]
        return [
            (method, home, [ast.Constant(None)]) for method in _methods_of(home.node) if method.name in _CONSTRUCTORS
        ]

    def _by_library(self, call: ast.Call, *, is_discarded: bool) -> Iterator[str]:
        """What a function or method that the module doesn't define is likely to alter."""
        name, root = _called_name(call), _root(call)
        first_argument = {_root(argument) for argument in call.args[:1]}
        if name in _ALTERS_FIRST_ARGUMENT:
            yield from first_argument
        if isinstance(call.func, ast.Attribute) and root not in self._imported:
            if name in _ALTERING_METHODS or (is_discarded and name not in _READING_METHODS):
                yield root
        elif is_discarded and name not in _ONLY_SHOWS and root not in self._definitions:
            yield root
            yield from first_argument - self._definitions.keys()


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _called_name(call: ast.Call) -> str:
    return call.func.attr if isinstance(call.func, ast.Attribute) else _root(call)


def _methods_of(node: ast.stmt) -> list[Function]:
    return [each for each in node.body if isinstance(each, Function)] if isinstance(node, ast.ClassDef) else []


def _names(node: ast.AST) -> set[str]:
    called = {each.func for each in ast.walk(node) if isinstance(each, ast.Call)}
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and each not in called}


def _aliases(code: ast.AST) -> Iterator[tuple[set[str], set[str]]]:
    """Names, and the values that they may be a part of, as after `row = GRID[0]` or `for row in GRID`."""
    for node in ast.walk(code):
        if isinstance(node, ast.For | ast.comprehension):
            if not isinstance(node.iter, ast.Call) or _called_name(node.iter) != "range":
                yield _names(node.target), _names(node.iter)
        elif isinstance(node, ast.Assign):
            targets = {target.id for target in node.targets if isinstance(target, ast.Name)}
            if not isinstance(node.value, ast.Call) or _called_name(node.value) in ("get", "setdefault", "getcontext"):
                yield targets, {_root(node.value)}


def _through(aliases: Sequence[tuple[set[str], set[str]]], names: Iterable[str]) -> set[str]:
    found = set(names)
    while more := {whole for parts, wholes in aliases if parts & found for whole in wholes} - found:
        found |= more
    return found - {""}
