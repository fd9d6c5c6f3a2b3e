"""What a class's constructor would make of some arguments, read off its text. Nothing of the class is run."""

import ast
import enum
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from inspect import Parameter, Signature
from typing import Any

from authoring.source.definitions import constructor_parameters, field_defaults, lineage
from authoring.source.module import Module
from authoring.source.text import last_name

Attributes = dict[str, ast.expr]
"""Callers may change these trees, so those that come from the module are copies."""
_ENUM_BASES: dict[str, Any] = {name: getattr(enum, name) for name in ("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag")}
_MIXINS = {"int": int, "str": str, "float": float}


def _kinds(module: Module, node: ast.ClassDef | ast.Call) -> list[str]:
    """The names of a class's ancestors, or of the function that makes it."""
    if isinstance(node, ast.Call):
        return [last_name(node)]
    return [last_name(base) for each in lineage(module, node) for base in each.bases]


def is_named_tuple(module: Module, node: ast.ClassDef | ast.Call) -> bool:
    return any(kind.lower() == "namedtuple" for kind in _kinds(module, node))


def enum_like(module: Module, name: str, node: ast.ClassDef | ast.Call) -> Any:
    """An enum with the same members as the class, or None if the class is none."""
    kinds = _kinds(module, node)
    if not (base := next((_ENUM_BASES[kind] for kind in kinds if kind in _ENUM_BASES), None)):
        return None
    if isinstance(node, ast.Call):
        return base(name, ast.literal_eval(node.args[1]), module="__main__")
    mixin = next((_MIXINS[kind] for kind in kinds if kind in _MIXINS), None)
    members: dict[str, Any] = {}
    for each in node.body:
        if isinstance(each, ast.Assign) and not (member := last_name(each.targets[0])).startswith("_"):
            members[member] = _member_value(each.value, lambda: base(name, members, type=mixin))
    return base(name, members, type=mixin, module="__main__")


def _member_value(node: ast.expr, earlier: Callable[[], Any]) -> Any:
    match node:
        case ast.Name(name):
            return earlier()[name].value
        case ast.BinOp(left, ast.BitOr(), right):
            return _member_value(left, earlier) | _member_value(right, earlier)
        case ast.BinOp(ast.Constant(1), ast.LShift(), ast.Constant(int(shift))) if shift < 1000:
            return 1 << shift
    try:
        return enum.auto() if last_name(node) == "auto" else ast.literal_eval(node)
    except ValueError:
        return ast.unparse(node)  # a plain enum's member is known by its name alone


def attributes_after(module: Module, node: ast.ClassDef | ast.Call, call: ast.Call) -> Attributes:
    """The instance's attributes. Raises `ValueError` if the text doesn't show them and the call doesn't name them."""
    named = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    node = next((base for base in getattr(node, "bases", ()) if isinstance(base, ast.Call)), node)
    if isinstance(node, ast.Call):
        return _bound(deepcopy(_listed_fields(node)), call)
    family = lineage(module, node)
    setups = [each for cls in family for each in cls.body if getattr(each, "name", "") in ("__init__", "__post_init__")]
    wanted = [*field_defaults(family), *(name for each in setups for name in _set_by(each))]
    try:
        return _constructed(module, node, setups, call)
    except ValueError as error:
        if not wanted:
            raise
        if not call.args and named.keys() >= set(wanted):
            return named
        spelled = ", ".join(f"{name}=..." for name in dict.fromkeys(wanted))
        raise ValueError(f"{error}; to give the attributes themselves, write {last_name(call)}({spelled})") from None


def _constructed(module: Module, node: ast.ClassDef, setups: list[ast.stmt], call: ast.Call) -> Attributes:
    if (listed := constructor_parameters(module, node)) is None:
        raise ValueError(f"the constructor of `{node.name}` is not in model.py")
    given = _bound(deepcopy(listed), call)
    init = next((each for each in setups if isinstance(each, ast.FunctionDef) and each.name == "__init__"), None)
    fields = {} if init else deepcopy(field_defaults(lineage(module, node)))
    attributes = {name: value for name, default in fields.items() if (value := given.get(name, default))}
    for function in [init] if init else setups[:1]:
        for statement in getattr(function, "body", ()):
            attributes |= _assigned_by(statement, given, attributes, node.name)
    return attributes


