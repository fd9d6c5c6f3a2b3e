"""A short script holds a copy of a package's code, with other modules joined in and under other names."""

import ast
from collections.abc import Iterator

from authoring.source.fingerprint import fingerprint
from authoring.source.module import Module
from authoring.source.program import Program
from authoring.source.renaming import renamed


def as_patch(repair: str, copy: Program, package: Program) -> str:
    """The statements that a repair of the copy changes, each in the names that it has in the package's excerpt."""
    shown, entry = Module(copy.code), {copy.entry: package.entry}
    unchanged = {fingerprint(each.text) for each in shown.statements}
    copies, originals = _definitions(shown), _definitions(Module(package.code))
    patch = ""
    for statement in Module(repair).statements:
        if fingerprint(statement.text) not in unchanged:
            names = dict(entry)
            for name in statement.binds:
                if name in copies and (original := originals.get(entry.get(name, name))):
                    names.update(_renamings(copies[name], original))
            patch += renamed(statement.text + "\n", names)
    return patch


def _definitions(module: Module) -> dict[str, ast.AST]:
    return {name: ast.parse(each.text) for each in module.statements for name in each.binds}


def _renamings(copy: ast.AST, original: ast.AST) -> Iterator[tuple[str, str]]:
    """Such as `share` for `rates.share`."""
    if isinstance(copy, ast.Name) and isinstance(original, ast.Name | ast.Attribute):
        yield copy.id, ast.unparse(original)
    elif type(copy) is type(original):
        for pair in zip(ast.iter_child_nodes(copy), ast.iter_child_nodes(original)):
            yield from _renamings(*pair)
