"""Which of a module's values a top-level statement alters, as in `TABLE[k] = v` or `fill(TABLE)`.

It is read off the text, since the code may not be run here, and it errs towards "alters".
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from authoring.source.aliases import Alias, aliases_in, root
from authoring.source.pieces import CACHED_PIECES
from authoring.source.scopes import parameters
from authoring.source.statement import Statement
from authoring.source.text import Comprehension, Definition, Function, last_name

_READING_METHODS = {"get", "items", "keys", "values", "index", "count", "copy"}
_ALTERING_METHODS = {"append", "add", "extend", "insert", "update", "setdefault", "pop", "popleft", "popitem", "remove"}
_ALTERING_METHODS |= {"appendleft", "extendleft", "clear", "discard", "sort", "reverse", "rotate", "subtract"}
_ALTERING_METHODS |= {"move_to_end", "__setitem__", "__delitem__"}
_ALTERS_FIRST_ARGUMENT = {"next", "setattr", "delattr", "setitem", "delitem", "iadd", "shuffle", "insort"}
_ALTERS_FIRST_ARGUMENT |= {"heappop", "heappush", "heapify", "heapreplace", "heappushpop"}
_GIVES_A_PART = {"get", "setdefault", "getcontext", "next", "min", "max", "choice", "getattr", "vars"}
_GIVES_A_COPY = {"list", "tuple", "dict", "deque", "sorted", "reversed", "iter", "copy", "values", "items", "zip"}
_CALLS_FIRST_ARGUMENT = {"map", "filter", "starmap", "reduce", "partial"}
_ONLY_SHOWS = {"print", "pprint"}
_CONSTRUCTORS = {"__new__", "__init__", "__post_init__"}
_DEEPEST = 4


class Part(NamedTuple):
    """A name's value (`depth` 0), or something that lies so many steps inside it."""

    name: str
    depth: int


