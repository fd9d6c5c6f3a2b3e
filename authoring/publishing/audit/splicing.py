"""Repairs taken from siblings. The faults of a mechanism share a program, so each shows the others' right lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice

from authoring.source import diffs
from authoring.source.text import Splice, spliced

_MOST_CHANGES = 8  # of which every subset is tried: four faults of a sibling's own, and four to mend
_TOKEN = re.compile(r"\w+|\s+|.")


def line_vote(broken: str, siblings: Sequence[str]) -> str:
    """Each line as most of the programs have it. A tie keeps it as it is."""
    ballots = [_line_changes(broken, sibling) for sibling in siblings]
    elected: list[Splice] = []
    for change, votes in Counter(chain(*ballots)).most_common():
        against = 1 + sum(not _overlaps(change, ballot) for ballot in ballots)
        if votes > against and not _overlaps(change, elected):
            elected.append(change)
    return spliced(broken, elected)


def splices(broken: str, siblings: Sequence[str]) -> Iterator[str]:
    """The broken code with some of its siblings' lines, and then with parts of them. The likeliest come first."""
    yield line_vote(broken, siblings)
    by_line = [_line_changes(broken, sibling) for sibling in siblings]
    yield from (spliced(broken, subset) for subset in _subsets(by_line))
    by_token = [[part for change in changes for part in _token_changes(broken, change)] for changes in by_line]
    yield from (spliced(broken, subset) for subset in _subsets(by_token))


def _subsets(by_sibling: Sequence[list[Splice]]) -> Iterator[tuple[Splice, ...]]:
    # No one sibling need have all the right lines of a combined fault.
    commonest = [change for change, _ in Counter(chain(*by_sibling)).most_common(_MOST_CHANGES)]
    for changes in sorted([*by_sibling, commonest], key=len):
        subsets = chain.from_iterable(combinations(changes, size + 1) for size in range(len(changes)))
        yield from islice(subsets, 2**_MOST_CHANGES)


def _line_changes(old: str, new: str) -> list[Splice]:
    return diffs.line_changes(old, new, one_by_one=True)  # neighbours may belong to different faults


def _token_changes(text: str, change: Splice) -> list[Splice]:
    old, new = _TOKEN.findall(text[change.start : change.end]), _TOKEN.findall(change.text)
    return diffs.splices(old, new, change.start, one_by_one=True)


def _overlaps(change: Splice, others: Sequence[Splice]) -> bool:
    return any(
        other.start == change.start or (other.start < change.end and change.start < other.end) for other in others
    )
