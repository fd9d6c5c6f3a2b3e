"""Where in a module's values an expression's value may lie, through aliases, containers and the module's functions."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from authoring.source.aliases import Alias, aliases_in, root
from authoring.source.caching import cached_by_code
from authoring.source.scopes import uses_in
from authoring.source.statement import Statement
from authoring.source.text import Definition, Function, last_name

_GIVES_A_PART = {"get", "setdefault", "getcontext", "next", "min", "max", "choice", "getattr", "vars"}
_GIVES_A_COPY = {"list", "tuple", "dict", "deque", "sorted", "reversed", "iter", "copy", "values", "items", "zip"}
_CONSTRUCTORS = {"__new__", "__init__", "__post_init__"}
_DEEPEST = 4


class Part(NamedTuple):
    """A name's value (`depth` 0), or something that lies so many steps inside it."""

    name: str
    depth: int


class Callee(NamedTuple):
    function: Function | ast.Lambda
    receiver: tuple[ast.expr, ...] = ()

    def owns(self, name: str) -> bool:
        return name in _local_names(self.function)


class Sharing:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self.imported = {name for each in statements for name in each.imports if name in each.binds}
        self.definitions = {each.node.name: each for each in statements if isinstance(each.node, Definition)}
        self._methods: dict[str, list[Function]] = defaultdict(list)
        for each in self.definitions.values():
            for method in methods_of(each.node):
                self._methods[method.name].append(method)
        self.assigned: list[Alias] = []
        """The aliases that top-level assignments make."""
        self.left_over: list[Alias] = []
        """Those that loops and other blocks leave behind."""
        self._levels: dict[str, int] = {}
        for each in statements:
            if not isinstance(each.node, Definition):
                (self.assigned if isinstance(each.node, ast.Assign) else self.left_over).extend(aliases_in(each.node))
            for name in each.assigns:
                self._levels[name] = max(self._levels.get(name, 0), _levels_assigned(each.node))
        self._returned: dict[tuple[ast.AST, int], set[Part]] = {}

    def can_change(self, part: Part) -> bool:
        """A number cannot, nor can the numbers in a table that is written out."""
        return part.depth < self._levels.get(part.name, _DEEPEST + 1)

    def callees(self, called: ast.expr) -> list[Callee]:
        if isinstance(called, ast.Lambda):
            return [Callee(called)]
        if isinstance(called, ast.Attribute):
            return [Callee(method, (called.value,)) for method in self._methods.get(called.attr, ())]
        name = root(called)[0]
        if (home := self.definitions.get(name)) is None:
            lambdas = [each.value for each in self.assigned if each.name == name and isinstance(each.value, ast.Lambda)]
            return [callee for each in lambdas for callee in self.callees(each)]
        if isinstance(home.node, Function):
            return [Callee(home.node)]
        constructors = [method for method in methods_of(home.node) if method.name in _CONSTRUCTORS]
        return [Callee(method, (ast.Constant(None),)) for method in constructors]

    def inside(self, node: ast.expr, depth: int = 0) -> set[Part]:
        """What is altered along with an expression's value, or with something so deep in it."""
        name, steps = root(node)
        return {Part(name, min(steps + depth, _DEEPEST)), *self.sources(node, depth)}

    def sources(self, node: ast.expr | None, depth: int) -> Iterator[Part]:
        """Where an expression's value, or something so deep in it, may have come from."""
        steps: Iterable[tuple[ast.expr | None, int]] = ()
        match node:
            case _ if depth < 0:
                return
            case ast.Name() if self.can_change(Part(node.id, min(depth, _DEEPEST))):
                yield Part(node.id, min(depth, _DEEPEST))
            case ast.Subscript() | ast.Attribute() | ast.Starred():
                steps = [(node.value, depth + 1)]
            case ast.NamedExpr():
                steps = [(node.value, depth)]
            case ast.IfExp():
                steps = [(node.body, depth), (node.orelse, depth)]
            case ast.BoolOp():
                steps = [(value, depth) for value in node.values]
            case ast.BinOp() if depth:  # a new container with the same parts
                steps = [(node.left, depth), (node.right, depth)]
            case ast.List(elts=values) | ast.Tuple(elts=values) | ast.Dict(values=values):
                steps = [(value, depth - 1) for value in values]
            case ast.ListComp(elt=value) | ast.GeneratorExp(elt=value) | ast.DictComp(value=value):
                steps = [(value, depth - 1)]
            case ast.Call():
                yield from self._results(node, depth)
        for inner, inner_depth in steps:
            yield from self.sources(inner, inner_depth)

    def _results(self, call: ast.Call, depth: int) -> Iterator[Part]:
        name = last_name(call)
        given = [call.func.value] if isinstance(call.func, ast.Attribute) else []
        given += call.args if not given or root(call)[0] in self.imported else []
        if name in _GIVES_A_PART:
            yield from filter(self.can_change, [Part(root(call)[0], min(depth + 1, _DEEPEST))])
            yield from (part for value in given for part in self.sources(value, depth + 1))
        elif name in _GIVES_A_COPY and depth:
            yield from (part for value in given for part in self.sources(value, depth))
        elif name in self.definitions and isinstance(self.definitions[name].node, ast.ClassDef):
            held = [*call.args, *(keyword.value for keyword in call.keywords)]
            yield from (part for value in held for part in self.sources(value, depth - 1))
        for callee in self.callees(call.func):
            returned = list(self._returned_by(callee.function, min(depth, _DEEPEST)))
            yield from (part for part in returned if not callee.owns(part.name))
            for value, inner_depth in given_for(returned, callee, call):
                yield from self.sources(value, inner_depth)

    def _returned_by(self, function: Function | ast.Lambda, depth: int) -> set[Part]:
        if (function, depth) not in self._returned:
            parts = self._returned[function, depth] = set()
            values = [node.value for node in ast.walk(function) if isinstance(node, ast.Return)]
            values += [function.body] if isinstance(function, ast.Lambda) else []
            parts |= self.through(aliases_in(function), [part for each in values for part in self.sources(each, depth)])
        return self._returned[function, depth]

    def through(self, aliases: Sequence[Alias], parts: Iterable[Part]) -> set[Part]:
        found = set(parts)
        pending = list(found)
        while pending:
            name, depth = pending.pop()
            shared = {
                part for each in aliases if each.name == name for part in self.sources(each.value, depth + each.depth)
            }
            pending += shared - found
            found |= shared
        return found


