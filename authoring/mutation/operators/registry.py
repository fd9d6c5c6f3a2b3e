"""What a mutation operator is."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from authoring.source.text import Source, Splice, last_name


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

    @property
    def is_a_test(self) -> bool:
        """Whether only the node's truth is used."""
        match self.parent_node:
            case ast.If(test=test) | ast.While(test=test) | ast.IfExp(test=test):
                return self.node is test
            case ast.comprehension(ifs=tests):
                return self.node in tests
            case ast.BoolOp() if self.parent:
                return self.parent.is_a_test
        return isinstance(getattr(self.parent_node, "op", None), ast.Not)

    @property
    def is_a_limit(self) -> bool:
        """Whether the node is a bound, a computed position or the offset of one, which people miss by one."""
        match self.parent_node:
            case ast.BinOp(op=ast.Add() | ast.Sub()) if self.parent:
                return self.parent.is_a_limit
            case ast.Compare(ops=[ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE(), *_]):
                return True
            case ast.Call(args=args) as call:
                return last_name(call) == "range" and self.node in args[:2]
            case ast.Slice(step=step):
                return self.node is not step
            case ast.Subscript(slice=ast.BinOp() as index):
                return self.node is index
        return False


class Change(NamedTuple):
    """What an operator says of one of its edits. It may yield the bare `edit` instead."""

    edit: str | Splice
    """An expression to put in the node's place, or a splice anywhere in the source."""
    is_natural: bool = True
    """Whether a person might write it. The miner uses the others too, and drafting only for want of better."""
    spelling: str = ""
    """The expression as a person would write it, where `edit` is clumsier so as to run on any value."""
    title: str = ""
    cause: str = ""
    """More exact words for this edit than the operator's own."""


Changes = Iterator[str | Splice | Change]
Mutating = Callable[[Any, Site], Changes]


@dataclass(frozen=True, eq=False)
class Operator:
    name: str
    applies_to: Any
    changes: Mutating
    title: str
    cause: str
    likelihood: int
    example: tuple[str, str]
    is_tuning: bool
    is_partial: bool

    @property
    def is_for_repairs(self) -> bool:
        return self.likelihood == FOR_REPAIRS


FOR_REPAIRS = 0
"""The likelihood of a mutation that is never drafted as a fault or counted in a mutation score."""

OPERATORS: list[Operator] = []
DRAFTING_ONLY: list[Operator] = []
"""Operators that the miner doesn't use, so that they can change without changing what is mined."""


def operator(
    applies_to: Any,
    title: str,
    likelihood: int,
    before: str,
    after: str,
    *,
    tuning: bool = False,
    partial: bool = False,
    into: list[Operator] = OPERATORS,
) -> Callable[[Mutating], Mutating]:
    """Register an operator. Its docstring is a drafted fault's root cause, unless a `Change` has its own.

    In a cause, `{new}` stands for the wrong code, and `{place}` for where a missing line belongs.
    `likelihood`, from 1 to 5, is how readily a person makes the mistake; at 1 it is never drafted.
    `before` and `after` are a function's body and one of its mutants; a test runs them all.
    `tuning` says that people also make this edit on purpose, to treat a symptom.
    `partial` says that whoever writes a missing piece of code may fall short in this way.
    """

    def register(changes: Mutating) -> Mutating:
        name, cause = changes.__name__.replace("_", "-"), changes.__doc__ or ""
        into.append(Operator(name, applies_to, changes, title, cause, likelihood, (before, after), tuning, partial))
        return changes

    return register


def code(node: ast.AST) -> str:
    """A node as an operand that is safe anywhere."""
    return f"({ast.unparse(node)})"


def changed(node: ast.AST, **fields: Any) -> str:
    """A node's code with some of its fields replaced."""
    return ast.unparse(type(node)(**(dict(ast.iter_fields(node)) | fields)))


def is_constant(node: ast.AST) -> bool:
    """Whether it is a literal, or has a constant's name."""
    return isinstance(getattr(node, "operand", node), ast.Constant) or last_name(node).isupper()
