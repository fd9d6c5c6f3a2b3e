"""Why a fault could not be separated, and what its author can do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from authoring import limits
from authoring.mining.fixtures.format import Note
from authoring.mining.search.context import Search
from authoring.mining.search.separation import Separation
from authoring.oracle.outcome import Stop
from authoring.oracle.runner import Runner
from authoring.oracle.samples import Sample, in_order
from authoring.values.convention import Convention

_OBSERVED = {
    "arguments": "in what they do to their arguments",
    "messages": "in the text of an exception",
    "order": "in the order of a dictionary's keys",
}
_INPUTS_OBSERVED = 150


def cannot_tell(separation: Separation, tried: Sequence[Sample]) -> str:
    mechanism, missing = separation.oracle.mechanism, separation.missing()
    if telling := [sample for sample, each in separation.doubtful.items() if separation.missing([each]) != missing]:
        example = separation.oracle.doubts.explained(in_order(telling)[0])
        return f"cannot tell {missing} but by results that no check may demand, as on {example}"
    if separation.is_exhausted:
        stage = "`broken`" if separation.programs[0].is_exhausted else "the attempt"
        return (
            f"cannot tell {missing}, because {stage} keeps crashing or running out of time or memory, and such inputs "
            "are not used. If it loops while its data grows, a lower `steps:` cuts it off in time"
        )
    if unobserved := _unobserved_difference(separation, tried):
        return f"cannot tell {missing}: {unobserved}"
    if _keeps_state(separation, tried):
        return (
            f"cannot tell {missing}: they differ only in what one call leaves for the next, as in a mutable default or "
            "a class's attribute, and each check starts afresh. Have the reference make several calls or instances"
        )
    inputs = f"{separation.tried:,} inputs"
    if mechanism.has_valid:
        inputs += ", drawn from `inputs` and then varied under `valid`"
        advice = "widen `inputs` and `valid`"
    else:
        inputs += " drawn from `inputs`"
        advice = "widen `inputs`, define `valid` so that the search can go beyond the draws"
    if separation.unusable:
        inputs += (
            f" ({separation.unusable:,} were not used, because a stage came near a limit on steps, depth, time, "
            "memory or size; `steps:` raises the first)"
        )
    return (
        f"cannot tell {missing} in {inputs}. If they do differ, add an example that shows it, {advice}, "
        f"or search longer with --budget {separation.search.budget.factor * 10}. If they don't, change the code"
    )


def _keeps_state(separation: Separation, tried: Sequence[Sample]) -> bool:
    """Whether the stage that looks right goes wrong when it is called again."""
    oracle, missing = separation.oracle, separation.missing() or ""
    forgetful = separation.programs["`broken`" not in missing]
    mindful = replace(forgetful, restore=None)
    for sample in tried[:_INPUTS_OBSERVED]:
        first, second = (oracle.call(program, sample.frozen) for program in (forgetful, mindful))
        if not isinstance(second, Stop) and not oracle.is_wrong(sample, first) and oracle.is_wrong(sample, second):
            return True
    return False


def _unobserved_difference(separation: Separation, tried: Sequence[Sample]) -> str | None:
    """Whether the two programs that look alike differ in something that another key of the spec could see."""
    oracle, (broken, attempt) = separation.oracle, separation.codes
    mechanism, missing = oracle.mechanism, separation.missing() or ""
    codes = (broken if "`broken`" in missing else attempt, mechanism.reference if "reference" in missing else attempt)
    for convention, difference, advice in _stricter(mechanism.convention):
        observer = Runner(mechanism.steps, convention, oracle.runner.watchdog, mechanism.program)
        programs = [observer.load(code) for code in codes]
        for sample in sorted(tried, key=lambda each: len(each.text))[:: 1 + len(tried) // _INPUTS_OBSERVED]:
            outcomes = [observer.run(program, sample.frozen, observer.safe_steps) for program in programs]
            if not any(isinstance(each, Stop) for each in outcomes):
                results = list(map(observer.codec.result, outcomes))
                if not convention.equal(*results) and oracle.convention.equal(*map(convention.unobserved, results)):
                    return f"they differ only {difference}, as for {convention.brief_input(sample.args)}. {advice}"
    return None


def _stricter(convention: Convention) -> Iterator[tuple[Convention, str, str]]:
    """Each with what it sees, and how to ask for it."""
    if convention.rounding or convention.tolerance:
        advice = "Make the fault larger. If the contract fixes every digit, set `tolerance: 0` in mechanism.yaml"
        yield replace(convention, rounding=False, tolerance=None), "by float rounding, or within `tolerance`", advice
    for aspect in (each for each in _OBSERVED if each not in convention.observe):
        observe = tuple(sorted((*convention.observe, aspect)))
        advice = f"If the contract speaks of that, add `observe: [{', '.join(observe)}]` to mechanism.yaml"
        yield replace(convention, observe=observe), _OBSERVED[aspect], advice


def unusable_example(separation: Separation, sample: Sample) -> str:
    oracle = separation.oracle
    limit = f"gives a result larger than {limits.RESULT_BYTES // 8 // limits.KB} KB"
    for program in separation.programs:
        if isinstance(outcome := oracle.call_on(program, sample), Stop):
            limit = {
                Stop.RUNAWAY: "comes near the limit on steps (see `steps:`)",
                Stop.TOO_DEEP: f"comes near Python's limit of {limits.RECURSION:,} frames",
                Stop.LIMIT: "crashes, or passes the limit on time or memory for one call",
            }[outcome]
    return f"for the example {oracle.convention.brief_input(sample.args)} a stage {limit}, so it cannot be a check"


def doubtful_checks(search: Search, given: Sequence[Sample]) -> Iterator[Note]:
    """Other people's checks stay as they are. A right repair may fail them, so their user must know."""
    for topic, sample in {each.doubt: each for each in reversed(given) if each.doubt}.items():
        yield Note("warning", f"{topic} in given checks", f"a check is {search.oracle.doubts.explained(sample)}")
