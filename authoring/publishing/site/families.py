"""Cases by fault, for the index and for the links between pages."""

from collections.abc import Sequence
from os.path import commonprefix
from typing import NamedTuple

from authoring.cases.ledger import id_order
from authoring.publishing.catalogue import Entry, by_family, by_mechanism
from authoring.publishing.site.prose import without_marks

_LISTED_SIBLINGS = 8


class Family(NamedTuple):
    variants: list[Entry]
    siblings: list[Entry]  # the first cases of some of the mechanism's other faults
    faults: int  # in the mechanism
    mechanism_title: str

    @property
    def first(self) -> Entry:
        return self.variants[0]

    def own_title(self, case: Entry) -> str:
        """The title of a fault of this mechanism, without the mechanism's."""
        return without_marks(case.fault_title).removeprefix(f"{self.mechanism_title}: ")


def families(entries: Sequence[Entry]) -> list[Family]:
    """In the order of their ids."""
    found = []
    for cases in by_mechanism(entries).values():
        faults = list(by_family(cases).values())
        # A record has only the joined title, `MECHANISM: FAULT`, and either part may hold a colon.
        title = commonprefix([case.fault_title for case in cases]).rpartition(": ")[0] or cases[0].fault_title
        for index, variants in enumerate(faults):
            # The next few, going round, so that every fault is linked and no page grows with its mechanism.
            nearest = {(index + step) % len(faults) for step in range(1, _LISTED_SIBLINGS + 1)} - {index}
            found.append(Family(variants, [faults[at][0] for at in sorted(nearest)], len(faults), without_marks(title)))
    return sorted(found, key=lambda family: id_order(family.first.id))
