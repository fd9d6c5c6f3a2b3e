"""Which of a module's values a top-level statement alters, as in `TABLE[k] = v` or `fill(TABLE)`.

It is read off the text, since the code may not be run here, and it errs towards "alters".
"""

import ast
from collections.abc import Iterator, Sequence

from authoring.source.aliases import aliases_in, root
from authoring.source.caching import cached_by_code
from authoring.source.sharing import Part, Sharing, given_for, methods_of
from authoring.source.statement import Statement
from authoring.source.text import Comprehension, Definition, last_name

_READING_METHODS = {"get", "items", "keys", "values", "index", "count", "copy"}
_ALTERING_METHODS = {"append", "add", "extend", "insert", "update", "setdefault", "pop", "popleft", "popitem", "remove"}
_ALTERING_METHODS |= {"appendleft", "extendleft", "clear", "discard", "sort", "reverse", "rotate", "subtract"}
_ALTERING_METHODS |= {"move_to_end", "__setitem__", "__delitem__"}
_ALTERS_FIRST_ARGUMENT = {"next", "setattr", "delattr", "setitem", "delitem", "iadd", "shuffle", "insort"}
_ALTERS_FIRST_ARGUMENT |= {"heappop", "heappush", "heapify", "heapreplace", "heappushpop"}
_CALLS_FIRST_ARGUMENT = {"map", "filter", "starmap", "reduce", "partial"}
_ONLY_SHOWS = {"print", "pprint"}


class Effects:
    """Calls whose result is thrown away always count. With `all_calls`, so do those whose result is used."""

    def __init__(self, statements: Sequence[Statement], sharing: Sharing, *, all_calls: bool) -> None:
        self._sharing, self._all_calls = sharing, all_calls
        self._lists_subclasses = any("__subclasses__" in each.words for each in statements)
        self._known: dict[ast.AST, set[Part]] = {}

    def of(self, statement: Statement) -> set[str]:
        node = statement.node
        if isinstance(node, Definition):
            parts = {*self._by_decorators(node), *self._by_subclassing(node), *self._by_class_body(statement)}
        else:
            parts = self._altered_in(node)
        # A loop's variable is shared only with a statement that reads what the loop left in it.
        inherited = [alias for alias in self._sharing.left_over if alias.name in statement.needs] if parts else []
        return {part.name for part in self._sharing.through([*self._sharing.assigned, *inherited], parts)} - {""}

    def _by_decorators(self, node: Definition) -> Iterator[Part]:
        for decorator in node.decorator_list:
            function = decorator.func if isinstance(decorator, ast.Call) else decorator
            if isinstance(function, ast.Attribute) and root(function)[0] not in self._sharing.imported:
                yield Part(*root(function.value))
            yield from self._by_callees(decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], []))

    def _by_subclassing(self, node: Definition) -> Iterator[Part]:
        for base, _ in map(root, getattr(node, "bases", ())):
            if parent := self._sharing.definitions.get(base):
                hooks = [method for method in methods_of(parent.node) if method.name == "__init_subclass__"]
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
                    altered.update(self._sharing.inside(node.value))
                elif isinstance(node, ast.AugAssign):
                    altered.update(self._sharing.sources(node.target, 0))
                elif isinstance(node, ast.Global):
                    altered.update(Part(name, 0) for name in node.names)
                elif isinstance(node, ast.Call) and (is_discarded or self._all_calls):
                    for call in _calls_made_by(node):
                        altered.update([*self._by_callees(call), *self._by_library(call, is_discarded=is_discarded)])
            altered |= self._sharing.through(aliases_in(code), altered)
        return self._known[code]

    def _by_callees(self, call: ast.Call) -> Iterator[Part]:
        """What the module's own functions alter: its values, and the arguments that they are given."""
        for callee in self._sharing.callees(call.func):
            altered = list(self._altered_in(callee.function))
            yield from (part for part in altered if not callee.owns(part.name))
            for value, depth in given_for(altered, callee, call):
                yield from filter(self._sharing.can_change, self._sharing.inside(value, depth))

    def _by_library(self, call: ast.Call, *, is_discarded: bool) -> Iterator[Part]:
        """What a function or method that the module doesn't define is likely to alter."""
        name, owner = last_name(call), root(call)[0]
        first_argument = [part for argument in call.args[:1] for part in self._sharing.inside(argument)]
        if name in _ALTERS_FIRST_ARGUMENT:
            yield from first_argument
        if isinstance(call.func, ast.Attribute) and owner not in self._sharing.imported:
            if name in _ALTERING_METHODS or (is_discarded and name not in _READING_METHODS):
                yield from self._sharing.inside(call.func.value)
        elif is_discarded and name not in _ONLY_SHOWS and owner not in self._sharing.definitions:
            yield Part(owner, 0)
            yield from (part for part in first_argument if part.name not in self._sharing.definitions)
            yield from self._by_functions_behind(call)

    def _by_functions_behind(self, call: ast.Call) -> Iterator[Part]:
        """A call of a variable, as in `for step in (fill, trim): step(TABLE)`, may be of any function that it holds."""
        aliases = [*self._sharing.assigned, *self._sharing.left_over]
        behind = {part.name for part in self._sharing.through(aliases, [Part(*root(call))])}
        for name in behind & self._sharing.definitions.keys():
            yield from self._by_callees(ast.Call(ast.Name(name), call.args, call.keywords))


@cached_by_code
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
