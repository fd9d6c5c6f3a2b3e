"""Two stages as one prompt and two completions of it.

The prompt is only the head of `solve` and the contract. Helpers and constants follow the body in each completion, since
the fault may be in any of them.
"""

import ast
import re
import textwrap
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from authoring.source.lifting import renamed
from authoring.source.module import Module
from authoring.source.text import Splice, spliced

_WIDTH = 100


class Completions(NamedTuple):
    declaration: str
    prompt: str
    buggy: str
    canonical: str


@lru_cache(maxsize=4)
def completions(broken: str, fixed: str, contract: str, names: tuple[str, ...], arities: frozenset[int]) -> Completions:
    """`names` are the contract's parameters, and `arities` the numbers of arguments that checks pass."""
    modules = [Module(broken), Module(fixed)]
    functions = [function for module in modules if (function := _movable_solve(module))]
    if len(functions) == 2 and ast.unparse(functions[0].args) == ast.unparse(functions[1].args):
        parameters = ast.unparse(functions[0].args)
        buggy, canonical = (_body_first(module, function) for module, function in zip(modules, functions))
    else:
        parameters = ", ".join(names) if arities == {len(names)} else "*args"
        if parameters == "*args" and names:
            contract += f"\n\nThe arguments are, in order: {', '.join(names)}."
        buggy, canonical = _delegating([broken, fixed], parameters)
    declaration = f"def solve({parameters}):\n"
    return Completions(declaration, declaration + _docstring(contract), buggy, canonical)


def _movable_solve(module: Module) -> ast.FunctionDef | None:
    """`solve`, if it is one plain function whose head needs nothing that comes before it."""
    binders = [node for node, statement in zip(module.nodes, module.statements) if "solve" in statement.binds]
    if len(binders) != 1 or not isinstance(function := binders[0], ast.FunctionDef) or function.decorator_list:
        return None
    return None if any(isinstance(node, ast.Name) for node in ast.walk(function.args)) else function


def _body_first(module: Module, function: ast.FunctionDef) -> str:
    source = module.source
    body = source.text[source.start(function.body[0]) : source.end(function)]
    start, end = source.start(function), source.end(function)
    blank_lines = len(source.text[end:]) - len(source.text[end:].lstrip("\n"))
    rest = spliced(source.text, [Splice(start, end + blank_lines, "")]).strip("\n")
    return f"    {body}\n" + (f"\n\n{rest}\n" if rest else "")


def _delegating(codes: Sequence[str], parameters: str) -> list[str]:
    """Each stage as it is under another name, for a `solve` that is decorated or has a head of its own."""
    taken = set(re.findall(r"\w+", " ".join([*codes, parameters])))
    name = "_solve"
    while name in taken:
        name += "_"
    return [f"    return {name}({parameters})\n\n\n{renamed(code, {'solve': name})}" for code in codes]


def _docstring(text: str) -> str:
    escaped = re.sub(r'[\\\x00-\x09\x0b-\x1f\x7f]|"(?="")', _escape, text.strip())
    lines = [
        line
        for paragraph in escaped.split("\n")
        for line in textwrap.wrap(paragraph, _WIDTH, break_long_words=False, break_on_hyphens=False) or [""]
    ]
    indented = "\n".join(f"    {line}" if line else "" for line in lines)
    return f'    """\n{indented}\n    """\n'


def _escape(match: re.Match[str]) -> str:
    return '\\"' if match[0] == '"' else ascii(match[0])[1:-1]
