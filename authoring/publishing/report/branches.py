"""Which branches of a reference its checks reach. It runs in a worker.

A branch is either outcome of a condition, a loop's body, an exception handler, a `case`, or a public method of the
mechanism's class. A helper counts once a check enters it, since a package's helpers serve other callers too.
"""

import ast
from collections.abc import Sequence
from typing import Any, NamedTuple

from authoring import limits
from authoring.oracle.instrument import call_of
from authoring.oracle.model import blaming
from authoring.oracle.outcome import freeze
from authoring.oracle.runner import Runner
from authoring.oracle.units import compiled, units_of
from authoring.source.text import Function
from authoring.spec.mechanism import Mechanism
from authoring.values import shortened

_NOTE, _TEST = "_fm_reach", "_fm_branch"
_QUOTED_CHARACTERS = 90


class _Branch(NamedTuple):
    function: str
    miss: str
    """What it means that no check reaches it. Empty for the way into a function, which is no branch."""


def reached_branches(mechanism: Mechanism, inputs: Sequence[list[Any]]) -> tuple[int, list[str]]:
    """The number of branches, and a sentence on each one that is missed."""
    runner = Runner(mechanism.steps, mechanism.convention, reference=mechanism.program)
    entry, units = mechanism.program.entry, units_of(mechanism.reference)
    marker, reached = _Marker(entry), set[int]()
    codes = [compiled(ast.fix_missing_locations(marker.visit(ast.parse(unit)))) for unit in units]

    def test(first: int, value: object) -> bool:
        reached.add(first if (is_true := bool(value)) else first + 1)
        return is_true

    def measure() -> tuple[int, list[str]]:
        helpers = {_NOTE: reached.add, _TEST: test}
        program = blaming(mechanism, "loading the reference", lambda: runner.load(units, codes, helpers=helpers))
        for args in inputs:
            runner.run(program, freeze(args), runner.steps, limits.GIVEN_DEPTH)
        entered = {marker.branches[number].function for number in reached}
        counted = {
            number: branch
            for number, branch in enumerate(marker.branches)
            if branch.miss and (branch.function in entered or number in marker.interface)
        }
        missed = [branch for number, branch in counted.items() if number not in reached]
        return len(counted), [f"In `{branch.function}`, {branch.miss}." for branch in missed]

    return runner.watchdog.isolated(measure)


def _quoted(node: ast.AST) -> str:
    return f"`{shortened(ast.unparse(node), _QUOTED_CHARACTERS)}`"


class _Marker(ast.NodeTransformer):
    """Numbers the branches inside functions, and makes each note that it was taken."""

    def __init__(self, entry: str) -> None:
        self.branches: list[_Branch] = []
        self.interface: set[int] = set()
        """The ways into the public methods of the entry's class."""
        self._entry, self._names, self._depth = entry, list[str](), 0

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.ClassDef):
            self._names.append(node.name)
            self.generic_visit(node)
            self._names.pop()
        elif isinstance(node, Function):
            self._mark_function(node)
        elif self._depth:
            self._mark(node)
        else:
            self.generic_visit(node)
        return node

    def _mark_function(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        is_public = self._names == [self._entry] and not self._depth and not node.name.startswith("_")
        if is_public:
            self.interface.add(len(self.branches))
        self._names.append(node.name)
        self._depth += 1
        note = self._note("no check makes a call" if is_public else "")
        node.body = [note, *map(self.visit, node.body)]
        self._depth -= 1
        self._names.pop()

    def _mark(self, node: ast.AST) -> None:
        """A node is quoted before anything inside it is marked."""
        note = None
        if isinstance(node, ast.If | ast.IfExp | ast.While):
            node.test = self._probed(node.test)
        elif isinstance(node, ast.comprehension):
            node.ifs = list(map(self._probed, node.ifs))
        elif isinstance(node, ast.For):
            note = self._note(f"the loop over {_quoted(node.iter)} never runs")
        elif isinstance(node, ast.ExceptHandler):
            note = self._note(f"{_quoted(node.type) if node.type else 'an exception'} is never caught")
        elif isinstance(node, ast.match_case):
            note = self._note(f"the case {_quoted(node.pattern)} never matches")
        self.generic_visit(node)
        if note and isinstance(node, ast.For | ast.ExceptHandler | ast.match_case):
            node.body.insert(0, note)

    def _probed(self, test: ast.expr) -> ast.expr:
        if isinstance(test, ast.Constant):
            return test
        first = self._add(f"{_quoted(test)} is never true")
        self._add(f"{_quoted(test)} is never false")
        return call_of(_TEST, ast.Constant(first), test, like=test)

    def _note(self, miss: str) -> ast.stmt:
        return ast.Expr(ast.Call(ast.Name(_NOTE, ast.Load()), [ast.Constant(self._add(miss))], []))

    def _add(self, miss: str) -> int:
        self.branches.append(_Branch(".".join(self._names), miss))
        return len(self.branches) - 1
