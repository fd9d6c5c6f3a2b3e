"""Find the faults where independent replies agree with each other against the reference.

Mistakes are scattered. When most replies give one and the same other result, the contract probably allows it, or the
reference is wrong, and the case only looks hard.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, NamedTuple

from authoring.cases.case import Case
from authoring.commands.evaluating.rows import Row, slot
from authoring.errors import AuthoringError
from authoring.files import locked, read_versioned, write_file
from authoring.sandbox.tasks import Executors
from authoring.scoring.cases import find_case
from authoring.scoring.judging import FailedCheck
from authoring.scoring.scorer import Scorer
from authoring.source.fingerprint import fingerprint
from authoring.spec.workspace import Workspace
from authoring.values import to_json

_FORMAT = 1
_WRONG = ("failed", "overfit")
_FEWEST_AGREEING = 2


@dataclass(frozen=True)
class Agreement:
    family: str
    cases: list[str]
    agreeing: int
    replies: int
    args: list[Any]
    agreed: Any
    expected: Any
    text: str
    """The input and the two results, in words."""
    fingerprint: str
    """Of the first case, so that a reader can tell when it has changed."""


class _Family(NamedTuple):
    name: str
    cases: list[str]
    replies: list[Row]
    """Those that ran. One that served several variants, as their prompts were the same, is here once."""


def agreements(
    scorer: Scorer,
    rows: Sequence[Row],
    families: Mapping[str, str],
    asked_by: Mapping[Any, Hashable],
    executors: Executors,
) -> list[Agreement]:
    """`families` has the family of each case, and `asked_by` the request behind each row's slot."""
    members = defaultdict(list)
    for row in rows:
        members[families[row["task_id"]]].append(row)
    doubtful = []
    for name, own in members.items():
        ran = {asked_by[slot(row)]: row for row in own if row["verdict"] in ("repaired", *_WRONG)}
        if _is_most(sum(row["verdict"] in _WRONG for row in ran.values()), len(ran)):
            doubtful.append(_Family(name, sorted({row["task_id"] for row in own}), [*ran.values()]))
    executors.progress.start("Comparing wrong replies", len(doubtful))
    found = []
    for _, result in executors.map(partial(_agreement, scorer), doubtful):
        if isinstance(result, AuthoringError):
            raise result
        found.append(result)
        executors.progress.advance()
    return sorted(filter(None, found), key=lambda each: each.cases)


def save_agreements(workspace: Workspace, found: Sequence[Agreement], evaluated: Collection[str]) -> None:
    """For `report`. What was found before stays for the families that were not `evaluated`."""
    if not evaluated:
        return
    path = workspace.verdicts / "agreements.json"
    with locked(workspace.verdicts, lambda: None):
        earlier = read_versioned(path, _FORMAT).get("agreements", []) if path.exists() else []
        entries = [*(each for each in earlier if each["family"] not in evaluated), *map(asdict, found)]
        entries.sort(key=lambda each: each["family"])
        write_file(path, json.dumps({"format": _FORMAT, "agreements": entries}, indent=1) + "\n")


def _is_most(count: int, total: int) -> bool:
    return count >= _FEWEST_AGREEING and 2 * count > total


def _agreement(scorer: Scorer, family: _Family) -> Agreement | None:
    case = find_case(family.cases[0], scorer.root)  # the variants have the same checks in all
    wrong = [row["solution"] for row in family.replies if row["verdict"] in _WRONG]
    failures = {text: _own_failures(scorer, case, text) for text in dict.fromkeys(wrong)}
    votes = defaultdict(list)
    for text in wrong:
        for result, check in {to_json([each.args, each.actual]): each for each in failures[text]}.items():
            votes[result].append(check)
    _, checks = max(votes.items(), key=lambda item: (len(item[1]), -len(item[0])), default=("", []))
    if not _is_most(len(checks), len(family.replies)):
        return None
    check, words = checks[0], case.convention
    text = f"{words.brief_input(check.args)} gives {words.brief(check.actual)}, not {words.brief(check.expected)}"
    counts = len(checks), len(family.replies)
    return Agreement(
        family.name, family.cases, *counts, check.args, check.actual, check.expected, text, case.fingerprint
    )


def _own_failures(scorer: Scorer, case: Case, text: str) -> list[FailedCheck]:
    """Neither a copy of the code in the prompt nor a crash is a reading of the contract."""
    program = scorer.trial(case, text).program
    if not program or fingerprint(program.code) in {fingerprint(each.code) for each in (case.broken, case.attempt)}:
        return []
    return [each for each in scorer.failures(case, text) if not case.convention.is_reserved(each.actual)]
