"""A script's literal `cases`: the checks of all five variants as Python, and back. Nothing is run."""

import ast
import json
import re
import textwrap
from functools import lru_cache
from typing import Any

from authoring.source.text import SourceError, parse
from authoring.spec.mechanism import VARIANTS, Check, Table
from authoring.values.calls import with_arguments
from authoring.values.convention import Convention
from authoring.values.parsing import wire_of_node
from authoring.values.showing import as_python, literal

_WIDTH = 110
_PLAIN = Convention()
_TEXT_OR_SPACE = re.compile(r"""('[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*")|(?<=[,:]) """)
_LAID_OUT = re.compile(r"\n( *)cases = \[\n(?:\1 .*\n)+\1\]\n")


def table_literal(table: Table, convention: Convention = _PLAIN) -> str:
    """A row is `(label, args, expected)`, and then the arguments after the call if they must change."""
    lines = ["["]
    # Tables are half of generated/, so they are indented as little as the JSON files are.
    for variant in table:
        lines.append(" [")
        for label, args, outcome in variant:
            expected, after = convention.split(outcome)
            values = [args, expected] if after is None else [args, expected, after]
            parts = [literal(label), *(_spelled(value, convention) for value in values)]
            row = f"  ({', '.join(parts)}),"
            lines.append(row if len(row) <= _WIDTH else "  (" + ",\n   ".join(map(_without_spaces, parts)) + "),")
        lines.append(" ],")
    return "\n".join([*lines, "]"])


def _spelled(value: Any, convention: Convention) -> str:
    return as_python(value, exact=True) if convention.values == "python" else literal(value)


def _without_spaces(text: str) -> str:
    return "".join(filter(None, _TEXT_OR_SPACE.split(text)))


def read_table(script: str, convention: Convention = _PLAIN) -> Table:
    """The checks of any reproducer script, in wire forms."""
    # A family's scripts have the same table, which is then parsed once.
    tables = [match[0] for match in _LAID_OUT.finditer(script)]
    return _table(textwrap.dedent(tables[-1]) if tables else script, convention.values == "python")


@lru_cache(maxsize=4)
def _table(code: str, has_python_values: bool) -> Table:
    try:
        for node in parse(code).body:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "cases":
                table = [list(map(_check, variant)) for variant in _rows(node.value, has_python_values)]
                if len(table) == VARIANTS:
                    return table
    except (SyntaxError, ValueError, TypeError, AttributeError, RecursionError, MemoryError):
        pass
    raise SourceError("the script has no top-level literal `cases` with five lists of (label, args, expected)")


def _rows(table: Any, has_python_values: bool) -> Any:
    if has_python_values:
        return [[list(map(wire_of_node, row.elts)) for row in variant.elts] for variant in table.elts]
    return json.loads(json.dumps(ast.literal_eval(table), allow_nan=False))


def _check(row: list[Any]) -> Check:
    label, args, expected, after = row if len(row) == 4 else row + [None]
    return Check(str(label), list(args), with_arguments(expected, after))
