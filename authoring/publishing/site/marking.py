"""Values as HTML, laid out for reading, with what differs between two of them marked."""

import html
import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import groupby, starmap
from operator import eq
from typing import Any

from authoring.publishing.site.alignment import aligned
from authoring.publishing.site.value_tree import Part

Equal = Callable[[Any, Any], bool]

escape = partial(html.escape, quote=False)

_GAP = '<mark class="gap"></mark>'
_CHARACTER = re.compile(r"\\x..|\\u.{4}|\\U.{8}|\\?.")
_WORD = re.compile(r"'\w*'(: )?", re.ASCII)
_DECIMAL = re.compile(r"\d+\.\d+(e[-+]\d+)?")
# Below this share of common characters two strings are unrelated, and are marked whole.
_LIKENESS = 0.6
_QUOTES = 2


@lru_cache(maxsize=1024)
def plain(part: Part) -> str:
    if part.items:
        return _joined(part, [_key(item) + plain(item) for item in part.items], part.is_spread)
    return _string(_spaced(part.text)) if part.is_text else escape(part.text)


def marked(one: Part, other: Part, equal: Equal) -> tuple[str, str]:
    """`equal` compares two numbers."""
    are_numbers = {type(one.constant), type(other.constant)} <= {int, float}
    if one.text == other.text or (are_numbers and equal(one.constant, other.constant)):
        return plain(one), plain(other)
    if one.is_text and type(one.constant) is type(other.constant):
        return _marked_strings(one.text, other.text)
    if one.opening != other.opening or not (one.items or other.items):
        return f"<mark>{plain(one)}</mark>", f"<mark>{plain(other)}</mark>"
    firsts, seconds = zip(*(_marked_items(*pair, equal) for pair in _paired(one, other)))
    is_spread = one.is_spread or other.is_spread
    return _joined(one, firsts, is_spread), _joined(other, seconds, is_spread)


def _marked_items(one: Part | None, other: Part | None, equal: Equal) -> tuple[str, str]:
    if one and other and one.key == other.key:
        first, second = marked(one, other, equal)
        return _key(one) + first, _key(other) + second
    first, second = (f"<mark>{_key(item)}{plain(item)}</mark>" if item else _GAP for item in (one, other))
    return first, second


def _paired(one: Part, other: Part) -> list[tuple[Part | None, Part | None]]:
    """Each item with its counterpart: by key, as a member of a set, or by its place once the lists are aligned."""
    is_unordered = one.opening.endswith("{") or all(item.key for item in one.items + other.items)
    if is_unordered and not one.opening.startswith("OrderedDict("):
        firsts, seconds = ({item.key or item.text: item for item in part.items} for part in (one, other))
        return [(firsts.get(name), seconds.get(name)) for name in firsts | seconds]
    pairs = aligned(list(map(_rounded, one.items)), list(map(_rounded, other.items)))
    return [(None if at is None else one.items[at], None if to is None else other.items[to]) for at, to in pairs]


def _rounded(item: Part) -> str:
    """So that noise in a float's last digits doesn't stop two items from lining up."""
    return item.key + _DECIMAL.sub(lambda number: f"{float(number[0]):.6g}", item.text)


def _marked_strings(one: str, other: str) -> tuple[str, str]:
    old, new = _CHARACTER.findall(one), _CHARACTER.findall(other)
    pairs = [("" if at is None else old[at], "" if to is None else new[to]) for at, to in aligned(old, new)]
    if sum(starmap(eq, pairs)) - _QUOTES < _LIKENESS * (min(len(old), len(new)) - _QUOTES):
        pairs = [(one, other)]
    sides = ["", ""]
    for is_alike, run in groupby(pairs, lambda pair: eq(*pair)):
        for side, characters in enumerate(zip(*run)):
            text = _spaced("".join(characters))
            sides[side] += text if is_alike else f"<mark>{text}</mark>" if text else _GAP
    return _string(sides[0]), _string(sides[1])


def _spaced(text: str) -> str:
    return re.sub(" +", r'<span class="spaces">\g<0></span>', escape(text))


def _string(text: str) -> str:
    """A plain word needs no tag to keep it on one line."""
    return text if _WORD.fullmatch(text) else f'<span class="text">{text}</span>'


def _key(item: Part) -> str:
    name = item.key.removesuffix(": ")
    return item.key and _string(_spaced(name) + item.key[len(name) :])


def _joined(part: Part, items: Sequence[str], is_spread: bool) -> str:
    last = max((at for at, item in enumerate(items) if item != _GAP), default=0)
    cells = [item if at >= last or item == _GAP else f"{item}, " for at, item in enumerate(items)]
    inside = f"<ul><li>{'<li>'.join(cells)}</ul>" if is_spread else "".join(cells)
    return f"{escape(part.opening)}{inside}{escape(part.closing)}"
