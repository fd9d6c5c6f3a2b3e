"""What a mutation operator is."""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from authoring.source.text import Source, Splice


@dataclass(frozen=True)
class Site:
    """A node in its surroundings."""

    source: Source
    node: ast.AST
    parent: "Site | None"

    @property
    def parent_node(self) -> ast.AST | None:
        return self.parent.node if self.parent else None

    @property
    def function(self) -> ast.FunctionDef | None:
        """The innermost function around the node."""
        site = self.parent
        while site and not isinstance(site.node, ast.FunctionDef):
            site = site.parent
        return site.node if site and isinstance(site.node, ast.FunctionDef) else None

    @property
    def following(self) -> ast.stmt | None:
        """The next statement of the same block."""
        for field in ("body", "orelse"):
            block = getattr(self.parent_node, field, None)
            if isinstance(block, list) and self.node in block[:-1]:
                return block[block.index(self.node) + 1]  # type: ignore[no-any-return]
        return None


# A change is an expression to put in the node's place, or a splice anywhere in the source.
Changes = Callable[[Any, Site], Iterable[str | Splice]]


@dataclass(frozen=True, eq=False)
class Operator:
    name: str
    applies_to: Any
    changes: Changes
    slip: str
    likelihood: int
    example: tuple[str, str]

    @property
    def is_for_repairs(self) -> bool:
        return self.likelihood == FOR_REPAIRS


FOR_REPAIRS = 0
"""The likelihood of a slip that is never drafted as a fault or counted in a mutation score."""

OPERATORS: list[Operator] = []


def operator(applies_to: Any, slip: str, likelihood: int, before: str, after: str) -> Callable[[Changes], Changes]:
    """Register an operator.

    `slip` names the mistake in a drafted title. `likelihood`, from 1 to 5, is how readily a person makes it.
    `before` and `after` are a function's body and one of its mutants; a test runs them all.
    """

    def register(changes: Changes) -> Changes:
        name = changes.__name__.replace("_", "-")
        OPERATORS.append(Operator(name, applies_to, changes, slip, likelihood, (before, after)))
        return changes

    return register


def code(node: ast.AST) -> str:
    """A node as an operand that is safe anywhere."""
    return f"({ast.unparse(node)})"


def changed(node: ast.AST, **fields: Any) -> str:
    """A node's code with some of its fields replaced."""
    return ast.unparse(type(node)(**(dict(ast.iter_fields(node)) | fields)))


def called_name(call: ast.Call) -> str:
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))
