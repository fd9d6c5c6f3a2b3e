"""Gather a function and what it uses from the modules of its project into one text, renaming what would clash."""

import ast
import builtins
import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from functools import lru_cache

from authoring.source.excerpts import is_overload
from authoring.source.library import File, Library, Meaning, Symbol, imported_as, resolve, through_modules
from authoring.source.program import Program, Span, statement_spans
from authoring.source.renaming import renamed, unused_name
from authoring.source.scopes import bound_name, uses
from authoring.source.text import Import, Source, SourceError, Splice, spliced, syntax_error

_BLOCKS = ("body", "orelse", "finalbody")


Scope = dict[str, Meaning]


def linked(program: Program, classes: Iterable[str] = ()) -> tuple[str, str]:
    """A package's excerpt as one module, with those of `classes` that it holds, and the entry's name there."""
    # Other statements would only cost time, but names are traced through imports that the excerpt doesn't show.
    files = {path: _only_imports_and(program, path) for path in program.files if path.endswith(".py")}
    library, linker = Library(files), Linker()
    module = library.module(program.module)
    if not module or not (entry := linker.add(module, program.entry)):
        raise SourceError(f"`{program.module}` does not define `{program.entry}`")
    for file in map(library.file, dict.fromkeys(span.path for span in program.excerpt)):
        for name in classes:
            linker.add(file, name)
    return "".join(f"{statement}\n" for statement in linker.statements), entry


def _only_imports_and(program: Program, path: str) -> str:
    text = program.files[path]
    lines = text.split("\n")
    spans = sorted({*_import_spans(path, text), *(span for span in program.excerpt if span.path == path)})
    return "".join(f"{line}\n" for span in spans for line in lines[span.start : span.end])


@lru_cache(maxsize=1024)
def _import_spans(path: str, text: str) -> list[Span]:
    if syntax_error(text):
        return []
    return [span for span, node in statement_spans(path, text).items() if isinstance(node, Import)]


class Linker:
    """`statements` grows with each request, and what a statement needs comes before it."""

    def __init__(self, avoid: Collection[str] = (), imports: Mapping[str, str] | None = None) -> None:
        """It takes no name in `avoid`, and each of `imports` only for the import line that goes with it."""
        self._avoid = avoid
        self.statements: list[str] = []
        self._names: dict[Hashable, str] = {line: name for name, line in (imports or {}).items()}
        self._included: set[Hashable] = set()

    def add(self, file: File, name: str, *, called: str | None = None) -> str | None:
        """Take in what a name means in a file. Returns its name here."""
        symbol = resolve(file, name)
        if not isinstance(symbol, Symbol):
            return None
        if called:
            self._names[symbol] = called
        return self._include(symbol)

    def rewritten(self, text: str, file: File, scope: Scope) -> str:
        """Code from a file, without its imports of the project's modules, which are noted in `scope` instead."""
        source = Source(_without_own_imports(text, file, scope))
        found = [use for statement in source.tree.body for use in uses(statement) if use.is_global]
        for use in found:
            if use.binds:  # as in an example's `stack = Stack()`, in stack.py
                scope.pop(use.name, None)
        meanings = {use.name: scope.get(use.name) or resolve(file, use.name) for use in found}
        modules = {use.node: meaning for use in found if isinstance(meaning := meanings[use.name], File)}
        splices: list[Splice] = []
        for node in ast.walk(source.tree) if modules else ():
            if isinstance(node, ast.Attribute) and isinstance(meaning := through_modules(node, modules), Symbol):
                splices.append(source.replace(node, stand_in := f"linked_{len(splices)}_"))
                meanings[stand_in] = meaning
        names = {name: self._include(meaning) for name, meaning in meanings.items() if isinstance(meaning, Symbol)}
        return renamed(spliced(source.text, splices), {old: new for old, new in names.items() if old != new})

    def _include(self, symbol: Symbol) -> str:
        file, module = symbol.file, symbol.file.module
        imports = list(_imports_of(symbol))
        name = self._name(symbol, imports[-1] if imports else symbol)
        for line in imports:
            self._once(line, line if name == symbol.name else renamed(line, {symbol.name: name}))
        if symbol not in self._included:
            indices, names = module.needed_by(symbol.name)
            self._included.update(Symbol(file, each) for each in names)  # these statements cover them, in order
            for index in indices:
                statement = module.statements[index]
                is_idle = isinstance(statement.node, Import) or is_overload(statement.node)
                if not is_idle and (file, index) not in self._included:
                    self._included.add((file, index))
                    self.statements.append(self.rewritten(statement.text, file, {}))
        return name

    def _once(self, key: Hashable, statement: str) -> None:
        if key not in self._included:
            self._included.add(key)
            self.statements.append(statement)

    def _name(self, symbol: Symbol, key: Hashable) -> str:
        if isinstance(key, str) and re.fullmatch(r"import [\w.]+", key):
            key = f"import {symbol.name}"  # `import os` and `import os.path` bind the same module
        if key not in self._names:
            self._names[key] = unused_name(symbol.name, {*self._names.values(), *self._avoid, *vars(builtins)})
        return self._names[key]


def _imports_of(symbol: Symbol) -> Iterator[str]:
    """A line for each top-level import that binds the name."""
    for node in symbol.file.binders.get(symbol.name, ()):
        for alias in node.names if isinstance(node, Import) else ():
            if bound_name(alias) == symbol.name:
                lead = f"from {'.' * node.level}{node.module or ''} " if isinstance(node, ast.ImportFrom) else ""
                yield f"{lead}import {ast.unparse(alias)}"


def _without_own_imports(text: str, file: File, scope: Scope) -> str:
    source = Source(text)
    splices = []
    for node in ast.walk(source.tree):
        if not isinstance(node, Import):
            continue
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*" and (other := file.source_of(node)):
            names = {name for statement in other.module.statements for name in statement.binds}
            scope |= {name: resolve(other, name) for name in names}
        elif all((found := {str(bound_name(alias)): imported_as(file, node, alias) for alias in node.names}).values()):
            scope |= found
        else:
            continue
        is_needed = any(getattr(each, key, None) == [node] for each in ast.walk(source.tree) for key in _BLOCKS)
        is_alone = source.lines[node.lineno - 1].strip() == source.segment(node).split("\n")[0].strip()
        splices.append(Splice(source.start(node), source.end(node), "" if is_alone and not is_needed else "pass"))
    return spliced(text, splices)
