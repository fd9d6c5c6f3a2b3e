"""A reproducer script, cut where templates/script.py.jinja joins it. Most parts repeat, which suits a cache."""

import re
from functools import lru_cache
from typing import NamedTuple

from authoring.cases.literals import read_table
from authoring.source.text import SourceError
from authoring.spec.mechanism import Table


class ScriptParts(NamedTuple):
    """Joined in this order, they are the script."""

    preamble: str
    code: str  # the stage, and `accept` if there is one
    runtime: str
    check: str
    table: str
    ending: str

    @property
    def steps(self) -> int | None:
        """The step guard's limit, if the script has one."""
        guard = re.search(r"outcome_within\((\d+), solve", self.check)
        return int(guard[1]) if guard else None

    @property
    def has_accept(self) -> bool:
        return "accepted(accept," in self.check

    @property
    def checks(self) -> Table:
        return _table(self.table)


def script_parts(script: str) -> ScriptParts:
    # From the end, because the author's code comes first and its strings may hold anything.
    table = script.rfind("\ncases = [\n") + 1
    check = script.rfind("\ndef check(", 0, table) + 1
    runtime = script.rfind("\nclass NotJSON(", 0, check) + 1
    code = script.find("\n\n\n") + 3
    ending = script.find("\n]\n", table) + 3
    if not 2 < code < runtime < check < table < ending:
        raise SourceError("a script is not laid out as this fm-author writes them; run `fm-author emit`")
    cuts = (0, code, runtime, check, table, ending, len(script))
    return ScriptParts(*(script[start:end] for start, end in zip(cuts, cuts[1:])))


@lru_cache(maxsize=4)
def _table(text: str) -> Table:
    return read_table(text)
