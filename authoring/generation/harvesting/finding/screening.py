"""Reasons to pass over code that its text gives away."""

import ast
import re
import sys
from collections.abc import Iterator

from authoring.generation.harvesting.targets import Cause, Unfit
from authoring.source.module import Module
from authoring.source.scopes import bound_name, uses
from authoring.source.text import Function, Import, last_name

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
    for name in _outside_names(module.source.tree):
        if _IMPURE.fullmatch(name) or name.rpartition(".")[2] in _FILE_METHODS:
            raise Unfit(Cause.IMPURE, f"it uses `{name}`")
    if undefined := module.undefined_names(entry):
        raise Unfit(Cause.NOT_ALONE, f"it uses `{min(undefined)}`, which its module does not define")


def _outside_names(tree: ast.Module) -> Iterator[str]:
    """The builtins and imported things that the code mentions, in full: `datetime.date.today`."""
    full_names = {}
    for node in (each for each in ast.walk(tree) if isinstance(each, Import)):
        for alias in node.names:
            name = alias.name if alias.asname else alias.name.partition(".")[0]
            full_names[bound_name(alias)] = f"{node.module}.{name}" if isinstance(node, ast.ImportFrom) else name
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
