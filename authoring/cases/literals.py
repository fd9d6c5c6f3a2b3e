"""A table of checks as Python, and back."""

from authoring.cases.script_parts import read_table
from authoring.spec.mechanism import Table
from authoring.values.convention import Convention
from authoring.values.showing import as_python, literal

__all__ = ["literal", "read_table", "table_literal"]

_WIDTH = 110
_PLAIN = Convention()


def table_literal(table: Table, convention: Convention = _PLAIN) -> str:
    """A row is `(label, args, expected)`, and then the arguments after the call if they must change."""
    lines = ["["]
    for variant in table:
        lines.append("    [")
        for label, args, outcome in variant:
            expected, after = convention.split(outcome)
            values = [args, expected] if after is None else [args, expected, after]
            parts = [literal(label)]
            parts += [
                as_python(each, exact=True) if convention.values == "python" else literal(each) for each in values
            ]
            row = f"        ({', '.join(parts)}),"
            lines.append(row if len(row) <= _WIDTH else "        (" + ",\n         ".join(parts) + "),")
        lines.append("    ],")
    return "\n".join([*lines, "]"])
