"""The part of a program that some inputs run. Of a package's excerpt, which holds whole classes, that may be little."""

import re
from collections.abc import Iterable
from functools import cached_property

from authoring.oracle.blocks import MarkedProgram
from authoring.oracle.samples import Sample

_ASSIGNED = re.compile(r"(\w+)(?:: .*?)? = ")
_DEFINED = re.compile(r"(?m)^(?:def|class) (\w+)")


class Reach:
    def __init__(self, program: MarkedProgram, samples: Iterable[Sample]) -> None:
        self.program, self.blocks = program, program.blocks_run(samples)
        self._lines = [unit.split("\n") for unit in program.units]
        self.routines = [each for each in program.routines if each.blocks[0] in self.blocks]

    @cached_property
    def lines(self) -> list[tuple[int, int]]:
        """Each by its unit and its number."""
        by_unit = enumerate(self.program.block_of_line)
        return [(unit, line) for unit, blocks in by_unit for line in sorted(blocks) if blocks[line] in self.blocks]

    @cached_property
    def tables(self) -> dict[int, tuple[str, list[int]]]:
        """For each unit that assigns a name which those lines use: the name, and the blocks that use it."""
        users: dict[str, list[int]] = {}
        for unit, line in self.lines:
            for word in re.findall(r"\w+", self._lines[unit][line - 1]):
                users.setdefault(word, []).append(self.program.block_of_line[unit][line])
        assigned = {
            index: match[1] for index, unit in enumerate(self.program.units) if (match := _ASSIGNED.match(unit))
        }
        return {index: (name, users[name]) for index, name in assigned.items() if name in users}

    @property
    def code(self) -> str:
        """The functions that were entered, the rest of their classes, and all that assigns a name which those use."""
        entered = {each.unit: list(self._lines[each.unit]) for each in self.routines}
        for unit, lines, blocks in self.program.routines:
            if unit in entered and blocks[0] not in self.blocks:
                entered[unit][lines[0] : lines[-1]] = ["        pass"] * (len(lines) - 1)
        texts = ["\n".join(lines) for lines in entered.values()]
        words = set(re.findall(r"\w+", "\n".join(texts)))
        for text in reversed(self.program.units):
            if (match := _ASSIGNED.match(text)) and match[1] in words:
                texts.append(text)
                words.update(re.findall(r"\w+", text))
        return "\n".join(texts)

    def entry_unit(self, entry: str) -> int | None:
        units = enumerate(self.program.units)
        return max((index for index, unit in units if entry in _DEFINED.findall(unit)), default=None)
