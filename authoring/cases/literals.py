"""A table of checks as a Python literal, and back."""

import ast
import json
import re
import unicodedata
from typing import Any

from authoring.source.text import SourceError, parse
from authoring.spec.mechanism import VARIANTS, Check, Table

_WIDTH = 110


def literal(value: Any) -> str:
    # Which characters repr escapes depends on the Python's Unicode tables, but never for these old ones.
    return re.sub(r"[^\x00-\x7f]", _old_or_escaped, repr(value))


def _old_or_escaped(match: re.Match[str]) -> str:
    return ascii(match[0])[1:-1] if unicodedata.ucd_3_2_0.category(match[0]) == "Cn" else match[0]


def table_literal(table: Table) -> str:
    lines = ["["]
    for variant in table:
        lines.append("    [")
        for check in variant:
            parts = [literal(part) for part in check]
            row = f"        ({', '.join(parts)}),"
            lines.append(row if len(row) <= _WIDTH else "        (" + ",\n         ".join(parts) + "),")
        lines.append("    ],")
    return "\n".join([*lines, "]"])


def read_table(script: str) -> Table:
    """The `cases` of a reproducer script, ours or the archive's, without running it."""
    try:
        for node in parse(script).body:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "cases":
                rows = json.loads(json.dumps(ast.literal_eval(node.value), allow_nan=False))
                table = [[Check(str(label), [*args], expected) for label, args, expected in each] for each in rows]
                if len(table) == VARIANTS:
                    return table
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        pass
    raise SourceError("the script has no top-level literal `cases` with five lists of (label, args, expected)")
