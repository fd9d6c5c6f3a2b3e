"""Which cases overlap a benchmark that the user will test on, by its code or by its text."""

import re
from collections import defaultdict
from collections.abc import Iterable

from authoring.cases.case import Case
from authoring.publishing.leaks import keys_of
from authoring.spec.groups.likeness import EXAMPLE, Sketches, definitions, sketch

# A shared run of this many words is no chance. A shorter statement must be there whole.
_RUN_WORDS, _FEWEST_WORDS = 13, 5


class Benchmark:
    def __init__(self, tasks: Iterable[tuple[str, str]]) -> None:
        """Each task is its solution and its statement."""
        self._definitions: set[int] = set()
        self._sketches = Sketches()
        self._runs: dict[int, set[tuple[str, ...]]] = defaultdict(set)
        for number, (code, text) in enumerate(tasks):
            self._definitions.update(map(hash, definitions(code)))
            self._sketches.add(str(number), sketch(code))
            words = _words(text)
            if (length := min(len(words), _RUN_WORDS)) >= _FEWEST_WORDS:
                self._runs[length].update(_runs(words, length))

    def is_in(self, code: str) -> bool:
        """Whether it has a definition of some task."""
        return not self._definitions.isdisjoint(keys_of(code))

    def overlaps(self, case: Case) -> bool:
        """`case` is a full one."""
        program, words = case.stages["fixed"].program, _words(case.prose.contract)
        return (
            any(map(self.is_in, program.files.values()))
            or any(self._sketches.near(sketch(program.code)))
            or any(not known.isdisjoint(_runs(words, length)) for length, known in self._runs.items())
        )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", EXAMPLE.sub("", text).lower())


def _runs(words: list[str], length: int) -> Iterable[tuple[str, ...]]:
    return zip(*(words[offset:] for offset in range(length)))
