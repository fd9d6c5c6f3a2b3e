"""Why a mechanism's cases are worth less than they could be, and what to do about it."""

from collections.abc import Iterator, Sequence

from authoring.errors import AuthoringError
from authoring.mining.fixtures.format import Fixtures, Row
from authoring.mining.fixtures.notes import fault_problems
from authoring.publishing.report.figures import MechanismFigures, Weakness
from authoring.publishing.templating import counted
from authoring.spec.mechanism import VARIANTS, Fault, Mechanism
from authoring.values import shortened

GOOD_BRANCH_SHARE = 0.9
GOOD_MUTATION_SCORE = 0.9
# Lower, because some mutants change nothing.
GOOD_KILLED_SHARE = 0.8
ABLE_SOLVE_RATE = 0.5
_LISTED, _EXAMPLES = 5, 3


def percent(share: float) -> str:
    """Rounded down, so that 100% means all."""
    return f"{int(100 * share + 1e-9)}%"


def _some(details: Sequence[str]) -> list[str]:
    return [*details[:_LISTED], f"And {len(details) - _LISTED:,} more."] if details[_LISTED:] else list(details)


def of_error(name: str, error: AuthoringError) -> Weakness:
    details = _some([str(problem) for problem in error.problems])
    return Weakness(0, "It could not be measured.", f"Mend this, and run `fm-author check {name}`.", details)


def of_state(
    mechanism: Mechanism, faults: Sequence[Fault], figures: MechanismFigures, fixtures: Fixtures | None
) -> Iterator[Weakness]:
    name = mechanism.name
    if not faults:
        yield Weakness(0, "It has no fault that is not a draft.", f"Run `fm-author suggest {name}`, or accept a draft.")
    elif not fixtures or not all(map(fixtures.of, faults)):
        yield Weakness(0, "Its fixtures are missing or stale.", f"Run `fm-author emit {name}`, which mines them.")
    elif found := [each for each in fault_problems(mechanism, fixtures, drafts=False) if each.kind != "notice"]:
        advice = f"`fm-author check {name}` gives each one’s place."
        yield Weakness(0, "Mining left doubts about its checks.", advice, _some([each.message for each in found]))
    # A workspace that was never emitted is told so once.
    unwritten = [f"`{fault.name}`" for fault in figures.faults if len(fault.cases) < VARIANTS]
    if unwritten and figures.cases:
        finding = f"Cases are missing for {', '.join(unwritten)}."
        yield Weakness(0, finding, f"Run `fm-author emit {name}`, which writes them or says why not.")


def of_branches(mechanism: Mechanism, count: int, missed: Sequence[str]) -> Iterator[Weakness]:
    if missed:
        reached = (count - len(missed)) / count
        finding = f"No check reaches {len(missed)} of its {count} branches, so a repair that breaks them may pass."
        yield Weakness(reached, finding, _widen(mechanism, "reach them"), _some(missed), reached >= GOOD_BRANCH_SHARE)


def of_mutants(mechanism: Mechanism, figures: MechanismFigures, fixtures: Fixtures) -> Iterator[Weakness]:
    if (score := figures.killed_share) is None:
        yield Weakness(0, "It has no mutants, so nothing shows how strong its checks are.", "Read its cases.")
    elif alike := fixtures.undistinguished:
        finding = f"No check tells {len(alike):,} of its {figures.mutants:,} mutants from the reference."
        listing = f"`fm-author mine-fixtures {mechanism.name} --survivors` lists them, and many mean the same."
        advice = f"{listing} {_widen(mechanism, 'show the others')}"
        yield Weakness(score, finding, advice, _examples(alike), score >= GOOD_KILLED_SHARE)
    lowest = sorted((min(fault.mutation_scores, default=1), fault.name) for fault in figures.faults)
    if low := [(score, name) for score, name in lowest if score < 1]:
        finding = f"The visible checks of {counted(len(low), 'fault')} miss mutants that the hidden checks kill."
        advice = "Raise `checks:` in mechanism.yaml, for those who have only the scripts."
        details = [f"`{name}`: its weakest case kills {percent(score)}." for score, name in low]
        yield Weakness(low[0][0], finding, advice, _some(details), low[0][0] >= GOOD_MUTATION_SCORE)


def of_unsolved(faults: Sequence[str]) -> Weakness:
    finding = f"No model’s reply repaired {', '.join(f'`{each}`' for each in faults)}, which may be hard or unfair."
    return Weakness(0.5, finding, "Read the prompt, and see whether the contract or a check says what is right.")


def of_agreement(fault: str, agreeing: int, replies: int, text: str) -> Weakness:
    finding = f"On `{fault}`, {agreeing} of {replies} replies agree with each other against the reference."
    return Weakness(0, finding, "If their result is a fair reading, mend the contract or the reference.", [text])


def _widen(mechanism: Mechanism, purpose: str) -> str:
    return f"Widen `inputs` in model.py or add `examples:` that {purpose}, and run `fm-author emit {mechanism.name}`."


def _examples(mutants: Sequence[Row]) -> list[str]:
    """A few that change one line, from all over the program."""
    edits = [each for each in mutants if "\n" not in each["before"] + each["after"]]
    spread = edits[:: max(1, len(edits) // _EXAMPLES)][:_EXAMPLES]
    return [f"{_code(each['before'])} becomes {_code(each['after'])}" for each in spread]


def _code(text: str) -> str:
    return f"`{shortened(text.strip(), 90)}`" if text.strip() else "nothing"
