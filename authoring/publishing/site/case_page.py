"""One case's page, from its edition's record."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from authoring.cases.records import Record
from authoring.publishing.script_parts import ScriptParts, script_parts
from authoring.publishing.signatures import argument_names
from authoring.publishing.site.diffs import diff
from authoring.publishing.site.families import Family
from authoring.publishing.site.highlighting import highlighted
from authoring.publishing.site.marking import marked, plain
from authoring.publishing.site.settings import Site
from authoring.publishing.templating import render
from authoring.spec.mechanism import STAGES, Check


class Listing(NamedTuple):
    """A run of a script's lines. It is folded if it has a `summary`."""

    summary: str
    html: Markup
    lines: range


class Result(NamedTuple):
    actual: Markup
    expected: Markup
    passed: bool


class CheckView(NamedTuple):
    label: str
    arguments: list[tuple[str, Markup]]


class StageView(NamedTuple):
    name: str
    sha256: str
    exit_code: int
    listings: list[Listing]
    results: list[Result]


def case_page(record: Record, family: Family, site: Site) -> str:
    scripts = record["implementations"]
    parts = {stage: script_parts(scripts[stage]["source"]) for stage in STAGES if stage in scripts}
    broken = parts["broken"]
    names = argument_names(record["contract_signature"])
    first_line = broken.preamble.count("\n") + 1
    return render(
        "site/case.html",
        site=site,
        top="../",
        record=record,
        family=family,
        sign_in=site.sign_in_link(record["id"]),
        has_accept=broken.has_accept,
        diffs={stage: diff(broken.code, parts[stage].code, first_line) for stage in parts if stage != "broken"},
        checks=[_check(check, names) for check in broken.checks[record["variant"] - 1]],
        stages=[_stage(record, stage, each) for stage, each in parts.items()],
    )


def _check(check: Check, names: Sequence[str]) -> CheckView:
    arguments = [(names[at] if at < len(names) else "", plain(value)) for at, value in enumerate(check.args)]
    return CheckView(check.label, arguments)


def _stage(record: Record, stage: str, parts: ScriptParts) -> StageView:
    run = record["verification"][stage]
    sha256 = record["implementations"][stage]["sha256"]
    return StageView(stage, sha256, run["exit_code"], _listings(parts), list(map(_result, run["observations"])))


def _result(observation: dict[str, Any]) -> Result:
    actual, expected = observation["actual"], observation["expected"]
    if observation["passed"]:  # `accept` may allow a difference
        return Result(plain(actual), plain(expected), True)
    return Result(marked(actual, expected), marked(expected, actual), False)


def _listings(parts: ScriptParts) -> list[Listing]:
    pieces = [
        ("", highlighted(parts.preamble) + highlighted(parts.code)),
        ("How results are compared", highlighted(parts.runtime + parts.check)),
        ("The fixtures of all five variants", escape(parts.table)),  # in colour it would be most of the page
        ("", highlighted(parts.ending)),
    ]
    starts = list(accumulate((html.count("\n") for _, html in pieces), initial=1))
    return [Listing(*piece, range(start, end)) for piece, start, end in zip(pieces, starts, starts[1:])]
