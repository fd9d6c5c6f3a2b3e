"""Lay changed definitions over the code that they change. A program that lacks nothing is left alone."""

import ast
from collections.abc import Collection
from copy import copy
from operator import itemgetter

from authoring.scoring.statements import BUILTINS, binds, reads
from authoring.source.text import Definition, Function, Import

# A rewrite that leaves these out means to do without them.
_HOOKS = ("__new__", "__post_init__", "__getattr__", "__getattribute__", "__setattr__", "__delattr__", "__del__")


def completed(program: list[ast.stmt], below: list[ast.stmt], entry: str) -> list[ast.stmt]:
    whole = _with_whole_classes(_without_stubs(program, below), below, entry)
    own = binds(*whole)
    if entry in own and not _lacks_any(whole, own, binds(*below) - own):
        return whole
    # The code that comes back may call members that the changes never name.
    return _with_whole_classes(_merged(below, whole), below, entry)


def _with_whole_classes(program: list[ast.stmt], below: list[ast.stmt], entry: str) -> list[ast.stmt]:
    classes = {each.name: each for each in below if isinstance(each, ast.ClassDef)}
    return [
        _with_missing_members(each, classes[each.name], program, is_entry=each.name == entry)
        if isinstance(each, ast.ClassDef) and each.name in classes
        else each
        for each in program
    ]


def with_members(program: list[ast.stmt], below: list[ast.stmt], names: Collection[str]) -> list[ast.stmt]:
    """Classes get back the methods of these names, which something other than the program's own code calls."""
    classes, whole = {each.name: each for each in below if isinstance(each, ast.ClassDef)}, []
    for each in program:
        old = classes.get(each.name) if isinstance(each, ast.ClassDef) else None
        if isinstance(each, ast.ClassDef) and old and _header(each) == _header(old):
            lacking = set(names).difference(binds(*each.body), _HOOKS)
            if missing := [member for member in old.body if isinstance(member, Function) and member.name in lacking]:
                each = copy(each)
                each.body = [*each.body, *missing]
        whole.append(each)
    return program if whole == program else completed(whole, below, entry="")


def _without_stubs(changes: list[ast.stmt], below: list[ast.stmt]) -> list[ast.stmt]:
    """`def helper(): ...` stands for the helper as it was."""

    def is_stub(statement: ast.stmt) -> bool:
        body = statement.body if isinstance(statement, Definition) else [statement]
        values = [each.value for each in body if isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant)]
        return (
            len(values) == len(body) and getattr(values[-1], "value", None) is ... and binds(statement) <= binds(*below)
        )

    return [each for each in changes if not is_stub(each)]


def _lacks_any(program: list[ast.stmt], own: set[str], names: set[str]) -> bool:
    if not names or "*" in own:
        return False
    undefined = reads(*program) - own - BUILTINS
    return bool(undefined if "*" in names else undefined & names)


def laid_over(below: list[ast.stmt], changes: list[ast.stmt]) -> list[ast.stmt]:
    """A class among the changes keeps those of its former members that it needs."""
    return completed(changes, below, entry="") if changes else below


def filled_names(statement: ast.stmt) -> set[str]:
    """The names whose values a statement changes in place, as `RATES["a"] = 1` and `RULES.append(rule)` do."""
    if isinstance(statement, Definition):
        return set()
    nodes = [*ast.walk(statement)]
    parts = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    parts += [node.value.func for node in nodes if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)]
    names = set()
    for part in parts:
        if isinstance(part, ast.Attribute | ast.Subscript):
            while isinstance(part, ast.Attribute | ast.Subscript):
                part = part.value
            names.add(getattr(part, "id", ""))
    return names


def _subjects(statement: ast.stmt) -> set[str]:
    """A change replaces the statements with which it shares a subject."""
    if isinstance(statement, Import):
        return {ast.dump(statement)}
    return {f"{name}[]" for name in filled_names(statement)} or binds(statement) or {ast.dump(statement)}


