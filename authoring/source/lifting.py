"""Cut one function out of a module, with what it uses, as code that stands alone."""

import ast
from collections.abc import Collection, Sequence

from authoring.source.module import Module
from authoring.source.renaming import renamed, unused_name
from authoring.source.scopes import bound_name
from authoring.source.statement import Statement
from authoring.source.text import Import


def lift(module: Module, *entries: str) -> str:
    """The entries and all that they depend on, in the module's order."""
    indices, names = module.needed_by_all(entries)
    statements = [module.statements[index] for index in indices]
    ordered = _with_entry_last(module, statements, entries[-1])
    return "".join(_only_used_imports(statement, names) + "\n" for statement in ordered)


def lift_as(
    module: Module, entry: str, name: str, *, beside: Sequence[str] = (), avoid: Collection[str] = (), prefix: str = ""
) -> str:
    """Lift `entry` and those `beside` it, and call it `name`. Helpers in `avoid` are renamed, or all by `prefix`."""
    clashing = {name, *avoid}
    taken = clashing.union(*(each.words for each in module.statements))
    renames = {entry: name}
    for index in module.needed_by_all([*beside, entry])[0]:
        statement = module.statements[index]
        for bound in _renamable_names(statement) if prefix or statement.assigns & clashing else ():
            if bound not in renames and (prefix or bound in clashing):
                renames[bound] = unused_name(prefix + bound, taken)
                taken.add(renames[bound])
    return renamed(lift(module, *beside, entry), renames)


def _renamable_names(statement: Statement) -> list[str]:
    """What the statement binds, except by `import json`, which means the same wherever it stands."""
    return [
        use.name for use in statement.uses if use.is_global and use.binds and not _is_plain_import(statement, use.node)
    ]


def _is_plain_import(statement: Statement, node: ast.AST) -> bool:
    if not isinstance(node, ast.alias) or node.asname:
        return False
    return any(isinstance(each, ast.Import) and node in each.names for each in ast.walk(statement.node))


def _with_entry_last(module: Module, statements: list[Statement], entry: str) -> list[Statement]:
    """Wherever the author put each stage's function, it comes last if it can, so that stages line up."""
    places = [index for index, each in enumerate(statements) if entry in each.binds]
    if len(places) != 1 or not isinstance(statements[places[0]].node, ast.FunctionDef):
        return statements
    earlier, (function, *later) = statements[: places[0]], statements[places[0] :]
    if _runs_when_defined(function) and any(not _is_plain_function(each) for each in later):
        return statements
    if any(_runs_when_defined(each) and entry in module.reached_from(each) for each in later):
        return statements
    return [*earlier, *later, function]


def _is_plain_function(statement: Statement) -> bool:
    return isinstance(statement.node, ast.FunctionDef) and not _runs_when_defined(statement)


def _runs_when_defined(statement: Statement) -> bool:
    node = statement.node
    if not isinstance(node, ast.FunctionDef):
        return True
    return bool(node.decorator_list) or any(isinstance(part, ast.Name) for part in ast.walk(node.args))


def _only_used_imports(statement: Statement, names: set[str]) -> str:
    node = statement.node
    if not isinstance(node, Import):
        return statement.text
    aliases = ", ".join(ast.unparse(alias) for alias in node.names if bound_name(alias) in names)
    if isinstance(node, ast.Import):
        return f"import {aliases}"
    return f"from {'.' * node.level}{node.module or ''} import {aliases}"
