"""Cut one function out of a module, with what it uses, as code that stands alone."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping

from authoring.source.module import Module, Statement
from authoring.source.scopes import Use, bound_name, uses
from authoring.source.text import Definition, Source, SourceError, Splice, spliced


def lift(module: Module, *entries: str) -> str:
    """The entries and all that they depend on, in the module's order."""
    needs = [module.needed_by(entry) for entry in entries]
    names = set().union(*(names for _, names in needs))
    statements = [module.statements[index] for index in sorted({i for found, _ in needs for i in found})]
    last = [each for each in statements if each.binds == {entries[-1]}]
    if all(isinstance(each.node, ast.FunctionDef) for each in statements if entries[-1] in each.mentions):
        # Wherever the author put each stage's function, it comes last, so that stages line up.
        statements = [each for each in statements if each not in last] + last
    return "".join(_only_used_imports(statement, names) + "\n" for statement in statements)


def lift_as(module: Module, entry: str, name: str, *, avoid: Collection[str] = (), prefix: str = "") -> str:
    """Lift `entry` and call it `name`. Helpers whose names are in `avoid` are renamed, or all by `prefix`."""
    code = lift(module, entry)
    taken = {*re.findall(r"\w+", module.source.text), *avoid}
    renames = {entry: name}
    for statement in (module.statements[index] for index in module.needed_by(entry)[0]):
        for bound in sorted(statement.binds - {entry, "*"}):
            package = statement.imports.get(bound)
            is_plain_import = isinstance(statement.node, ast.Import) and package == bound
            if (bound == name or bound in avoid or (prefix and not package)) and not is_plain_import:
                renames[bound] = _unused(prefix + bound, taken | {name})
    return renamed(code, renames)


def renamed(code: str, renames: Mapping[str, str]) -> str:
    """Rename module-level names, leaving alone the locals, attributes and strings spelled like them."""
    source = Source(code)
    taken = set(re.findall(r"\w+", code))
    splices: list[Splice] = []
    for statement in source.tree.body:
        found = list(uses(statement))
        captured = {renames[use.name] for use in found if use.name in renames and use.is_global and not use.binds}
        for use in found:
            if use.is_global and renames.get(use.name, use.name) != use.name:
                splices += _rename(source, use, renames[use.name])
            elif not use.is_global and use.name in captured:
                splices += _rename(source, use, _unused(use.name, taken))
    return spliced(code, splices)


def _unused(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _rename(source: Source, use: Use, new: str) -> Iterator[Splice]:
    node = use.node
    if isinstance(node, ast.alias):
        yield source.replace(node, f"{node.name} as {new}")
        return
    lead = r"(?:def|class)\s+" if isinstance(node, Definition) else ""
    pattern = re.compile(rf"\b{lead}({re.escape(use.name)})\b")
    match = pattern.search(source.text, source.start(node), source.end(node))
    if not match:
        # Python 3.11 misplaces names inside f-strings that span lines.
        raise SourceError(f"cannot rename `{use.name}` inside a multi-line f-string; assign it to a variable first")
    yield Splice(*match.span(1), new)


def _only_used_imports(statement: Statement, names: set[str]) -> str:
    node = statement.node
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return statement.text
    aliases = ", ".join(ast.unparse(alias) for alias in node.names if bound_name(alias) in {*names, "*"})
    return f"import {aliases}" if isinstance(node, ast.Import) else f"from {node.module} import {aliases}"
