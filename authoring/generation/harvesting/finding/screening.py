"""Reasons to pass over code that its text gives away."""

import ast
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from authoring.generation.harvesting.targets import Cause, Unfit
from authoring.source.library import File, Library
from authoring.source.module import Module
from authoring.source.program import Span
from authoring.source.scopes import bound_name, uses
from authoring.source.text import Function, Import, last_name, parse

_IMPURE = re.compile(
    r"(open|input|breakpoint|io\.open|sys\.(stdin|argv|platform)|uuid\.uuid[14]"
    r"|os\.(?!path$|path\.(join|split|basename|dirname|normpath|normcase|common|isabs|sep)|sep$|fspath$|PathLike$)\w.*"
    r"|time\.(?!strptime$|struct_time$)\w+|datetime\.\w+\.(now|utcnow|today)"
    r"|(random|secrets|socket|ssl|select|subprocess|multiprocessing|asyncio|signal|shutil|tempfile|glob|sqlite3|ctypes"
    r"|getpass|platform|webbrowser|tkinter|turtle|smtplib|ftplib|urllib\.request|http\.client|fileinput|gc)(\..*)?)"
)
_FREE_CHOICE = re.compile(
    r"(?i)\breturns?:?\s+(any|either)\s+(one|of|valid|such|answer|solution)\b|\b(any|either) (one )?(is|will be|will) "
    r"(accepted|acceptable|fine|do)\b|ties (are )?(broken|resolved) arbitrarily"
)
_FILE_METHODS = {"read_text", "read_bytes", "write_text", "write_bytes", "iterdir", "is_file", "is_dir", "mkdir"}


def screen_definition(node: ast.stmt) -> None:
    if isinstance(node, ast.AsyncFunctionDef):
        raise Unfit(Cause.UNCARRIABLE, "it is a coroutine")
    if isinstance(node, ast.ClassDef):
        if not any(isinstance(each, Function) and is_callable_method(each.name) for each in node.body) and (
            not node.bases or re.search(r"Error|Exception|Enum|Warning|Tuple|Protocol", last_name(node.bases[0]) or "")
        ):
            raise Unfit(Cause.TRIVIAL, "it has no public methods")
    elif isinstance(node, ast.FunctionDef):
        if not ast.unparse(node.args):
            raise Unfit(Cause.TRIVIAL, "it takes no arguments")
        if all(map(_does_nothing, node.body)):
            raise Unfit(Cause.TRIVIAL, "it computes nothing")


def screen_description(description: str) -> None:
    """The reference's choice among right answers must not be demanded of a repair."""
    if found := _FREE_CHOICE.search(description):
        raise Unfit(Cause.AMBIGUOUS, f'its description says "{found[0]}"')


def is_callable_method(name: str) -> bool:
    """Whether a check may call it."""
    return not name.startswith("_") or name.strip("_") in ("len", "contains", "getitem", "setitem", "delitem", "call")


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Return | ast.Expr):
        return isinstance(node.value, ast.Constant | ast.Name | None)
    return isinstance(node, ast.Pass | ast.Raise)


def screen_code(code: str, entry: str) -> None:
    """`code` is linked, so any import that is left comes from outside the project."""
    module = Module(code)
    packages = {package for statement in module.statements for package in statement.imports.values()}
    if outside := sorted(packages - sys.stdlib_module_names):
        if outside[0].startswith("."):
            raise Unfit(Cause.NOT_ALONE, f"it imports from `{outside[0]}`, which is missing or is not Python source")
        raise Unfit(Cause.THIRD_PARTY, f"it imports `{outside[0]}`")
    _require_pure(module.source.tree)
    if undefined := module.undefined_names(entry):
        raise Unfit(Cause.NOT_ALONE, f"it uses `{min(undefined)}`, which its module does not define")


def screen_excerpt(library: Library, spans: Sequence[Span], installed: Collection[str]) -> None:
    """`installed` are the top-level modules of its environment."""
    for path, in_file in groupby(spans, lambda span: span.path):
        file = library.file(path)
        text = "\n".join(line for span in in_file for line in file.source.lines[span.start : span.end])
        tree = parse(text)
        # An import under an `if` or a `try` may be one that the code can do without.
        optional = {each for node in ast.walk(tree) if isinstance(node, ast.If | ast.Try) for each in ast.walk(node)}
        imports = [ast.unparse(node) for node in ast.walk(tree) if isinstance(node, Import) and node not in optional]
        for name in sorted(File("\n".join(imports), path, library).imports.missing.difference(installed)):
            if name.startswith("."):
                raise Unfit(Cause.NOT_ALONE, f"it imports from `{name}`, which is missing or is not Python source")
            raise Unfit(Cause.THIRD_PARTY, f"it imports `{name}`")
        _require_pure(tree)


def _require_pure(tree: ast.Module) -> None:
    for name in _outside_names(tree):
        if _IMPURE.fullmatch(name) or name.rpartition(".")[2] in _FILE_METHODS:
            raise Unfit(Cause.IMPURE, f"it uses `{name}`")


def _outside_names(tree: ast.Module) -> Iterator[str]:
    """The builtins and imported things that the code mentions, in full: `datetime.date.today`."""
    full_names = {}
    for node in (each for each in ast.walk(tree) if isinstance(each, Import)):
        for alias in node.names:
            name = alias.name if alias.asname else alias.name.partition(".")[0]
            if isinstance(node, ast.ImportFrom):  # `from .time import span` is none of the standard library's
                name = f"{'.' * node.level}{node.module}.{name}"
            full_names[bound_name(alias)] = name
    global_nodes = {use.node for statement in tree.body for use in uses(statement) if use.is_global}
    for mention in ast.walk(tree):
        if isinstance(mention, ast.Name | ast.Attribute):
            root = mention
            while isinstance(root, ast.Attribute) and isinstance(root.value, ast.Name | ast.Attribute):
                root = root.value
            if isinstance(root, ast.Attribute):
                yield f".{root.attr}"
            elif root.id in full_names or root in global_nodes:
                yield full_names.get(root.id, root.id) + ast.unparse(mention).removeprefix(root.id)
