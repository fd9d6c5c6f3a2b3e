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

from authoring.source.module import Module
from authoring.source.renaming import renamed
from authoring.source.text import Source, Splice, spliced

_WIDTH = 100


class Completions(NamedTuple):
    declaration: str
    prompt: str
    buggy_solution: str
    canonical_solution: str


@lru_cache(maxsize=4)
def completions(
    broken: str, fixed: str, contract: str, names: tuple[str, ...], arities: frozenset[int], has_keywords: bool
) -> Completions:
    """`names` are the contract's positional parameters, and `arities` the numbers of arguments that checks pass."""
    modules = [Module(broken), Module(fixed)]
    if (parameters := _shared_parameters(modules)) is not None:
        buggy, canonical = map(_body_first, modules)
    else:
        is_fixed = arities == {len(names)} and not has_keywords
        parameters = ", ".join(names) if is_fixed else "*args" + ", **keywords" * has_keywords
        if names and not is_fixed:
            contract += f"\n\nThe arguments are, in order: {', '.join(names)}."
        buggy, canonical = _delegating([broken, fixed], parameters)
    declaration = f"def solve({parameters}):\n"
    return Completions(declaration, declaration + _docstring(contract), buggy, canonical)


@lru_cache(maxsize=4)
def indented_completions(broken: str, fixed: str, contract: str) -> Completions:
    """For a runner that ends a solution at its first unindented line.

    A program that is more than `solve` becomes the body of `if True:`. Nesting it in `solve` would change its scopes.
    """
    modules = [Module(broken), Module(fixed)]
    parameters = _shared_parameters(modules)
    if parameters is not None and all(len(module.nodes) == 1 for module in modules):
        declaration = f"def solve({parameters}):\n"
        bodies = [_body_first(Module(_with_strings_on_one_line(code))) for code in (broken, fixed)]
    else:
        declaration = "if True:  # the whole program, indented\n"
        bodies = [re.sub("(?m)^(?=.)", "    ", _with_strings_on_one_line(code)) for code in (broken, fixed)]
    return Completions(declaration, declaration + _docstring(contract), *bodies)


def _with_strings_on_one_line(code: str) -> str:
    """Indenting a line inside a string would change the string."""
    source = Source(code)
    strings = [node for node in ast.walk(source.tree) if isinstance(node, ast.Constant | ast.JoinedStr)]
    parts = {part for node in strings for child in ast.iter_child_nodes(node) for part in ast.walk(child)}
    long_strings = [node for node in strings if node not in parts and node.end_lineno != node.lineno]
    return spliced(code, [source.replace(node, ast.unparse(node).replace("\n", "\\n")) for node in long_strings])


def _shared_parameters(modules: Sequence[Module]) -> str | None:
    """Those of `solve`, if one head serves every stage."""
    heads = {ast.unparse(function.args) if function else None for function in map(_movable_solve, modules)}
    return heads.pop() if len(heads) == 1 else None


def _movable_solve(module: Module) -> ast.FunctionDef | None:
    """`solve`, if it is one plain function whose head needs nothing that comes before it."""
    binders = [node for node, statement in zip(module.nodes, module.statements) if "solve" in statement.binds]
    if len(binders) != 1 or not isinstance(function := binders[0], ast.FunctionDef) or function.decorator_list:
        return None
    return None if any(isinstance(node, ast.Name) for node in ast.walk(function.args)) else function


def _body_first(module: Module) -> str:
    source, function = module.source, _movable_solve(module)
    assert function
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