@cached_by_code
def _local_names(function: ast.AST) -> set[str]:
    found = uses_in(function)
    return {use.name for use in found} - {use.name for use in found if use.is_global and use.node is not function}


def given_for(parts: Iterable[Part], callee: Callee, call: ast.Call) -> Iterator[tuple[ast.expr, int]]:
    """The arguments of a call that lie behind parts of the callee's parameters, each with the depth."""
    listed = callee.function.args
    names = [each.arg for each in (*listed.posonlyargs, *listed.args)]
    values = [*callee.receiver, *call.args]
    given = dict(zip(names, values)) | {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    if listed.vararg:
        given[listed.vararg.arg] = ast.Tuple(values[len(names) :])
    defaults = dict(zip(reversed(names), reversed(listed.defaults)))
    spread = dict.fromkeys(names[len(values) :], values[-1]) if values and isinstance(values[-1], ast.Starred) else {}
    given = defaults | spread | given
    return ((given[part.name], part.depth) for part in parts if part.name in given)


@cached_by_code
def _levels_assigned(statement: ast.stmt) -> int:
    return _levels(statement.value) if isinstance(statement, ast.Assign) else _DEEPEST + 1


def _levels(node: ast.expr) -> int:
    """How many levels of containers lie above the numbers and texts of a value. It is past the deepest if unknown."""
    match node:
        case ast.Constant():
            return 0
        case ast.UnaryOp(operand=operand):
            return _levels(operand)
        case ast.BinOp(left, _, right):
            return max(_levels(left), _levels(right))
        case ast.List(elts=[_, *_] as items) | ast.Tuple(elts=[_, *_] as items) | ast.Dict(values=[_, *_] as items):
            return 1 + max(map(_levels, items))
    return _DEEPEST + 1


def methods_of(node: ast.stmt) -> list[Function]:
    return [each for each in node.body if isinstance(each, Function)] if isinstance(node, ast.ClassDef) else []