class Callee(NamedTuple):
    function: Function | ast.Lambda
    own_names: frozenset[str]
    receiver: tuple[ast.expr, ...] = ()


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
        self._others = [each for each in statements if not isinstance(each.node, Definition)]
        self._assigned = [alias for each in self._others if _is_assignment(each) for alias in aliases_in(each.node)]
        self._immutable = {name for each in self._others if _is_immutable(each.node) for name in each.binds}
        self._immutable -= {name for each in statements if not _is_immutable(each.node) for name in each.binds}
        self._lists_subclasses = any("__subclasses__" in each.words for each in statements)
        self._known: dict[ast.AST, set[Part]] = {}
        self._returned: dict[tuple[ast.AST, int], set[Part]] = {}

    def of(self, statement: Statement) -> set[str]:
        node = statement.node
        if isinstance(node, Definition):
            parts = {*self._by_decorators(node), *self._by_subclassing(node), *self._by_class_body(statement)}
        else:
            parts = self._altered_in(node)
        # A loop's variable is shared only with a statement that reads what the loop left in it.
        left = [each for each in self._others if parts and not _is_assignment(each) and each is not statement]
        inherited = [alias for each in left for alias in aliases_in(each.node) if alias.name in statement.needs]
        return {part.name for part in self._through([*self._assigned, *inherited], parts)} - {""}

    def _by_decorators(self, node: Definition) -> Iterator[Part]:
        for decorator in node.decorator_list:
            function = decorator.func if isinstance(decorator, ast.Call) else decorator
            if isinstance(function, ast.Attribute) and root(function)[0] not in self._imported:
                yield Part(*root(function.value))
            yield from self._by_callees(decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], []))

    def _by_subclassing(self, node: Definition) -> Iterator[Part]:
        for base, _ in map(root, getattr(node, "bases", ())):
            if parent := self._definitions.get(base):
                hooks = [method for method in _methods_of(parent.node) if method.name == "__init_subclass__"]
                if hooks or self._lists_subclasses:
                    yield Part(base, 0)
                for hook in hooks:
                    yield from (part for part in self._altered_in(hook) if part.name not in parent.locals)

    def _by_class_body(self, statement: Statement) -> Iterator[Part]:
        for member in statement.node.body if isinstance(statement.node, ast.ClassDef) else ():
            if not isinstance(member, Definition):
                yield from (part for part in self._altered_in(member) if part.name in statement.mentions)

    def _altered_in(self, code: ast.AST) -> set[Part]:
        """What running this statement or function may alter, its local values too."""
        if code not in self._known:
            altered = self._known[code] = set()  # a recursive call sees what is known so far
            for node, is_discarded in _actions_in(code):
                if isinstance(node, ast.Subscript | ast.Attribute):
                    altered.update(self._inside(node.value))
                elif isinstance(node, ast.AugAssign):
                    altered.update(self._sources(node.target, 0))
                elif isinstance(node, ast.Global):
                    altered.update(Part(name, 0) for name in node.names)
                elif isinstance(node, ast.Call) and (is_discarded or self._all_calls):
                    for call in _calls_made_by(node):
                        altered.update([*self._by_callees(call), *self._by_library(call, is_discarded=is_discarded)])
            altered |= self._through(aliases_in(code), altered)
        return self._known[code]

    def _by_callees(self, call: ast.Call) -> Iterator[Part]:
        """What the module's own functions alter: its values, and the arguments that they are given."""
        for callee in self._callees(call.func):
            altered = list(self._altered_in(callee.function))
            yield from (part for part in altered if part.name not in callee.own_names)
            for value, depth in _given_for(altered, callee, call):
                yield from self._inside(value, depth)

    def _callees(self, called: ast.expr) -> list[Callee]:
        if isinstance(called, ast.Lambda):
            return [Callee(called, frozenset(each.arg for each in parameters(called.args)))]
        if isinstance(called, ast.Attribute):
            return [Callee(method, home.locals, (called.value,)) for method, home in self._methods.get(called.attr, ())]
        name = root(called)[0]
        if (home := self._definitions.get(name)) is None:
            lambdas = [
                each.value for each in self._assigned if each.name == name and isinstance(each.value, ast.Lambda)
            ]
            return [callee for each in lambdas for callee in self._callees(each)]
        if isinstance(home.node, Function):
            return [Callee(home.node, home.locals)]
        constructors = [method for method in _methods_of(home.node) if method.name in _CONSTRUCTORS]
        return [Callee(method, home.locals, (ast.Constant(None),)) for method in constructors]

    def _by_library(self, call: ast.Call, *, is_discarded: bool) -> Iterator[Part]:
        """What a function or method that the module doesn't define is likely to alter."""
        name, owner = last_name(call), root(call)[0]
        first_argument = [part for argument in call.args[:1] for part in self._inside(argument)]
        if name in _ALTERS_FIRST_ARGUMENT:
            yield from first_argument
        if isinstance(call.func, ast.Attribute) and owner not in self._imported:
            if name in _ALTERING_METHODS or (is_discarded and name not in _READING_METHODS):
                yield from self._inside(call.func.value)
        elif is_discarded and name not in _ONLY_SHOWS and owner not in self._definitions:
            yield Part(owner, 0)
            yield from (part for part in first_argument if part.name not in self._definitions)
            yield from self._by_functions_behind(call)

    def _by_functions_behind(self, call: ast.Call) -> Iterator[Part]:
        """A call of a variable, as in `for step in (fill, trim): step(TABLE)`, may be of any function that it holds."""
        aliases = [alias for each in self._others for alias in aliases_in(each.node)]
        for name in sorted(
            {part.name for part in self._through(aliases, [Part(*root(call))])} & self._definitions.keys()
        ):
            yield from self._by_callees(ast.Call(ast.Name(name), call.args, call.keywords))

    def _inside(self, node: ast.expr, depth: int = 0) -> set[Part]:
        """What is altered along with an expression's value, or with something so deep in it."""
        name, steps = root(node)
        return {Part(name, min(steps + depth, _DEEPEST)), *self._sources(node, depth)}

    def _sources(self, node: ast.expr | None, depth: int) -> Iterator[Part]:
        """Where an expression's value, or something so deep in it, may have come from."""
        steps: Iterable[tuple[ast.expr | None, int]] = ()
        match node:
            case _ if depth < 0:
                return
            case ast.Name() if node.id not in self._immutable:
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
            yield from self._sources(inner, inner_depth)

    def _results(self, call: ast.Call, depth: int) -> Iterator[Part]:
        name = last_name(call)
        given = [call.func.value] if isinstance(call.func, ast.Attribute) else []
        given += call.args if not given or root(call)[0] in self._imported else []
        if name in _GIVES_A_PART:
            yield Part(root(call)[0], min(depth + 1, _DEEPEST))
            yield from (part for value in given for part in self._sources(value, depth + 1))
        elif name in _GIVES_A_COPY and depth:
            yield from (part for value in given for part in self._sources(value, depth))
        elif name in self._definitions and isinstance(self._definitions[name].node, ast.ClassDef):
            held = [*call.args, *(keyword.value for keyword in call.keywords)]
            yield from (part for value in held for part in self._sources(value, depth - 1))
        for callee in self._callees(call.func):
            returned = list(self._returned_by(callee.function, min(depth, _DEEPEST)))
            yield from (part for part in returned if part.name not in callee.own_names)
            for value, inner_depth in _given_for(returned, callee, call):
                yield from self._sources(value, inner_depth)

    def _returned_by(self, function: Function | ast.Lambda, depth: int) -> set[Part]:
        if (function, depth) not in self._returned:
            parts = self._returned[function, depth] = set()
            values = [node.value for node in ast.walk(function) if isinstance(node, ast.Return)]
            values += [function.body] if isinstance(function, ast.Lambda) else []
            parts |= self._through(
                aliases_in(function), [part for each in values for part in self._sources(each, depth)]
            )
        return self._returned[function, depth]

    def _through(self, aliases: Sequence[Alias], parts: Iterable[Part]) -> set[Part]:
        found = set(parts)
        pending = list(found)
        while pending:
            name, depth = pending.pop()
            shared = {
                part for each in aliases if each.name == name for part in self._sources(each.value, depth + each.depth)
            }
            pending += shared - found
            found |= shared
        return found


