"""The functions and classes behind a module's names, as far as its text shows."""

import ast
from copy import copy
from typing import NamedTuple

from authoring.source.module import Module
from authoring.source.text import last_name

_CLASS_MAKERS = {"namedtuple", "NamedTuple", "make_dataclass", "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"}


def definition(module: Module, name: str) -> ast.AST | None:
    """The last `def`, `class` or assigned expression behind a name, through any `name = other`."""
    for statement in reversed(module.statements):
        if name in statement.binds:
            node = statement.node.value if isinstance(statement.node, ast.Assign) else statement.node
            if not isinstance(node, ast.Name):
                return node
            name = node.id
    return None


def function_behind(module: Module, name: str) -> ast.FunctionDef | ast.Lambda | None:
    """The last `def` or lambda behind a name, even if a later statement wraps it."""
    for statement in reversed(module.statements):
        node = statement.node.value if isinstance(statement.node, ast.Assign) else statement.node
        if name in statement.binds and isinstance(node, ast.FunctionDef | ast.Lambda):
            return node
        if name in statement.binds and isinstance(node, ast.Name):
            name = node.id
    return None


def class_behind(module: Module, name: str) -> ast.ClassDef | None:
    node = definition(module, name)
    return node if isinstance(node, ast.ClassDef) else None


def classes(module: Module) -> dict[str, ast.ClassDef | ast.Call]:
    """Each class of the module, with its statement or with the call that makes it, such as `namedtuple(...)`."""
    found: dict[str, ast.ClassDef | ast.Call] = {}
    for statement in module.statements:
        node = statement.node.value if isinstance(statement.node, ast.Assign) else statement.node
        if isinstance(node, ast.ClassDef) or (isinstance(node, ast.Call) and last_name(node) in _CLASS_MAKERS):
            found |= dict.fromkeys(sorted(statement.binds), node)
    return found


def lineage(module: Module, node: ast.ClassDef) -> list[ast.ClassDef]:
    """A class, then its ancestors in the module."""
    found = [node]
    for each in found:
        parents = [class_behind(module, base.id) for base in each.bases if isinstance(base, ast.Name)]
        found += [parent for parent in parents if parent and parent not in found]
    return found


def methods(module: Module, node: ast.ClassDef) -> dict[str, ast.arguments]:
    """The parameters of each method, inherited ones too, without `self`."""
    members = [member for each in reversed(lineage(module, node)) for member in each.body]
    return {each.name: _without_self(each) for each in members if isinstance(each, ast.FunctionDef)}


def _without_self(method: ast.FunctionDef) -> ast.arguments:
    listed = copy(method.args)
    if "staticmethod" in map(last_name, method.decorator_list):
        return listed
    if listed.posonlyargs:
        listed.posonlyargs = listed.posonlyargs[1:]
    else:
        listed.args = listed.args[1:]
    return listed


def constructor_parameters(module: Module, node: ast.ClassDef) -> ast.arguments | None:
    """What the class is called with. None if that is decided outside the module."""
    own = methods(module, node)
    if written := own.get("__init__") or own.get("__new__"):
        return written
    family = lineage(module, node)
    foreign = {last_name(base) for each in family for base in each.bases} - {each.name for each in family}
    decorators = {last_name(decorator) for each in family for decorator in each.decorator_list}
    if foreign - {"NamedTuple", "object"} or decorators - {"dataclass", "total_ordering"}:
        return None
    return _field_parameters(family)


class _Field(NamedTuple):
    default: ast.expr | None
    is_parameter: bool
    is_keyword_only: bool


def _fields(family: list[ast.ClassDef]) -> dict[str, _Field]:
    fields = {}
    for each in reversed(family):
        by_name = any(_option(decorator, "kw_only") for decorator in each.decorator_list)
        for field in each.body if each.decorator_list or "NamedTuple" in map(last_name, each.bases) else ():
            if not isinstance(field, ast.AnnAssign) or last_name(field.annotation) == "ClassVar":
                continue
            if last_name(field.annotation) == "KW_ONLY":
                by_name = True
                continue
            is_parameter, is_named = _option(field.value, "init") is not False, bool(_option(field.value, "kw_only"))
            fields[last_name(field.target)] = _Field(_default(field.value), is_parameter, by_name or is_named)
    return fields


def field_defaults(family: list[ast.ClassDef]) -> dict[str, ast.expr | None]:
    """The fields that the constructor of a dataclass or a named tuple sets, given its `lineage`."""
    fields = _fields(family).items()
    return {name: field.default for name, field in fields if field.is_parameter or isinstance(field.default, ast.Call)}


def _field_parameters(family: list[ast.ClassDef]) -> ast.arguments:
    fields = {name: field for name, field in _fields(family).items() if field.is_parameter}
    in_order = {name: field.default for name, field in fields.items() if not field.is_keyword_only}
    named = {name: field.default for name, field in fields.items() if field.is_keyword_only}
    defaults = [default for default in in_order.values() if default]
    return ast.arguments([], [*map(ast.arg, in_order)], None, [*map(ast.arg, named)], [*named.values()], None, defaults)


def _default(value: ast.expr | None) -> ast.expr | None:
    if not isinstance(value, ast.Call) or last_name(value) != "field":
        return value
    options = {keyword.arg: keyword.value for keyword in value.keywords}
    return ast.Call(options["default_factory"], [], []) if "default_factory" in options else options.get("default")


def _option(call: ast.expr | None, name: str) -> object:
    """The constant that a call is given under a name."""
    keywords = call.keywords if isinstance(call, ast.Call) else []
    return next((getattr(keyword.value, "value", None) for keyword in keywords if keyword.arg == name), None)