def _assigned_by(statement: ast.stmt, given: Attributes, attributes: Attributes, owner: str) -> Attributes:
    match statement:
        case ast.Pass() | ast.Assert() | ast.If(body=[ast.Raise()], orelse=[]):
            return {}
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            pairs = list(zip(targets, values))
        case ast.Assign(targets, value):
            pairs = [(target, value) for target in targets]
        case _:
            pairs = []
    if not pairs or not all(map(_is_own_attribute, dict(pairs))):
        raise ValueError(f"the constructor of `{owner}` does more than store its arguments")
    return {last_name(target): _Filling(given, attributes).visit(deepcopy(value)) for target, value in pairs}


def _is_own_attribute(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "self"


def _set_by(function: ast.stmt) -> Iterator[str]:
    stored = (node for node in ast.walk(function) if isinstance(getattr(node, "ctx", None), ast.Store))
    return map(last_name, filter(_is_own_attribute, stored))


class _Filling(ast.NodeTransformer):
    """Puts arguments in place of parameters, and settles `items or []` and `[] if items is None else items`."""

    def __init__(self, given: Mapping[str, ast.expr], attributes: Mapping[str, ast.expr]) -> None:
        self.given, self.attributes = given, attributes

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Name):
            return self.given.get(node.id, node)
        if _is_own_attribute(node):
            return self.attributes.get(last_name(node), node)
        match self.generic_visit(node):
            case ast.BoolOp(ast.Or(), [first, second]):
                return first if _is_true(first) else second
            case ast.IfExp(ast.Compare(left, [ast.Is() | ast.IsNot() as test], [ast.Constant(None)]), body, orelse):
                is_none = isinstance(left, ast.Constant) and left.value is None
                return body if is_none == isinstance(test, ast.Is) else orelse
            case ast.IfExp(ast.Constant() | ast.List() | ast.Tuple() | ast.Dict() | ast.Set() as test, body, orelse):
                return body if _is_true(test) else orelse
        return node


def _is_true(node: ast.expr) -> bool:
    try:
        return bool(ast.literal_eval(node))
    except ValueError:
        return True  # it holds instances


def _listed_fields(maker: ast.Call) -> ast.arguments:
    """The parameters of a class made by `namedtuple("Point", "x y")` or the like."""
    listed = maker.args[1] if len(maker.args) > 1 else ast.List([])
    if isinstance(listed, ast.List | ast.Tuple):
        names = [ast.literal_eval(each.elts[0] if isinstance(each, ast.Tuple) else each) for each in listed.elts]
    else:
        names = str(ast.literal_eval(listed)).replace(",", " ").split()
    defaults = [
        each for option in maker.keywords if option.arg == "defaults" for each in getattr(option.value, "elts", ())
    ]
    return ast.arguments([], [*map(ast.arg, names)], None, [], [], None, defaults)


def _bound(listed: ast.arguments, call: ast.Call) -> Attributes:
    """Each parameter's expression in a call."""
    positional = [*listed.posonlyargs, *listed.args]
    defaults = [*[None] * (len(positional) - len(listed.defaults)), *listed.defaults]
    parameters = [
        Parameter(each.arg, kind, default=default or Parameter.empty)
        for kind, names, values in (
            (Parameter.POSITIONAL_OR_KEYWORD, positional, defaults),
            (Parameter.KEYWORD_ONLY, listed.kwonlyargs, listed.kw_defaults),
        )
        for each, default in zip(names, values)
    ]
    try:
        bound = Signature(parameters).bind(*call.args, **{str(each.arg): each.value for each in call.keywords})
    except TypeError as error:
        raise ValueError(f"`{last_name(call)}` takes ({ast.unparse(listed)}): {error}") from None
    bound.apply_defaults()
    return dict(bound.arguments)
