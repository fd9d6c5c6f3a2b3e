"""Each group's split, and what a publisher should hear about it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from authoring.cases.ledger import id_order
from authoring.cases.splits import Splits
from authoring.errors import Problem, bad_input, failure
from authoring.publishing.catalogue import Entry, by_mechanism
from authoring.spec.groups.likeness import definitions
from authoring.spec.groups.partition import Partition
from authoring.spec.groups.store import Groups
from authoring.spec.workspace import Workspace

_LISTED_MOVES = 20


def divide(
    workspace: Workspace, entries: Sequence[Entry], splits: Splits, *, by_source: bool
) -> tuple[dict[str, str], list[Problem]]:
    """The split of each group, and the moves. `entries` are all that there are, whichever a build publishes."""
    mechanisms = sorted((cases[0] for cases in by_mechanism(entries).values()), key=lambda entry: id_order(entry.id))
    groups = Groups(workspace)
    names = _oldest_sources(mechanisms) if by_source else {}
    split_of = {group: splits.of(names.get(group, group)) for group in {entry.group for entry in mechanisms}}
    if not all(groups.of(entry.mechanism) for entry in mechanisms):
        _require_apart(mechanisms, split_of)
    sources = {entry.source: entry.group for entry in mechanisms if entry.source and by_source}
    moves = [
        f"{source} moved from {splits.of(source)} to {split_of[group]}: it shares a group with {names[group]}"
        for source, group in sources.items()
        if splits.of(source) != split_of[group]
    ]
    moves += _moves([entry for entry in mechanisms if entry.group not in names], groups, splits)
    if len(moves) > _LISTED_MOVES:
        moves[_LISTED_MOVES:] = [f"{len(moves) - _LISTED_MOVES:,} more moved; see `left` in mechanisms/groups.json"]
    return split_of, [Problem(move, kind="warning") for move in moves]


def _oldest_sources(mechanisms: Sequence[Entry]) -> dict[str, str]:
    """By group, the oldest of the libraries and datasets that shared groups tie together."""
    harvested = {entry.mechanism: entry for entry in mechanisms if entry.source}
    partition = Partition(harvested)
    for name, entry in harvested.items():
        partition.share(name, [("source", entry.source), ("group", entry.group)])
    return {harvested[name].group: harvested[part[0]].source for part in partition.parts() for name in part}


def _moves(mechanisms: Sequence[Entry], groups: Groups, splits: Splits) -> Iterator[str]:
    for entry in mechanisms:
        member, now = groups.members.get(entry.mechanism), splits.of(entry.group)
        left = [(splits.of(group), why) for group, why in (member.left.items() if member else ())]
        moved = (f"{entry.mechanism} moved from {was} to {now}: {why}" for was, why in reversed(left) if was != now)
        yield from islice(moved, 1)


def _require_apart(mechanisms: Sequence[Entry], split_of: Mapping[str, str]) -> None:
    """For cases that an earlier release emitted, which grouped none by the code that they share."""
    holders: dict[str, Entry] = {}
    for entry in mechanisms:
        for mark, name in definitions(entry.case("member").stages["fixed"].code).items():
            other = holders.setdefault(mark, entry)
            if split_of[other.group] != split_of[entry.group]:
                raise failure(
                    f"{other.mechanism} and {entry.mechanism} share `{name}`, and would be in different splits; "
                    "run `fm-author emit`, which groups them"
                )


def require_whole_projects(entries: Sequence[Entry], split_of: Mapping[str, str], format_name: str) -> None:
    found: dict[str, str] = {}
    for entry in entries:
        if entry.has_project and found.setdefault(entry.source, split_of[entry.group]) != split_of[entry.group]:
            raise bad_input(
                f"--format {format_name} ships the whole of {entry.source} with each of its cases, and those fall in "
                "more than one split; add --split-by source"
            )
