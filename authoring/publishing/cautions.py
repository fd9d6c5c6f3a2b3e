"""What a publisher should hear about a catalogue. None of it stops a build."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from authoring import limits
from authoring.cases.editions import Edition
from authoring.cases.stage_code import stage_code
from authoring.errors import AuthoringError, Problem
from authoring.files import read_text, shown
from authoring.publishing.catalogue import Entry, by_family, by_mechanism
from authoring.source.fingerprint import nameless_fingerprint
from authoring.spec.mechanism import VARIANTS
from authoring.spec.workspace import SPEC_FILE, Workspace
from authoring.spec.yaml_values import Document


def cautions(workspace: Workspace, entries: Sequence[Entry], edition: Edition, *, has_splits: bool) -> list[Problem]:
    mechanisms = [cases[0] for cases in by_mechanism(entries).values()]
    problems = [*_drafts(entries), *_missing_variants(workspace, entries)]
    if edition == "public":
        problems += _with_siblings(entries)
        problems += _closed_since_emit(workspace, mechanisms)
    for twins in _with_the_same_reference(mechanisms):
        if has_splits:
            problems += _in_different_groups(workspace, twins)
        if edition == "public":
            problems += _opened_by_a_twin(workspace, twins)
    return problems


def _warning(workspace: Workspace, entry: Entry, message: str, line: int | None = None) -> Problem:
    return Problem(message, shown(workspace.mechanisms / entry.mechanism / SPEC_FILE), line, "warning")


def _drafts(entries: Sequence[Entry]) -> Iterator[Problem]:
    if drafts := [entry for entry in entries if entry.is_draft]:
        example = f"{drafts[0].mechanism}/{drafts[0].fault}"
        yield Problem(f"{len(drafts):,} of the cases are drafts, such as those of {example}", kind="notice")


def _missing_variants(workspace: Workspace, entries: Sequence[Entry]) -> Iterator[Problem]:
    for family, cases in by_family(entries).items():
        if len(cases) < VARIANTS:
            message = (
                f"has only {len(cases)} of its {VARIANTS} cases, as after an interrupted emit; "
                f"run `fm-author emit {cases[0].mechanism}{' --drafts' * cases[0].is_draft}` and build again"
            )
            yield Problem(message, shown(workspace.generated / family), kind="warning")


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
        if entry.is_open:
            with suppress(AuthoringError):  # a spec that is gone or half written says nothing
                path = workspace.mechanisms / entry.mechanism / SPEC_FILE
                spec = Document(read_text(path, limits.SPEC_BYTES), shown(path))
                if isinstance(spec.value, dict) and spec.value.get("repair_access") != "open":
                    message = (
                        "the repair is no longer open here, but it is in generated/, and so in this build; "
                        f"run `fm-author emit {entry.mechanism}` and build again"
                    )
                    yield _warning(workspace, entry, message, spec.line_of(("repair_access",)))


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
