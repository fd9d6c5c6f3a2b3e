"""Let the baselines answer from the public edition, and judge their answers as `score` would, search included."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from authoring.cases.ledger import id_order
from authoring.errors import AuthoringError, Problem, Report, bad_input
from authoring.files import shown
from authoring.publishing.audit.baselines import PublicFault
from authoring.publishing.audit.borrowing import PublicCode
from authoring.publishing.catalogue import Entry, by_family, by_mechanism
from authoring.publishing.selection import Choice, Selection, select_cases
from authoring.sandbox.jobs import run_job
from authoring.sandbox.tasks import Executors
from authoring.scoring.harness import Harness
from authoring.scoring.judging import Trial
from authoring.scoring.scorer import Scorer
from authoring.scoring.searching import Search
from authoring.spec.workspace import Workspace
from authoring.values import to_json

BASELINES = ("sibling-splice", "line-vote", "shared-code", "single-token", "lookup-table")
_SECONDS_PER_CALL = 1.0  # code that needs more is taken to hang

_Target = tuple[list[Entry], PublicFault]


@dataclass(frozen=True)
class Fallen:
    """A fault that some baselines repaired."""

    fault: str
    ids: list[str]
    repair_access: str
    baselines: list[str]


@dataclass
class AuditReport(Report):
    baselines: dict[str, dict[str, int]] = field(default_factory=dict)
    held: dict[str, int] = field(default_factory=dict)
    """The same two counts for the faults whose repair is held back, and for any baseline."""
    fallen: list[Fallen] = field(default_factory=list)


def audit(
    workspace: Workspace, names: Sequence[str], choice: Choice, executors: Executors, scorer: Scorer
) -> AuditReport:
    """`names` narrows the faults that are attacked, and not what the baselines may read."""
    audited, public = [], PublicCode()
    with workspace.locked(executors.progress.say):
        selection = select_cases(workspace, choice, executors.progress)
        report, mechanisms = AuditReport(selection.problems), _named(workspace, selection, names)
        for first, *_ in by_family(selection.entries).values():
            public.add(first.mechanism, first.case("public"))
        executors.progress.start("Auditing", sum(len(by_family(cases)) for cases in mechanisms))
        targets = (target for cases in mechanisms for target in _targets(cases, public))
        for (cases, _), winners in executors.map(partial(_winners, scorer), targets):
            executors.progress.advance()
            first = cases[0]
            if isinstance(winners, AuthoringError):
                report.problems.append(Problem(f"{first.family} was not audited: {winners}", kind="failure"))
                continue
            audited.append(first)
            if winners:
                access = "open" if first.is_open else "members"
                report.fallen.append(Fallen(first.family, [entry.id for entry in cases], access, winners))
    report.fallen.sort(key=lambda each: id_order(each.ids[0]))
    report.baselines = {
        name: {"repaired": sum(name in each.baselines for each in report.fallen), "faults": len(audited)}
        for name in BASELINES
    }
    report.held = {
        "repaired": sum(each.repair_access == "members" for each in report.fallen),
        "faults": sum(not entry.is_open for entry in audited),
    }
    return report


def _named(workspace: Workspace, selection: Selection, names: Sequence[str]) -> list[list[Entry]]:
    published, emitted = by_mechanism(selection.entries), by_mechanism(selection.catalogue)
    wanted = workspace.select(names) if names else list(published)
    for name in wanted:
        if name not in emitted:
            raise bad_input(f"holds no cases of {name}; run `fm-author emit {name}` first", shown(workspace.generated))
    return [published[name] for name in wanted if name in published]


def _targets(mechanism: Sequence[Entry], public: PublicCode) -> Iterator[_Target]:
    """One record a fault is enough, since a script has the checks of all five variants."""
    families = list(by_family(mechanism).values())
    cases = [family[0].case("public") for family in families]
    checks = list({to_json(check.args): check for case in cases for row in case.table for check in row}.values())
    for family, case in zip(families, cases):
        siblings = [other.broken.code for other in cases if other is not case]
        relatives = public.relatives(family[0].mechanism, case)
        yield (
            family,
            PublicFault(
                case.broken.program, case.attempt.code, siblings, relatives, checks, case.accept, case.convention
            ),
        )


def _winners(scorer: Scorer, target: _Target) -> list[str]:
    cases, fault = target
    job, case = "authoring.publishing.audit.baselines:answers", cases[0].case("member")
    answers = run_job(job, fault, confined=scorer.sandbox, requirements=fault.broken.requirements)
    harness, search = scorer.harness(case), scorer.search_for(case)
    repairs = {code for code in set(answers.values()) if code and _is_repair(code, harness, search)}
    winners = [name for name, code in answers.items() if code in repairs]
    # A table gets each published check right, so its verdict is that of the code to which it leaves the other inputs.
    published = {to_json(check.args) for check in fault.checks}
    unpublished = _without(harness, published)
    if any(_is_repair(code, unpublished, search, published) for code in (fault.broken.code, fault.attempt)):
        winners.append("lookup-table")
    return winners


def _is_repair(code: str, harness: Harness, search: Search, excused: Collection[str] = ()) -> bool:
    """`excused` are the arguments on which it may fail."""
    if code == harness.fixed.code:
        return True
    trial = Trial(harness, code, sandbox=search.sandbox, call_seconds=_SECONDS_PER_CALL, stop_early=True)
    failure = search.against(trial).failure
    return trial.verdict == "repaired" and (not failure or to_json(failure.args) in excused)


def _without(harness: Harness, published: Collection[str]) -> Harness:
    pairs = zip(harness.args, harness.expected)
    rows = [{"args": args, "expected": expected} for args, expected in pairs if args not in published]
    return replace(harness, labels=[], args=[], expected=[]).extended(rows)