@lru_cache(maxsize=CACHED_PIECES)
def _actions_in(code: ast.AST) -> list[tuple[ast.AST, bool]]:
    """The nodes that may alter a value, and for a call, whether its result is thrown away."""
    discarded = {node.value for node in ast.walk(code) if isinstance(node, ast.Expr)}
    discarded |= {getattr(node, "elt", node) for node in discarded if isinstance(node, Comprehension)}
    return [
        (node, node in discarded)
        for node in ast.walk(code)
        if isinstance(node, ast.Call | ast.Global)
        or (isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load))
        or (isinstance(node, ast.AugAssign) and _may_work_in_place(node))
    ]


def _may_work_in_place(node: ast.AugAssign) -> bool:
    """`row += [1]` alters a list, but `count += 1` only makes another number."""
    is_number = isinstance(node.value, ast.Constant) and not isinstance(node.value.value, str | bytes)
    containers_have_it = isinstance(node.op, ast.Add | ast.Sub | ast.BitOr | ast.BitAnd | ast.BitXor)
    return isinstance(node.op, ast.Mult) or (containers_have_it and not is_number)


def _calls_made_by(call: ast.Call) -> Iterator[ast.Call]:
    """The call, and for `map(grow, ROWS)` also that of `grow`."""
    yield call
    if last_name(call) in _CALLS_FIRST_ARGUMENT and call.args:
        function, *rest = call.args
        yield ast.Call(function, rest if last_name(call) == "partial" else [ast.Starred(each) for each in rest], [])


def _given_for(parts: Iterable[Part], callee: Callee, call: ast.Call) -> Iterator[tuple[ast.expr, int]]:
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


def _is_assignment(statement: Statement) -> bool:
    return isinstance(statement.node, ast.Assign)


@lru_cache(maxsize=CACHED_PIECES)
def _is_immutable(node: ast.stmt) -> bool:
    """Whether it only gives names to numbers or texts."""
    plain = ast.Constant | ast.BinOp | ast.UnaryOp | ast.Tuple | ast.operator | ast.unaryop | ast.Load
    return isinstance(node, ast.Assign) and all(isinstance(each, plain) for each in ast.walk(node.value))


def _methods_of(node: ast.stmt) -> list[Function]:
    return [each for each in node.body if isinstance(each, Function)] if isinstance(node, ast.ClassDef) else []
