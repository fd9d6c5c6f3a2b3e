"""One case's page. The scripts are beside it, so it shows the broken program and then only what each fix changes."""

from authoring.cases.case import Case, Stage
from authoring.publishing.signatures import argument_names
from authoring.publishing.site.checks import CheckViews
from authoring.publishing.site.diffs import diff
from authoring.publishing.site.families import Family
from authoring.publishing.site.highlighting import highlighted
from authoring.publishing.site.prose import as_html, as_line, without_marks
from authoring.publishing.site.settings import SiteSettings, exercise_file
from authoring.publishing.site.solving import needed_packages
from authoring.publishing.templating import as_text, render
from authoring.spec.mechanism import Check


def case_page(case: Case, checks: list[Check], family: Family, site: SiteSettings, solve_rate: float | None) -> str:
    """`case` is whole. Its `checks` are given, as reading them takes a parse that serves all five variants."""
    views = CheckViews(case.convention, argument_names(case.prose.contract_signature), has_accept=bool(case.accept))

    def rows(stage: Stage, *, failed_only: bool) -> list[str]:
        return [
            views.row(f"{stage.name}-{number}", check, seen.actual, seen.passed)
            for number, (check, seen) in enumerate(zip(checks, stage.verification.observations), 1)
            if not (failed_only and seen.passed)
        ]

    return render(
        "site/case.html",
        site=site,
        top="../",
        case=case,
        labels=[check.label for check in checks],
        family=family,
        as_html=as_html,
        as_line=as_line,
        as_text=as_text,
        without_marks=without_marks,
        solve_rate=solve_rate,
        exercise=exercise_file(family.first.id),
        packages=needed_packages(case),
        sign_in=site.sign_in_link(case.id),
        program=highlighted(case.broken.code),
        diffs={name: diff(case.broken.code, stage.code) for name, stage in case.stages.items() if name != "broken"},
        rows={"broken": rows(case.broken, failed_only=False), "attempt": rows(case.attempt, failed_only=True)},
    )
