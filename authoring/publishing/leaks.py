"""Which faults can be published together, so that none shows the repair of a held one.

Code is reduced to keys: its definitions, and its telling lines. A fault's *secrets* are the keys that its repair brings
back. One index from keys to mechanisms stands in for comparing every pair of cases.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from authoring.source.program import Program
from authoring.spec.groups.likeness import FIXED_WORDS, definitions
from authoring.spec.mechanism import STAGES

Keys = frozenset[int]
Stages = Mapping[str, Program]

# In tokens. Strangers write a shorter line alike, and more often so once its names are taken out.
_TELLING_LINE, _TELLING_PAIR, _TELLING_SHAPE = 6, 10, 14
# A line that so many unrelated groups have is an idiom, which nobody would look for in another case.
_GROUPS_OF_AN_IDIOM = 10
_TOKEN = re.compile(r"\.?\w+|\S")


@dataclass(frozen=True, slots=True)
class Exposure:
    """What one fault's public cases show, and what they must not."""

    family: str
    mechanism: str
    group: str
    is_open: bool
    secrets: Keys
    shown: tuple[Keys, ...]
    carried: Keys
    """Its own secrets that the rest of its package shows."""
    edit: int
    """Equal for twins that have the very same fault and attempt, which tell nothing about each other."""

    @classmethod
    def of(
        cls, family: str, group: str, is_open: bool, stages: Stages, accept: str = "", in_project: Stages | None = None
    ) -> "Exposure":
        """A copy that was lifted out of a package spells lines in its own way, and tells what they are `in_project`."""
        forms = [stages, in_project] if in_project else [stages]
        broken, attempt, fixed = ([keys_of(form[name].code) for form in forms] for name in STAGES)
        secrets = frozenset() if is_open else frozenset().union(*fixed).difference(*broken)
        published = [name for name in STAGES if is_open or name != "fixed"]
        texts = {accept, *(form[name].code for form in forms for name in published)}
        texts |= {text for name in published for text in stages[name].files.values()}
        carried = frozenset().union(*(secrets & keys_of(text) for text in stages["broken"].files.values()))
        edit = hash((broken[-1] - fixed[-1], attempt[-1] - fixed[-1]))
        return cls(family, family.partition("/")[0], group, is_open, secrets, tuple(map(keys_of, texts)), carried, edit)


@lru_cache(maxsize=1024)
def keys_of(code: str) -> Keys:
    return line_keys(code) | definition_keys(code)


def definition_keys(code: str) -> Keys:
    with suppress(SyntaxError, ValueError, RecursionError):  # a package may have data, or a file for another Python
        return frozenset(map(hash, definitions(code)))
    return frozenset()


def line_keys(text: str) -> Keys:
    return frozenset(map(hash, _telling_lines(text)))


def _telling_lines(code: str) -> Iterator[object]:
    lines = [line for line in code.replace("'", '"').split("\n") if line.strip() and not line.lstrip().startswith("#")]
    rows = [tuple(_TOKEN.findall(line)) for line in lines]
    for line, row in zip(lines, rows):
        is_constant = not line[0].isspace() and row[1:2] == ("=",)
        if len(row) >= _TELLING_LINE or is_constant:
            yield row
        if len(row) >= _TELLING_SHAPE:
            names = [word for word in dict.fromkeys(row) if word.isidentifier() and word not in FIXED_WORDS]
            yield tuple(names.index(word) if word in names else word for word in row)
    for first, second in pairwise(rows):
        if min(len(first), len(second)) < _TELLING_LINE and len(first) + len(second) >= _TELLING_PAIR:
            yield first, second


def safe_together(faults: Sequence[Exposure]) -> set[str]:
    """The families to publish, of faults that come oldest first. None that is left out could be added.

    A held mechanism gets one fault at most, since siblings are one program. A held repair outranks an open case.
    """
    secrets, shows = _without_idioms(faults)
    published: set[str] = set()
    held_mechanisms: set[str] = set()
    kept: dict[int, int] = {}  # each published secret, with the edit that hides it
    on_show: set[int] = set()
    for fault in _least_in_the_way_first(faults, secrets, shows):
        own, shown = secrets[fault.family], shows[fault.family]
        if fault.mechanism in held_mechanisms or own & fault.carried:
            continue
        if not on_show.isdisjoint(own) or not kept.keys().isdisjoint(shown):
            continue
        # Two different faults in one place each leave right what the other breaks.
        if any(kept.get(key, fault.edit) != fault.edit for key in own):
            continue
        published.add(fault.family)
        kept |= dict.fromkeys(own, fault.edit)
        on_show |= shown
        if not fault.is_open:
            held_mechanisms.add(fault.mechanism)
    return published


def _without_idioms(faults: Sequence[Exposure]) -> tuple[dict[str, Keys], dict[str, Keys]]:
    """By family: its secrets, and all secrets that it shows."""
    everyone = frozenset().union(*(fault.secrets for fault in faults))
    shows = {fault.family: frozenset().union(*(keys & everyone for keys in fault.shown)) for fault in faults}
    groups = defaultdict(set)
    for fault in faults:
        for key in shows[fault.family]:
            groups[key].add(fault.group)
    idioms = {key for key, showing in groups.items() if len(showing) >= _GROUPS_OF_AN_IDIOM}
    return {fault.family: fault.secrets - idioms for fault in faults}, shows


def _least_in_the_way_first(
    faults: Sequence[Exposure], secrets: dict[str, Keys], shows: dict[str, Keys]
) -> list[Exposure]:
    """A fault in a shared helper would keep out all its users, and a case that carries a package all its functions."""
    owners = {key: fault.mechanism for fault in faults for key in secrets[fault.family]}
    showing, exposed = defaultdict(set), defaultdict(set)
    for fault in faults:
        for key in shows[fault.family] & owners.keys():
            showing[key].add(fault.mechanism)
            if owners[key] != fault.mechanism:
                exposed[fault.mechanism].add(owners[key])

    def rank(fault: Exposure) -> tuple[bool, int]:
        others = (len(showing[key]) - (fault.mechanism in showing[key]) for key in secrets[fault.family])
        return fault.is_open, max(others, default=0) + len(exposed[fault.mechanism])

    return sorted(faults, key=rank)
