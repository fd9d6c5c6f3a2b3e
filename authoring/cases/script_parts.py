"""The one reader of reproducer scripts. It never runs them.

A script of ours is cut at the lines where its template joins it, which costs far less than parsing it. Any other, such
as one from the Failure Map archive, is read from its syntax tree.
"""

import ast
import json
import re
import textwrap
from functools import lru_cache
from typing import Any, NamedTuple

from authoring.source.text import SourceError, parse
from authoring.spec.mechanism import VARIANTS, Check, Table
from authoring.values.calls import with_arguments
from authoring.values.parsing import wire_of_node

_TITLE = '"""A Failure Map reproducer. It needs only the Python standard library."""\n'
_JUDGE = "\n\n# The judge, as more than one result may be right.\n"
# For each format, how the runtime, `check` and the table begin, and the table's last line.
_LANDMARKS = {
    2: ("\n# The checks. Their names", "\n    restore_state = saved_state()\n", "\n    cases = [\n", "\n    ]\n"),
    1: ("\nclass NotJSON(", "\ndef check(", "\ncases = [\n", "\n]\n"),
}


class ScriptParts(NamedTuple):
    """Joined in this order, they are the script."""

    preamble: str
    code: str  # the stage, and `accept` if there is one
    runtime: str
    check: str
    table: str
    ending: str

    @property
    def format(self) -> int:
        return 2 if self.table.startswith(" ") else 1

    @property
    def steps(self) -> int | None:
        """The step guard's limit, if the script has one."""
        guard = re.search(r"(?:outcome_within|within_steps)\((\d{1,10}), ", self.check)
        return int(guard[1]) if guard else None

    @property
    def has_accept(self) -> bool:
        return "accepted(accept, " in self.check

    @property
    def checks(self) -> Table:
        """All five variants' checks, in wire forms."""
        return _table(textwrap.dedent(self.table), python_values="encode=to_wire," in self.runtime)

    def own_code(self, entry: str) -> str | None:
        """The stage's code, or that of `accept`. None where they cannot be cut apart, as in format 1."""
        if not self.has_accept:
            return None if entry == "accept" else self.code.rstrip() + "\n"
        if self.format == 1:
            return None
        stage, _, accept = self.code.rpartition(_JUDGE)
        return (accept if entry == "accept" else stage).rstrip() + "\n"


def our_script_parts(script: str) -> ScriptParts | None:
    """None for a script that fm-author did not lay out."""
    code = script.find("\n\n\n") + 3
    layouts = []
    for runtime_mark, check_mark, table_mark, last_line in _LANDMARKS.values() if script.startswith(_TITLE) else ():
        # From the end, because the author's code comes first and its strings may hold anything.
        table = script.rfind(table_mark) + 1
        check = script.rfind(check_mark, 0, table) + 1
        runtime = script.rfind(runtime_mark, 0, check) + 1
        ending = script.find(last_line, table) + len(last_line)
        if 2 < code < runtime < check < table < ending:
            layouts.append((0, code, runtime, check, table, ending, len(script)))
    cuts = max(layouts, default=None)
    return ScriptParts(*(script[start:end] for start, end in zip(cuts, cuts[1:]))) if cuts else None


def script_parts(script: str) -> ScriptParts:
    if parts := our_script_parts(script):
        return parts
    raise SourceError("a script is not laid out as this fm-author writes them; run `fm-author emit`")


def read_table(script: str) -> Table:
    """The checks of any reproducer script, in wire forms."""
    parts = our_script_parts(script)
    return parts.checks if parts else _table(script, python_values=False)


@lru_cache(maxsize=4)
def _table(code: str, *, python_values: bool) -> Table:
    """What the code assigns to `cases` at its top level, in wire forms. Nothing is run."""
    try:
        for node in parse(code).body:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "cases":
                table = [list(map(_check, variant)) for variant in _rows(node.value, python_values)]
                if len(table) == VARIANTS:
                    return table
    except (SyntaxError, ValueError, TypeError, AttributeError, RecursionError, MemoryError):
        pass
    raise SourceError("the script has no top-level literal `cases` with five lists of (label, args, expected)")


def _rows(table: Any, python_values: bool) -> Any:
    if python_values:
        return [[list(map(wire_of_node, row.elts)) for row in variant.elts] for variant in table.elts]
    return json.loads(json.dumps(ast.literal_eval(table), allow_nan=False))


def _check(row: list[Any]) -> Check:
    label, args, expected, after = row + [None] * (len(row) == 3)
    return Check(str(label), [*args], with_arguments(expected, after))