def _merged(below: list[ast.stmt], changes: list[ast.stmt]) -> list[ast.stmt]:
    """Each change goes where its subject was, and a new statement goes with the next change. Imports go first."""
    places = {subject: index for index, each in enumerate(below) for subject in _subjects(each)}
    subjects = [_subjects(each) for each in changes]
    replaced, rebound = set().union(*subjects), binds(*changes)
    placed = [(index, each) for index, each in enumerate(below) if not _is_replaced(each, replaced, rebound)]
    new: list[ast.stmt] = []
    earliest = 0
    for change, own in zip(changes, subjects):
        new.append(change)
        if known := own & places.keys():
            place = max(earliest, *(places[each] for each in known))
            placed += [(place, each) for each in new]
            # A later change may use this one's value, so it must not go before it. A function can wait.
            new, earliest = [], earliest if isinstance(change, Function) else place
    merged = [each for _, each in sorted(placed, key=itemgetter(0))] + new
    return sorted(merged, key=lambda each: (getattr(each, "module", "") != "__future__", not isinstance(each, Import)))


def _is_replaced(statement: ast.stmt, subjects: set[str], rebound: set[str]) -> bool:
    is_rebound = isinstance(statement, Definition) and statement.name in rebound
    return is_rebound or not _subjects(statement).isdisjoint(subjects)


def _with_missing_members(new: ast.ClassDef, old: ast.ClassDef, program: list[ast.stmt], *, is_entry: bool) -> ast.stmt:
    """A class may be a rewrite that needs fewer members, so it gets back only what it cannot do without."""
    if (members := _without_stubs(new.body, old.body)) != new.body:
        new = copy(new)
        new.body = members or [ast.Pass()]
    if binds(*old.body) <= binds(*new.body) or _header(new) not in (_header(old), []):
        return new
    nodes = [node for each in program for node in ast.walk(each)]
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = binds(*new.body) | {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    if new.bases:
        own |= {node.name for node in nodes if isinstance(node, Function)}
    missing = [each for each in old.body if binds(each) and binds(each).isdisjoint(own)]
    used = {node.attr for node in attributes}
    is_excerpt = all(isinstance(each, Function | ast.Expr) for each in new.body) and "__init__" not in own
    if not is_excerpt:
        missing = [each for each in missing if isinstance(each, Function) or binds(each) & used]
        missing = [each for each in missing if not any(name.startswith("__") for name in binds(each))]
    needed = {name for name in binds(*missing) if name in used or (is_entry and name[0] != "_") or name == "__init__"}
    if not needed:
        return new
    whole = copy(old if is_excerpt else new)
    whole.body = _merged([each for each in old.body if each in missing or binds(each) & binds(*new.body)], new.body)
    return whole


def _header(definition: ast.ClassDef) -> list[str]:
    return [ast.dump(each) for each in (*definition.decorator_list, *definition.bases, *definition.keywords)]


def with_methods_in_classes(changes: list[ast.stmt], below: list[ast.stmt], entry: str) -> list[ast.stmt]:
    """Methods that were given on their own go into the latest class that has one of that name, or else the entry."""
    classes = {each.name: each for each in below if isinstance(each, ast.ClassDef)}
    in_turn = sorted(classes.values(), key=lambda each: each.name == entry)
    owners = {name: each.name for each in in_turn for name in binds(*each.body)}
    methods = [each for each in changes if isinstance(each, Function) and _is_method(each)]
    usual = next((owners[each.name] for each in methods if each.name in owners), entry)
    changed: list[ast.stmt] = []
    for name, definition in classes.items():
        if given := [each for each in methods if owners.get(each.name, usual) == name]:
            changed.append(whole := copy(definition))
            whole.body = _merged(definition.body, [*given])
    return [each for each in changes if each not in methods] + changed if changed else changes


def _is_method(function: Function) -> bool:
    first = [each.arg for each in (*function.args.posonlyargs, *function.args.args)][:1]
    return first in (["self"], ["cls"]) or "staticmethod" in map(ast.unparse, function.decorator_list)
