"""Printing. Results go to standard output, messages to standard error, and users' text stays text."""

import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict, is_dataclass
from typing import Any, NoReturn, TextIO

import typer

from authoring.errors import Problem, exit_code

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_LABELS = {
    "input": ("error", "red"),
    "failure": ("error", "red"),
    "warning": ("warning", "yellow"),
    "notice": ("note", "cyan"),
}


def _inert(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def _coloured(text: str, colour: str | None, stream: TextIO) -> str:
    return typer.style(text, fg=colour) if colour and stream.isatty() and not os.environ.get("NO_COLOR") else text


def show(text: str = "", colour: str | None = None) -> None:
    print(_coloured(_inert(text), colour, sys.stdout))


def tell(text: str) -> None:
    clear_line = "\r\x1b[K" if sys.stderr.isatty() else ""  # a progress bar may be there
    print(clear_line + _inert(text), file=sys.stderr)


def show_json(value: Any) -> None:
    print(json.dumps(value, default=lambda each: asdict(each) if is_dataclass(each) else str(each)))  # type: ignore[arg-type]


def show_diff(lines: Iterable[str], indent: str = "  ") -> None:
    for line in lines:
        show(indent + line, {"-": "red", "+": "green"}.get(line[:1]))


def show_table(rows: Sequence[Sequence[object]]) -> None:
    """The first row is the heading. Numbers align right."""
    from rich.cells import cell_len

    texts = [[_inert(str(cell)).replace("\n", " ").replace("\t", " ") for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts)]
    numeric = [isinstance(cell, int | float) for cell in rows[-1]]
    for row in texts:
        pads = [" " * (width - cell_len(text)) for text, width in zip(row, widths)]
        show("  ".join(pad + text if right else text + pad for text, pad, right in zip(row, pads, numeric)).rstrip())


def complain(problems: Iterable[Problem], stream: TextIO | None = None) -> None:
    stream = stream or sys.stderr
    sys.stdout.flush()
    for problem in problems:
        label, colour = _LABELS[problem.kind]
        print(f"{_coloured(label, colour, stream)}: {_inert(str(problem))}", file=stream)


def finish(problems: Sequence[Problem]) -> NoReturn:
    complain(problems)
    raise typer.Exit(exit_code(problems))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
