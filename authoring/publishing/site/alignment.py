"""Line up two sequences, so that one missing item doesn't make all later ones differ."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from os.path import commonprefix

Pair = tuple[int | None, int | None]

# Past this length difflib may skip common items, since it is quadratic in them.
_EXACT_ITEMS = 1000


def aligned(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """The positions of each item and of its counterpart, if it has one. Items move only if fewer then differ."""

    def differences(pairs: list[Pair]) -> int:
        return sum(one is None or other is None or old[one] != new[other] for one, other in pairs)

    moved = _moved(old, new)
    in_place: list[Pair] = [(at, at) for at in range(len(old))]
    return min(in_place, moved, key=differences) if len(old) == len(new) else moved


def _moved(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    head = len(commonprefix([list(old), list(new)]))
    tail = len(commonprefix([list(old[head:])[::-1], list(new[head:])[::-1]]))
    olds, news = range(head, len(old) - tail), range(head, len(new) - tail)
    matcher = SequenceMatcher(None, old[head : olds.stop], new[head : news.stop], len(news) > _EXACT_ITEMS)
    pairs: list[Pair] = [(at, at) for at in range(head)]
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        ones, others = olds[old_start:old_end], news[new_start:new_end]
        pairs += zip(_padded(ones, old, [new[at] for at in others]), _padded(others, new, [old[at] for at in ones]))
    return pairs + list(zip(range(olds.stop, len(old)), range(news.stop, len(new))))


def _padded(run: range, items: Sequence[str], others: Sequence[str]) -> list[int | None]:
    """As long as `others`, with the gap where it leaves the items most like their counterparts."""
    gap = len(others) - len(run)
    if gap <= 0:
        return list(run)
    gains = (
        _likeness(items[at], early) - _likeness(items[at], late) for at, early, late in zip(run, others, others[gap:])
    )
    _, before = max((gain, count) for count, gain in enumerate(accumulate(gains, initial=0.0)))
    return [*run[:before], *[None] * gap, *run[before:]]


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).quick_ratio()
