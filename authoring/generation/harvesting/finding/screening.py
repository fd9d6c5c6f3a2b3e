"""Reasons to pass over code that its text gives away."""

import ast
import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

from authoring import limits
from authoring.generation.harvesting.evidence import OPERATORS
from authoring.generation.harvesting.targets import Cause, Unfit
from authoring.source.library import File, Library
from authoring.source.module import Module
from authoring.source.program import Span
from authoring.source.scopes import uses
from authoring.source.text import Function, Import, last_name, parse

# Modelling sees what a run reads. These only save the run, where it could not end otherwise.
_IMPURE = re.compile(
    r"open|input|io\.open|uuid\.uuid[14]|os\.(listdir|walk|stat|remove|unlink|rename|mkdir|makedirs|getenv|urandom)"
    r"|time\.(time|sleep|monotonic|perf_counter)|datetime\.\w+\.(now|utcnow|today)|subprocess\.(run|Popen|check_\w+)"
    r"|random\.(?!Random$)\w+|secrets\.(token|rand|choice)\w*|socket\.socket|urllib\.request\.urlopen"
)
_FREE_CHOICE = re.compile(
    r"(?i)\breturns?:?\s+(any|either)\s+(one|of|valid|such|answer|solution)\b|\b(any|either) (one )?(is|will be|will) "
    r"(accepted|acceptable|fine|do)\b|ties (are )?(broken|resolved) arbitrarily"
)


def screen_definition(node: ast.stmt) -> None:
    if isinstance(node, ast.AsyncFunctionDef):
        raise Unfit(Cause.UNCARRIABLE, "it is a coroutine")
    if isinstance(node, ast.ClassDef):
        if not any(isinstance(each, Function) and is_callable_method(each.name) for each in node.body) and (
            not node.bases
            or re.search(r"Error|Exception|Enum|Warning|Tuple|TypedDict|Protocol", last_name(node.bases[0]) or "")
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
    return not name.startswith("_") or name in OPERATORS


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
    if undefined := module.undefined_names(entry):
        raise Unfit(Cause.NOT_ALONE, f"it uses `{min(undefined)}`, which its module does not define")


def screen_excerpt(library: Library, spans: Sequence[Span], installed: Collection[str]) -> None:
    """`installed` are the top-level modules of its environment."""
    if (lines := sum(span.end - span.start for span in spans)) > limits.EXCERPT_LINES:
        raise Unfit(Cause.TOO_LARGE, f"it reaches {lines:,} lines, and the limit is {limits.EXCERPT_LINES:,}")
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


def screen_calls(node: ast.stmt, imported: Mapping[str, str]) -> None:
    """Look at the calls that a function makes on every run. `imported` has the full name of each top-level name."""
    if not isinstance(node, ast.FunctionDef):
        return
    own = {use.name for use in uses(node) if not use.is_global}
    for statement in node.body:
        parts = statement.items if isinstance(statement, ast.With) else [statement]
        for call in (each for part in parts for each in _always_run(part) if isinstance(each, ast.Call)):
            root, dot, rest = ast.unparse(call.func).partition(".")
            if root not in own and _IMPURE.fullmatch(name := imported.get(root, root) + dot + rest):
                raise Unfit(Cause.IMPURE, f"it uses `{name}`")
        if any(isinstance(each, ast.Return) for each in ast.walk(statement)):
            return


def _always_run(node: ast.AST) -> Iterator[ast.AST]:
    if not hasattr(node, "body") and not isinstance(node, ast.BoolOp | ast.Match):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _always_run(child)
