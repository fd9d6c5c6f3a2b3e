"""A record's `harness`: all that scoring needs, with no workspace."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from authoring import limits
from authoring.cases.records import FORMAT
from authoring.cases.sharing import Place, SharedFile
from authoring.mining.fixtures.format import ATTEMPT, BOTH, BROKEN, FaultFixtures, Fixtures
from authoring.spec.mechanism import Check, Fault, Mechanism
from authoring.spec.portable import oracle_json
from authoring.values import to_json
from authoring.values.convention import Convention

Answer = tuple[list[Any], Any]

_FAILURES_PER_SIBLING_STAGE = 2
# Inputs near one fault also catch wrong repairs of another.
_SIBLINGS_INPUTS = 60


def saved_answers(mechanism: Mechanism, fixtures: Fixtures, fault: Fault, section: FaultFixtures) -> list[Answer]:
    """The inputs that all faults share, one fault's own, and enough of every other fault's to fail its stages.

    Drafts count only for each other, so that trying one changes no published digest.
    """
    answers = [(row["args"], row["expected"]) for row in fixtures.hidden]
    answers += [(fixture.args, fixture.expected) for fixture in (*section.inputs, *section.given)]
    sections = map(fixtures.of, mechanism.active_faults(drafts=fault.draft))
    siblings = [each for each in sections if each and each is not section]
    for sibling in siblings:
        answers += _from_sibling(sibling, _SIBLINGS_INPUTS // len(siblings))
    return answers


def _from_sibling(section: FaultFixtures, spare: int) -> Iterator[Answer]:
    trusted = [fixture for fixture in (*section.given, *section.inputs) if not fixture.doubtful]
    yield from ((each.args, each.expected) for each in trusted[: len(section.given) + spare])
    for stage in (BROKEN, ATTEMPT):
        failing = sorted((each for each in trusted if each.exposes in (stage, BOTH)), key=lambda each: each.hangs)
        yield from ((each.args, each.expected) for each in failing[:_FAILURES_PER_SIBLING_STAGE])
    yield from ((row["args"], row["mended"][0]) for row in section.parts)


def hidden_rows(checks: Iterable[Answer]) -> list[dict[str, str]]:
    """Values are JSON texts, so that the digest, which sorts keys, still covers their order."""
    rows = {to_json(args): to_json(expected) for args, expected in checks}
    return [{"args": args, "expected": expected} for args, expected in rows.items()]


def part_checks(fault: Fault, section: FaultFixtures) -> list[dict[str, Any]]:
    """For each part of a combined fault, inputs with the results that show it to be mended."""
    rows = [
        (row["part"], {"args": to_json(row["args"]), "mended": [*map(to_json, row["mended"])]}) for row in section.parts
    ]
    return [
        {"name": name, "checks": [check for part, check in rows if part == index]}
        for index, name in enumerate(fault.parts)
    ]


class SharedHarness:
    """The saved checks of some faults and what the search needs, stored once for all of their cases."""

    def __init__(self, mechanism: Mechanism, rows: Iterable[dict[str, str]]) -> None:
        distinct = dict.fromkeys((row["args"], row["expected"]) for row in rows)
        self._indices = {key: index for index, key in enumerate(distinct)}
        hidden = [{"args": args, "expected": expected} for args, expected in distinct]
        self.file = SharedFile.of({"harness.hidden": hidden, "harness.oracle": oracle_json(mechanism)})

    def places(self, hidden: Iterable[dict[str, str]], visible: Sequence[Check]) -> dict[str, Place]:
        """For a slim record's `shared`. What its variant shows is not hidden."""
        shown = [(to_json(check.args), to_json(check.expected)) for check in visible]
        inputs = {args for args, _ in shown}
        held = [self._indices[row["args"], row["expected"]] for row in hidden if row["args"] not in inputs]
        labelled = {"from": "harness.hidden", "labels": [check.label for check in visible]}
        return {
            "harness.visible": {**self.file.place([self._indices[row] for row in shown]), **labelled},
            "harness.hidden": self.file.place(held),
            "harness.oracle": self.file.place(),
        }


def harness(accept: str | None, steps: int, convention: Convention, parts: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """All but what `SharedHarness` holds."""
    return {
        "format": FORMAT,
        **({} if convention.is_plain else {"convention": convention.to_json()}),
        "entry_point": convention.entry,
        "cpu_seconds": limits.cpu_seconds(steps),
        "accept": accept,
        **({"parts": list(parts)} if parts else {}),
    }
