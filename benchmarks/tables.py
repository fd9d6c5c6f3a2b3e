"""Plain tables of results and targets."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Target(NamedTuple):
    what: str
    goal: str
    measured: str
    is_met: bool


def percent(share: float) -> str:
    """Rounded down, so that 100% means all."""
    return f"{int(share * 1000 + 1e-9) / 10:.1f}%"


def show_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, ready for the manual."""
    titles = [title.replace("\n", " ") for title in heading]
    body = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(titles, *body)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for first, *rest in (titles, rule, *body):
        print("|", " | ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]), "|")
    print()


def conclude(targets: Sequence[Target]) -> int:
    """Print the targets, and return the exit code."""
    rows = [(each.what, each.goal, each.measured, "yes" if each.is_met else "NO") for each in targets]
    show_table(("target", "goal", "measured", "met"), rows)
    return 0 if all(each.is_met for each in targets) else 1
