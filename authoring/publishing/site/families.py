"""Cases by fault, for the index and for the links between pages."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from authoring.publishing.catalogue import Entry, by_mechanism

_LISTED_SIBLINGS = 8


class Family(NamedTuple):
    variants: list[Entry]
    siblings: list[Entry]  # the first cases of some of the mechanism's other faults
    faults: int  # in the mechanism


def families(entries: Sequence[Entry]) -> Iterator[Family]:
    for cases in by_mechanism(entries).values():
        faults = [list(variants) for _, variants in groupby(cases, lambda entry: entry.fault)]
        for index, variants in enumerate(faults):
            # The next few, going round, so that every fault is linked and no page grows with its mechanism.
            nearest = {(index + step) % len(faults) for step in range(1, _LISTED_SIBLINGS + 1)} - {index}
            yield Family(variants, [faults[at][0] for at in sorted(nearest)], len(faults))


def search_index(listed: Sequence[Family]) -> str:
    """A script, because a page opened from disk may load one but may not fetch JSON."""
    rows = [
        {
            "title": first.fault_title,
            "abstract": first.abstract,
            "category": first.category,
            "mechanism": first.mechanism,
            "fault": first.fault,
            "access": "open" if first.is_open else "members",
            "draft": first.is_draft,
            "cases": [[entry.variant, entry.id] for entry in family.variants],
        }
        for family in listed
        for first in family.variants[:1]
    ]
    text = json.dumps(rows, separators=(",", ":")).replace("<", "\\u003c")
    return f"window.FAULTS = {text};\n"
