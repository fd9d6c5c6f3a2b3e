"""Make the reference's mutants ready to run. Most take a function's place in one shared copy of the program."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from random import Random
from types import CodeType, FunctionType

from authoring import tuning
from authoring.mutation.mutants import Mutant, mutants
from authoring.oracle.blocks import Routine
from authoring.oracle.reach import Reach
from authoring.oracle.runner import LOAD_ERRORS, Loaded
from authoring.oracle.shared_copy import SharedCopy
from authoring.source.text import Source


@dataclass(slots=True)
class Entry:
    mutant: Mutant
    unit: int
    line: int
    blocks: Sequence[int]
    """An input can kill it only if it runs one of these. Empty if any input can."""
    program: Loaded
    swap: tuple[FunctionType, CodeType] | None = None
    """A function of the shared copy, and the code that it has during this mutant's calls."""
    is_slow: bool | None = None
    """It finishes, but after far more steps than the reference. None until it first passes its allowance."""


def all_mutants(shared: SharedCopy) -> Iterator[Entry]:
    """Those that compile and load. One whose function ran at import needs a program of its own."""
    runner, reference, units = shared.runner, shared.reference, shared.reference.units
    for unit, source in enumerate(map(Source, units)):
        routines = [each for each in reference.routines if each.unit == unit and not reference.ran_at_import(each)]
        for mutant in mutants(source):
            with suppress(*LOAD_ERRORS):
                entry = _entry(shared, mutant, unit, source, routines)
                if not entry.swap:
                    changed = [*units[:unit], mutant.apply(source.text), *units[unit + 1 :]]
                    entry.program = runner.load(changed, seconds=2 * runner.call_seconds)
                yield entry


def sampled_mutants(shared: SharedCopy, reach: Reach, entry_name: str, count: int, random: Random) -> Iterator[Entry]:
    """Some mutants of the lines and tables that inputs reach, spread evenly. None needs its package imported again."""
    own, lines = reach.entry_unit(entry_name), [*reach.lines, *((unit, 1) for unit in reach.tables)]
    lines = sorted(random.sample(lines, len(lines)), key=lambda each: each[0] != own)[: tuning.PACKAGE_LINES]
    sources = {unit: Source(shared.reference.units[unit]) for unit, _ in lines}
    by_line: dict[tuple[int, int], list[tuple[int, Mutant]]] = {line: [] for line in lines}
    for unit, source in sources.items():
        found = mutants(source, within={line for each, line in lines if each == unit})
        for mutant in random.sample(found, len(found)):
            by_line[unit, mutant.line].append((unit, mutant))
    for unit, mutant in islice(filter(None, chain.from_iterable(zip_longest(*by_line.values()))), count):
        with suppress(*LOAD_ERRORS):
            entry = _entry(shared, mutant, unit, sources[unit], [each for each in reach.routines if each.unit == unit])
            if unit in reach.tables:
                name, entry.blocks = reach.tables[unit]
                entry.program = shared.with_value(unit, name, mutant.apply(sources[unit].text))
            if entry.swap or unit in reach.tables:
                yield entry


def _entry(shared: SharedCopy, mutant: Mutant, unit: int, source: Source, routines: Sequence[Routine]) -> Entry:
    """It has a `swap` if it lies in the body of one of the routines, and fits there."""
    (start, end, new), blocks = mutant.splice, shared.reference.block_of_line[unit]
    entry = Entry(mutant, unit, source.line_of(start), [], shared.program)
    if home := next((each for each in routines if mutant.line in each.lines[1:]), None):
        first, last = source.line_starts[home.lines[0] - 1], home.lines[-1] - 1
        stop = source.line_starts[last] + len(source.lines[last])
        entry.swap = shared.compiled(home, source.text[first:start] + new + source.text[end:stop])
        entry.blocks = [blocks[mutant.line]] if mutant.line in blocks else []
    return entry
