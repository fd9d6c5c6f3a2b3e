"""What a publisher should hear about a catalogue. None of it stops a build."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from authoring.cases.editions import Edition
from authoring.cases.splits import Splits
from authoring.cases.stage_code import stage_code
from authoring.errors import Problem
from authoring.files import shown
from authoring.publishing.catalogue import UNKNOWN_LICENSE, Entry, by_family, by_mechanism
from authoring.publishing.specs import current_spec
from authoring.source.fingerprint import nameless_fingerprint
from authoring.spec.workspace import SPEC_FILE, Workspace


def cautions(
    workspace: Workspace, entries: Sequence[Entry], edition: Edition, splits: Splits | None = None
) -> list[Problem]:
    mechanisms = [cases[0] for cases in by_mechanism(entries).values()]
    problems = [*_drafts(entries), *_unknown_licenses(entries)]
    if edition == "public":
        problems += [*_with_siblings(entries), *_closed_since_emit(workspace, mechanisms)]
    if splits:
        problems += _moved_by_a_rename(workspace, mechanisms, splits)
    for twins in _with_the_same_reference(mechanisms):
        if splits:
            problems += _in_different_groups(workspace, twins)
        if edition == "public":
            problems += _opened_by_a_twin(workspace, twins)
    return problems


def _warning(workspace: Workspace, entry: Entry, message: str) -> Problem:
    return Problem(message, shown(workspace.mechanisms / entry.mechanism / SPEC_FILE), kind="warning")


def _drafts(entries: Sequence[Entry]) -> Iterator[Problem]:
    if drafts := [entry for entry in entries if entry.is_draft]:
        example = f"{drafts[0].mechanism}/{drafts[0].fault}"
        yield Problem(f"{len(drafts):,} of the cases are drafts, such as those of {example}", kind="notice")


def _unknown_licenses(entries: Sequence[Entry]) -> Iterator[Problem]:
    if unknown := [entry for entry in entries if entry.license == UNKNOWN_LICENSE]:
        message = (
            f"the licence of {len(unknown):,} of the cases is unknown, such as those of {unknown[0].mechanism}; "
            "find out whether you may publish them, and set `license:` in their specs"
        )
        yield Problem(message, kind="warning")


def _with_siblings(entries: Sequence[Entry]) -> Iterator[Problem]:
    held = by_mechanism([entry for entry in entries if not entry.is_open])
    counts = [len(by_family(cases)) for cases in held.values()]
    if exposed := sum(count for count in counts if count > 1):
        message = (
            f"{exposed:,} of the {sum(counts):,} held repairs have siblings here: other faults of the same mechanism, "
            "whose code shows the right lines; `fm-author audit` measures the leak, and --one-per-mechanism "
            "publishes no siblings"
        )
        yield Problem(message, kind="notice")


def _closed_since_emit(workspace: Workspace, mechanisms: Sequence[Entry]) -> Iterator[Problem]:
    for entry in mechanisms:
        spec = current_spec(workspace, entry.mechanism) if entry.is_open else None
        if spec and spec.keys.get("repair_access") != "open":
            message = (
                "the repair is no longer open here, but it is in generated/, and so in this build; "
                f"run `fm-author emit {entry.mechanism}` and build again"
            )
            yield spec.warning(message, "repair_access")


def _moved_by_a_rename(workspace: Workspace, mechanisms: Sequence[Entry], splits: Splits) -> Iterator[Problem]:
    """A group is named after its mechanism by default, so cases can keep their ids and yet change their split."""
    groups = {entry.mechanism: entry.group for entry in mechanisms}
    for entry in mechanisms:
        if not (spec := current_spec(workspace, entry.mechanism, mentioning="renamed_from")):
            continue
        for name, fault in spec.faults.items():
            former, _, _ = str(fault.get("renamed_from")).rpartition("/")
            by_default = entry.group if "group" in spec.keys else entry.group.removesuffix(entry.mechanism) + former
            group = groups.get(former, by_default)
            if former and splits.of(group) != splits.of(entry.group):
                message = (
                    f"this rename changed the cases' evaluation group, and so moved them from {splits.of(group)} to "
                    f"{splits.of(entry.group)}; set `group: {group}` to move them back, or remove `renamed_from` "
                    "if no earlier export matters"
                )
                yield spec.warning(message, "faults", name, "renamed_from")
                break


def _with_the_same_reference(mechanisms: Sequence[Entry]) -> list[list[Entry]]:
    twins = defaultdict(list)
    for entry in mechanisms:
        with entry.opened("member") as record:
            twins[nameless_fingerprint(stage_code(record["implementations"]["fixed"]["source"]))].append(entry)
    return [each for each in twins.values() if len(each) > 1]


def _in_different_groups(workspace: Workspace, twins: Sequence[Entry]) -> Iterator[Problem]:
    first = twins[0]
    for entry in twins:
        if entry.group != first.group:
            message = (
                f"{entry.mechanism} has the same reference as {first.mechanism} but for names, and they are in "
                "different groups, so one can leak into the other's split; give both the same `group:`"
            )
            yield _warning(workspace, entry, message)


def _opened_by_a_twin(workspace: Workspace, twins: Sequence[Entry]) -> Iterator[Problem]:
    opened = next((entry for entry in twins if entry.is_open), None)
    for entry in twins:
        if opened and not entry.is_open:
            message = f"the repair of {entry.mechanism} is held back, but {opened.mechanism} publishes the same code"
            yield _warning(workspace, entry, message)
