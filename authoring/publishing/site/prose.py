"""Prose that was wrapped in its file, freed to wrap at the reader's width."""

import re

# The widths at which people wrap text. Longer lines are paragraphs, and shorter ones were broken on purpose.
_MARGINS = range(60, 131)
_SLACK = 10
_OWN_LINE = re.compile(r"\s*($|[-*•] |\d+[.)] |>>>|\.\.\.|:\w)")


def unwrapped(text: str) -> str:
    """A line goes on if the next word would not have fitted on it. Lists and examples keep their breaks."""
    lines = text.split("\n")
    margin = max(map(len, lines))
    if margin not in _MARGINS:
        return text
    pieces, in_example = [lines[0]], False
    for above, line in zip(lines, lines[1:]):
        in_example = ">>>" in above or (in_example and bool(above.strip()))
        goes_on = not (in_example or _OWN_LINE.match(line)) and len(f"{above} {line.split()[0]}") > margin - _SLACK
        pieces.append(f" {line.lstrip()}" if goes_on else f"\n{line}")
    return "".join(pieces)
