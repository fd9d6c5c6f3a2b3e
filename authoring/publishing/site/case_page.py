"""One case's page, from its edition's record."""

from itertools import accumulate
from typing import NamedTuple

from markupsafe import Markup, escape

from authoring.cases.records import Record
from authoring.cases.script_parts import ScriptParts, script_parts
from authoring.publishing.signatures import argument_names
from authoring.publishing.site.checks import CheckView, CheckViews
from authoring.publishing.site.diffs import diff
from authoring.publishing.site.families import Family
from authoring.publishing.site.highlighting import highlighted
from authoring.publishing.site.prose import unwrapped
from authoring.publishing.site.settings import Site
from authoring.publishing.templating import render
from authoring.spec.mechanism import STAGES
from authoring.values.convention import Convention

# A longer program is shown once. In the other stages it is folded, since the diffs have what changed.
_SHORT_PROGRAM = 50


class Listing(NamedTuple):
    """A run of a script's lines. It is folded if it has a `summary`."""

    summary: str
    html: Markup
    lines: range


class StageView(NamedTuple):
    name: str
    sha256: str
    exit_code: int
    listings: list[Listing]
    checks: list[CheckView]


def case_page(record: Record, family: Family, site: Site) -> str:
    scripts = record["implementations"]
    parts = {stage: script_parts(scripts[stage]["source"]) for stage in STAGES if stage in scripts}
    broken = parts["broken"]
    convention = Convention.of(record)
    views = CheckViews(convention, argument_names(record["contract_signature"]))
    first_line = broken.preamble.count("\n") + 1
    return render(
        "site/case.html",
        site=site,
        top="../",
        record=record,
        family=family,
        contract=unwrapped(record["contract"]),
        convention=convention,
        sign_in=site.sign_in_link(record["id"]),
        has_accept=broken.has_accept,
        diffs={stage: diff(broken.code, parts[stage].code, first_line) for stage in parts if stage != "broken"},
        stages=[_stage(record, stage, each, views) for stage, each in parts.items()],
    )


def _stage(record: Record, stage: str, parts: ScriptParts, views: CheckViews) -> StageView:
    run = record["verification"][stage]
    checks = list(map(views.of, parts.checks[record["variant"] - 1], run["observations"]))
    is_folded = stage != "broken" and parts.code.count("\n") > _SHORT_PROGRAM
    sha256 = record["implementations"][stage]["sha256"]
    return StageView(stage, sha256, run["exit_code"], _listings(parts, is_folded), checks)


def _listings(parts: ScriptParts, is_folded: bool) -> list[Listing]:
    pieces = [
        ("The program" if is_folded else "", highlighted(parts.preamble) + highlighted(parts.code)),
        # In colour, these would be most of the page.
        ("How results are compared", escape(parts.runtime + parts.check)),
        ("The checks of all five variants", escape(parts.table)),
        ("How the checks are run", escape(parts.ending)),
    ]
    starts = list(accumulate((html.count("\n") for _, html in pieces), initial=1))
    return [Listing(*piece, range(start, end)) for piece, start, end in zip(pieces, starts, starts[1:])]
