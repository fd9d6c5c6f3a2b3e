"""Mistakes in f-strings. Those in the expressions inside one are made by the other operators."""

import ast
import re
from collections.abc import Iterator

from authoring.mutation.operators.registry import Change, Changes, Site, changed, operator


def with_part(node: ast.JoinedStr, index: int, *new: ast.expr) -> str:
    return changed(node, values=[*node.values[:index], *new, *node.values[index + 1 :]])


@operator(ast.JoinedStr, "A value has the wrong format", 4, "return f'{a:02}'", "return f'{a}'", tuning=True)
def wrong_format(node: ast.JoinedStr, site: Site) -> Changes:
    """{new} writes a value in the wrong format."""
    for index, part in enumerate(node.values):
        if isinstance(part, ast.FormattedValue) and isinstance(spec := part.format_spec, ast.JoinedStr):
            bare = with_part(node, index, ast.FormattedValue(part.value, part.conversion, None))
            yield Change(bare, cause="{new} writes a value as it is, without the format that it needs.")
            match spec.values:
                case [ast.Constant(value=str(text)), *rest]:
                    for other in _other_specs(text):
                        new = ast.JoinedStr([ast.Constant(other), *rest])
                        edit = with_part(node, index, ast.FormattedValue(part.value, part.conversion, new))
                        yield Change(edit, "_" not in other and ". " not in other)


def _other_specs(text: str) -> Iterator[str]:
    for number in re.finditer(r"[1-9]\d*", text):
        yield from (f"{text[: number.start()]}{int(number[0]) + step}{text[number.end() :]}" for step in (1, -1))
    yield from (
        text.replace(old, new, 1) for old, new in ("0 ", "<>", "><", "^<", ",_", "xX", "Xx", "+-") if old in text
    )


@operator(ast.JoinedStr, "A part of a text is missing", 3, "return f'{a}-{b}'", "return f'{a}{b}'")
def dropped_part(node: ast.JoinedStr, site: Site) -> Changes:
    """{new} leaves out a part of the text."""
    if len(node.values) > 1:
        yield from (Change(with_part(node, index), is_natural=False) for index in range(len(node.values)))
