"""A program that notes which of its blocks each call runs."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from authoring.oracle.instrument import BLOCKS, FLAGS_PER_BLOCK, BlockMarker, functions_of
from authoring.oracle.runner import Runner
from authoring.oracle.samples import Sample
from authoring.oracle.units import compiled, units_of


class Routine(NamedTuple):
    """A function or a method."""

    unit: int
    lines: range
    blocks: range


class MarkedProgram:
    def __init__(self, runner: Runner, code: str) -> None:
        self.code, self.units = code, units_of(code)
        marker, trees = BlockMarker(), list(map(ast.parse, self.units))
        self.block_of_line = [marker.mark(tree) for tree in trees]
        """For each unit, the block that each of its lines is in."""
        self.block_count = marker.count
        self.routines = [
            Routine(unit, range(node.lineno, (node.end_lineno or 0) + 1), marker.functions[node])
            for unit, tree in enumerate(trees)
            for node in functions_of(tree)
        ]
        self._cleared = bytes(FLAGS_PER_BLOCK * marker.count)
        self._flags = bytearray(self._cleared)
        self.program = runner.load(self.units, list(map(compiled, trees)), helpers={BLOCKS: self._flags})
        self.at_import = self.take_flags()

    def take_flags(self) -> bytes:
        """Those set since they were last taken. Block n ran if the flag at `n * FLAGS_PER_BLOCK` is set."""
        flags = bytes(self._flags)
        self._flags[:] = self._cleared
        return flags

    def ran_at_import(self, routine: Routine) -> bool:
        return bool(self.at_import[FLAGS_PER_BLOCK * routine.blocks[0]])

    def blocks_run(self, samples: Iterable[Sample]) -> set[int]:
        """By some samples of this program and, unless it is a package, while it loaded."""
        runs = {b"" if self.program.package else self.at_import, *(sample.blocks for sample in samples)}
        return {block for flags in runs for block, ran in enumerate(flags[::FLAGS_PER_BLOCK]) if ran}
