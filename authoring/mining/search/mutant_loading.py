"""Make the reference's mutants ready to run.

Most change one function, and run by taking the place of that function's code in one shared copy of the program, so
their cost doesn't grow with the program's size.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from random import Random
from types import CodeType, FunctionType
from typing import Any

from authoring import tuning
from authoring.mutation.mutants import Mutant, mutants
from authoring.oracle.instrument import FLAGS_PER_BLOCK, call_of, functions_of
from authoring.oracle.oracle import Oracle
from authoring.oracle.reach import Reach
from authoring.oracle.runner import LOAD_ERRORS, Loaded
from authoring.oracle.state import class_restorer
from authoring.oracle.units import compiled, compiled_unit
from authoring.source.text import Function, Source

_KEEP = "_fm_keep"


@dataclass(slots=True)
class Entry:
    mutant: Mutant
    unit: int
    line: int
    blocks: Sequence[int]
    """An input can kill it only if it runs one of these. Empty if any input can."""
    program: Loaded
    mend: Callable[[], bool] | None
    """Undoes what any mutant did to the shared copy's classes, and says whether one did."""
    function: Any = None
    """The function of the shared copy whose code it replaces, unless it has a program of its own."""
    code: CodeType | None = None
    is_slow: bool | None = None
    """It finishes, but after far more steps than the reference. None until it first passes its allowance."""


def all_mutants(oracle: Oracle) -> Iterator[Entry]:
    """Those that compile and load. One whose function ran at import needs a program of its own."""
    runner, units, shared = oracle.runner, oracle.units, _SharedCopy(oracle)
    for unit, source in enumerate(map(Source, units)):
        blocks, at_import = oracle.reference.block_of_line[unit], oracle.reference.at_import
        functions = [f for f in functions_of(source.tree) if not at_import[FLAGS_PER_BLOCK * blocks[f.body[0].lineno]]]
        for mutant in mutants(source):
            home = _home(mutant, functions)
            entry = shared.entry(mutant, unit, source, [blocks[mutant.line]] if home and mutant.line in blocks else [])
            with suppress(*LOAD_ERRORS):
                if not (home and shared.replace_function(entry, source, home)):
                    changed = [*units[:unit], mutant.apply(source.text), *units[unit + 1 :]]
                    entry.program = runner.load(changed, seconds=2 * runner.call_seconds)
                yield entry


def sampled_mutants(oracle: Oracle, reach: Reach, random: Random) -> Iterator[Entry]:
    """Some mutants of the lines and tables that inputs reach, spread evenly. None needs its package imported again."""
    shared, own = _SharedCopy(oracle, list(reach.tables)), reach.entry_unit(oracle.mechanism.program.entry)
    lines = [*reach.lines, *((unit, 1) for unit in reach.tables)]
    lines = sorted(random.sample(lines, len(lines)), key=lambda each: each[0] != own)[: tuning.PACKAGE_LINES]
    sources = {unit: Source(oracle.units[unit]) for unit, _ in lines}
    by_line: dict[tuple[int, int], list[tuple[int, Mutant]]] = {line: [] for line in lines}
    for unit, source in sources.items():
        found = mutants(source, within={line for each, line in lines if each == unit})  # type: ignore[arg-type]
        for mutant in random.sample(found, len(found)):
            by_line[unit, mutant.line].append((unit, mutant))
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_line.values())))
    for unit, mutant in islice(in_turn, tuning.PACKAGE_MUTANTS * oracle.budget.factor):
        source = sources[unit]
        with suppress(*LOAD_ERRORS):
            if unit in reach.tables:
                name, blocks = reach.tables[unit]
                shared.replace_value(entry := shared.entry(mutant, unit, source, blocks), source, name)
                yield entry
            elif home := _home(mutant, functions_of(source.tree)):
                entry = shared.entry(mutant, unit, source, [oracle.reference.block_of_line[unit][mutant.line]])
                if shared.replace_function(entry, source, home):
                    yield entry


def _home(mutant: Mutant, functions: Sequence[Function]) -> Function | None:
    return next((each for each in functions if each.lineno < mutant.line <= (each.end_lineno or 0)), None)


class _SharedCopy:
    """Its methods may raise one of `LOAD_ERRORS`."""

    def __init__(self, oracle: Oracle, tables: Sequence[int] = ()) -> None:
        self.runner = oracle.runner
        self._functions: dict[tuple[int, int], FunctionType] = {}

        def keeper(unit: int, line: int) -> Callable[[FunctionType], FunctionType]:
            return lambda function: self._functions.setdefault((unit, line), function)

        codes = []
        for index, unit in enumerate(oracle.units):
            # A function that is made beside a table leads to the table's module.
            tree = ast.parse(f"{unit}\n{_KEEP}({index}, 0)(lambda: None)" if index in tables else unit)
            for node in functions_of(tree):
                place = (ast.copy_location(ast.Constant(each), node) for each in (index, node.lineno))
                node.decorator_list.append(call_of(_KEEP, *place, like=node))
            codes.append(compiled(tree))
        self._program = self.runner.load(oracle.units, codes, helpers={_KEEP: keeper})
        self._mend = class_restorer(
            {id(each.__globals__): each.__globals__ for each in self._functions.values()}.values()
        )

    def entry(self, mutant: Mutant, unit: int, source: Source, blocks: Sequence[int]) -> Entry:
        return Entry(mutant, unit, source.line_of(mutant.splice.start), blocks, self._program, self._mend)

    def replace_function(self, entry: Entry, source: Source, home: Function) -> bool:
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

    def replace_value(self, entry: Entry, source: Source, name: str) -> None:
        """What was made from the value at import stays as it was."""
        names, call = self._functions[entry.unit, 0].__globals__, self._program.function
        changed, code = dict(names), compiled_unit(entry.mutant.apply(source.text))
        self.runner.patiently(lambda: exec(code, changed), self.runner.call_seconds)
        value = changed[name]

        def with_value(*args: Any) -> Any:
            original, names[name] = names[name], value
            try:
                return call(*args)
            finally:
                names[name] = original

        entry.program = replace(self._program, function=with_value)
