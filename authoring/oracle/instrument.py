"""Add counters to a syntax tree: of steps, of the blocks that run, and of the exceptions raised on purpose."""

import ast
from functools import cache
from typing import Any

from authoring.source.text import Function

FUEL, RUNAWAY, BURN, BLOCKS, DECLARE = (f"_fm_{name}" for name in ("fuel", "runaway", "burn", "blocks", "declare"))
# A block's flags say that it ran at least once, twice and three times.
FLAGS_PER_BLOCK = 3
_BLOCK_FIELDS = ("body", "orelse", "finalbody", "handlers", "cases")
_JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)


@cache
def _statements(code: str) -> list[ast.stmt]:
    return ast.parse(code).body


def call_of(name: str, *args: ast.expr, like: ast.AST) -> ast.Call:
    """A call of one of our helpers, at the place of the node that it stands for."""
    return ast.copy_location(ast.Call(ast.copy_location(ast.Name(name, ast.Load()), like), list(args), []), like)


def count_steps(tree: ast.Module, *, has_comprehensions: bool = True) -> ast.Module:
    """Charge for each call, each round of a loop and each long branch, so that the count is close to lines run."""
    for node in ast.walk(tree) if has_comprehensions else ():
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, call_of(BURN, like=node.iter))
    _charge(tree)
    return tree


def _charge(node: Any) -> None:
    if isinstance(node, ast.Raise):  # the runner must see it, to tell it from an accident
        node.exc = call_of(DECLARE, *filter(None, [node.exc]), like=node)
    for field in _BLOCK_FIELDS:
        block = getattr(node, field, None)
        if block and type(block) is list:
            for child in block:
                _charge(child)
            charge = f"{FUEL}[0] -= {len(block) + 1}"
            if field == "body" and isinstance(node, (ast.For, ast.While, ast.FunctionDef)):
                block[:0] = _statements(f"{charge}\nif {FUEL}[0] < 0: raise {RUNAWAY}")
            elif len(block) > 2 and isinstance(node, ast.If):
                block[:0] = _statements(charge)


def functions_of(tree: ast.Module) -> list[Function]:
    """The functions and methods of the top level."""
    members = [each for node in tree.body for each in (node.body if isinstance(node, ast.ClassDef) else [node])]
    return [each for each in members if isinstance(each, Function)]


class BlockMarker:
    """Numbers the stretches of code inside functions that always run together, and makes each note that it ran."""

    def __init__(self) -> None:
        self.count = 0
        self.functions: dict[Function, range] = {}
        """The blocks of each function and method of the top level."""
        self._by_line: dict[int, int] = {}

    def mark(self, tree: ast.Module) -> dict[int, int]:
        """Returns the block of each line on which a statement of a function starts."""
        self._by_line = {}
        for each in functions_of(tree):
            first, each.body = self.count, self._marked(each.body)
            self.functions[each] = range(first, self.count)
        return self._by_line

    def _marked(self, statements: list[Any]) -> list[ast.stmt]:
        marked, is_open = self._new_block(), True
        block = self.count - 1
        for statement in statements:
            if not is_open:
                marked += self._new_block()
                block = self.count - 1
            is_open = not any(isinstance(node, _JUMPS) for node in ast.walk(statement))
            self._mark_within(statement, block)
            marked.append(statement)
        return marked

    def _mark_within(self, statement: Any, block: int) -> None:
        self._by_line[statement.lineno] = block
        for holder in (statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
            self._by_line[getattr(holder, "pattern", holder).lineno] = block
            for field in ("body", "orelse", "finalbody"):
                inner = getattr(holder, field, None)
                if (
                    field == "orelse"
                    and isinstance(holder, ast.If)
                    and [type(each) for each in inner or ()] == [ast.If]
                ):
                    # An `elif` counts as reached with its `if`, since a mutant may cut it loose.
                    self._mark_within(holder.orelse[0], block)
                elif inner or (field == "orelse" and isinstance(holder, ast.If)):
                    setattr(holder, field, self._marked(inner or []))

    def _new_block(self) -> list[ast.stmt]:
        at = FLAGS_PER_BLOCK * self.count
        self.count += 1
        return list(_statements(f"{BLOCKS}[{at} + {BLOCKS}[{at}] + {BLOCKS}[{at + 1}]] = 1"))
