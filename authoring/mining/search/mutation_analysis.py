"""The reference's mutants, and which inputs kill them.

A mutant runs only on inputs that reach its block. Most change one function, and run by taking the place of that
function's code in one shared copy of the program, so their cost doesn't grow with the program's size.
"""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from authoring import limits, tuning
from authoring.mining.fixtures.bit_sets import bit_set, bits, union
from authoring.mutation.mutants import Mutant, mutants
from authoring.oracle.instrument import FLAGS_PER_BLOCK, call_of
from authoring.oracle.oracle import Oracle
from authoring.oracle.outcome import Outcome, Stop
from authoring.oracle.runner import LOAD_ERRORS, Loaded
from authoring.oracle.samples import Sample
from authoring.oracle.units import compiled
from authoring.source.text import Function, Source

_KEEP = "_fm_keep"
_MOST_CACHED = 5000


@dataclass(slots=True)
class Entry:
    mutant: Mutant
    unit: int
    line: int
    program: Loaded
    function: Any = None
    """The function of the shared copy whose code it replaces, unless it has a program of its own."""
    code: CodeType | None = None
    is_slow: bool | None = None
    """It finishes, but after far more steps than the reference. None until it first passes its allowance."""


class MutationAnalysis:
    """Sets of mutants are bit sets of their places in `entries`."""

    def __init__(self, oracle: Oracle) -> None:
        self.oracle = oracle
        self.entries: list[Entry] = []
        self.stopped = 0
        """Mutants that only a limit on time or memory ended. That is no kill, so they leave the count."""
        self._functions: dict[tuple[int, int], FunctionType] = {}
        self._host = self._shared_copy()
        self._in_block = [0] * oracle.reference.block_count
        self._always_reached = 0
        self._reached: dict[bytes, int] = {}
        for index, unit in enumerate(oracle.units):
            self._add_mutants(index, Source(unit))
        self.everything = (1 << len(self.entries)) - 1
        self.for_hidden_checks = bit_set(
            i for i, each in enumerate(self.entries) if each.mutant.operator.is_for_repairs
        )

    def _shared_copy(self) -> Loaded:
        def keeper(unit: int, line: int) -> Callable[[FunctionType], FunctionType]:
            return lambda function: self._functions.setdefault((unit, line), function)

        codes = []
        for index, unit in enumerate(self.oracle.units):
            tree = ast.parse(unit)
            for node in _functions_of(tree):
                place = (ast.copy_location(ast.Constant(each), node) for each in (index, node.lineno))
                node.decorator_list.append(call_of(_KEEP, *place, like=node))
            codes.append(compiled(tree))
        return self.oracle.runner.load(self.oracle.units, codes, helpers={_KEEP: keeper})

    def _add_mutants(self, unit: int, source: Source) -> None:
        blocks, at_import = self.oracle.reference.block_of_line[unit], self.oracle.reference.at_import
        functions = [
            each for each in _functions_of(source.tree) if not at_import[FLAGS_PER_BLOCK * blocks[each.body[0].lineno]]
        ]
        for mutant in mutants(source):
            line = source.line_of(mutant.splice.start)
            home = next((each for each in functions if each.lineno < mutant.line <= (each.end_lineno or 0)), None)
            entry = Entry(mutant, unit, line, self._host)
            try:
                if not (home and self._replace_function(entry, source, home)):
                    entry.program = self._own_program(unit, mutant.apply(source.text))
            except LOAD_ERRORS:
                continue  # it doesn't compile, or fails at its top level
            if home and mutant.line in blocks:
                self._in_block[blocks[mutant.line]] |= 1 << len(self.entries)
            else:
                self._always_reached |= 1 << len(self.entries)
            self.entries.append(entry)

    def _replace_function(self, entry: Entry, source: Source, home: Function) -> bool:
        (start, end, new), [top] = entry.mutant.splice, source.tree.body
        text = source.text[source.line_starts[home.lineno - 1] : start] + new + source.text[end : source.end(home)]
        has_comprehensions = any(" for " in line.strip() for line in text.split("\n"))
        # Inside its class, a method keeps its private names and `super()`.
        tree = ast.parse(f"class {top.name}:\n{text}" if isinstance(top, ast.ClassDef) else text)
        code = compiled(tree, has_comprehensions=has_comprehensions)
        for name in (top.name, home.name) if isinstance(top, ast.ClassDef) else (home.name,):
            code = next(each for each in code.co_consts if isinstance(each, CodeType) and each.co_name == name)
        function = self._functions[entry.unit, home.lineno]
        if fits := code.co_freevars == function.__code__.co_freevars:
            entry.function, entry.code = function, code
        return fits

    def _own_program(self, unit: int, text: str) -> Loaded:
        runner, units = self.oracle.runner, self.oracle.units
        return runner.load([*units[:unit], text, *units[unit + 1 :]], seconds=2 * runner.call_seconds)

    def reached_by(self, sample: Sample) -> int:
        flags = sample.blocks[::FLAGS_PER_BLOCK]
        if flags not in self._reached:
            if len(self._reached) > _MOST_CACHED:
                self._reached.clear()
            self._reached[flags] = self._always_reached | union(each for each, ran in zip(self._in_block, flags) if ran)
        return self._reached[flags] & ~self.stopped

    def kills(self, sample: Sample, among: int) -> int:
        untested = among & ~sample.tested
        for index in bits(untested & self.reached_by(sample)) if untested else ():
            if self._is_killed(index, sample):
                sample.kills |= 1 << index
        sample.tested |= among
        return sample.kills & among & ~self.stopped

    def survivors(self, sample: Sample, among: int) -> Iterator[int]:
        """One at a time, for a caller that may stop at the first."""
        return (index for index in bits(among & ~sample.kills & ~self.stopped) if not self.kills(sample, 1 << index))

    def _run(self, entry: Entry, sample: Sample, steps: int) -> Outcome:
        runner, function = self.oracle.runner, entry.function
        depth = limits.GIVEN_DEPTH if sample.is_given else limits.MINED_DEPTH
        if function and entry.code:
            original, function.__code__ = function.__code__, entry.code
            outcome = runner.run(entry.program, sample.frozen, steps, depth)
            function.__code__ = original
        else:
            outcome = runner.run(entry.program, sample.frozen, steps, depth)
        self.oracle.budget.spend(tuning.MUTANT_CALL, runner.steps_used)
        return outcome

    def _is_killed(self, index: int, sample: Sample) -> bool:
        entry, runner = self.entries[index], self.oracle.runner
        outcome = self._run(entry, sample, 4 * sample.steps + 300)
        if outcome == sample.outcome:
            return False
        if outcome is Stop.RUNAWAY and entry.is_slow is not False:
            outcome = self._run(entry, sample, runner.safe_steps + 20 * sample.steps)
            if outcome is Stop.RUNAWAY and entry.is_slow:
                return False
            entry.is_slow = entry.is_slow or not self.oracle.is_wrong(sample, outcome)
        if outcome is Stop.LIMIT:
            self.stopped |= 1 << index
            return False
        return self.oracle.is_wrong(sample, outcome)

    def describe(self, index: int) -> dict[str, Any]:
        """`repeat` tells equal lines apart, and `number` finds the mutant again."""
        entry, units = self.entries[index], self.oracle.units
        before, after = entry.mutant.lines(units[entry.unit])
        earlier = "\n".join(["", *units[: entry.unit], *units[entry.unit].split("\n")[: entry.line - 1], ""])
        first = before.partition("\n")[0].strip()
        repeat = sum(line.strip() == first for line in earlier.split("\n")) if first in earlier else 0
        row = {"operator": entry.mutant.operator.name, "before": before, "after": after, "number": index}
        return row | ({"repeat": repeat} if repeat else {})


def _functions_of(tree: ast.Module) -> list[Function]:
    """The functions and methods of the top level."""
    members = [each for node in tree.body for each in (node.body if isinstance(node, ast.ClassDef) else [node])]
    return [each for each in members if isinstance(each, Function)]
