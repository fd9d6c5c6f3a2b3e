"""Turn broken code and an attempt into a draft: edits that apply, small examples, and prose."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from authoring.generation.drafting.attempts import Attempt
from authoring.generation.drafting.differences import differing
from authoring.generation.drafting.drafts import Draft, Evidence, Stage, stage_spec
from authoring.generation.drafting.edit_finding import as_edits
from authoring.generation.drafting.leaks import holds_repair
from authoring.generation.drafting.prose import Story
from authoring.generation.drafting.versions import Bench, Broken
from authoring.generation.drafting.vetting import fails_soundly, has_dead_code
from authoring.mutation.operators import Operator
from authoring.oracle.outcome import Stop
from authoring.oracle.runner import Loaded
from authoring.oracle.samples import Sample
from authoring.source.text import SourceError
from authoring.values.showing import as_python

_SHRINKING = 150
_SHORT_EXAMPLE = 60


def finished(
    bench: Bench, stage: Stage, code: str, broken: Broken, attempt: Attempt, operator: Operator | None
) -> Draft | None:
    """`code` is what `stage` gives. None if the attempt turns out not to do."""
    reference = bench.mechanism.reference
    try:
        edits = as_edits(bench.model.editor, attempt.version.text)
        tried = edits and bench.model.edited_stage(edits)
    except SourceError:
        return None
    samples = [*attempt.mended, *attempt.unmended, *attempt.spoiled, *bench.samples]
    if not (edits and tried) or holds_repair(*differing(reference, code, tried)):
        return None
    if has_dead_code(bench, tried, code + reference, samples):
        return None
    witness = small_example(
        bench,
        attempt.mended,
        lambda each: shows(bench, broken.program, each) and not bench.fails(attempt.program, each),
    )
    wrong, is_regression = attempt.unmended or attempt.spoiled, not attempt.unmended
    counter = small_example(
        bench,
        wrong,
        lambda each: (
            shows(bench, attempt.program, each)
            and (not bench.fails(broken.program, each) if is_regression else shows(bench, broken.program, each))
        ),
    )
    if not fails_soundly(bench, code, [witness, *broken.failures]):
        return None
    if not fails_soundly(bench, tried, [counter, *attempt.failures]):
        return None
    reported, unmended = evidence(bench, broken.program, witness), evidence(bench, attempt.program, counter)
    share = len(broken.failures.keys() & set(bench.samples)) / len(bench.samples)
    failures = [reported, *(evidence(bench, broken.program, each) for each in (*attempt.mended, *attempt.unmended))]
    story = Story(
        bench.oracle.convention, reference, code, tried, operator, attempt.doing, failures, share, reported, unmended
    )
    fault = story.prose(is_regression=is_regression) | {"broken": stage_spec(stage), "attempt": stage_spec(edits)}
    rare = {"the reported input": (witness, attempt.mended), "a similar input": (counter, wrong)}
    fault |= own_examples(bench, rare)
    return Draft(story.name(), fault["title"], fault, broken.line, code, tried, reported, unmended, True, share)


def shows(bench: Bench, program: Loaded, sample: Sample) -> bool:
    outcome = bench.outcome(program, sample)
    is_wrong = outcome is not Stop.LIMIT and bench.oracle.is_wrong(sample, outcome)
    return is_wrong and bench.is_plain_to_see(sample, outcome)


def evidence(bench: Bench, program: Loaded, sample: Sample) -> Evidence:
    return Evidence(sample.args, bench.oracle.codec.result(bench.outcome(program, sample)), sample.expected)


def small_example(bench: Bench, samples: Sequence[Sample], holds: Callable[[Sample], bool]) -> Sample:
    """One of the author's own if that is short, since it is surely within the contract."""
    given = [each for each in samples if each.is_given and len(each.text) <= _SHORT_EXAMPLE]
    start = min(given or samples, key=lambda each: each.complexity)
    if given:
        return start
    return bench.search.space.shrunk(start, lambda each: holds(each) and bench.oracle.trusts(each), _SHRINKING)


def own_examples(bench: Bench, kinds: Mapping[str, tuple[Sample, Collection[Sample]]]) -> dict[str, Any]:
    """By label, one input of a kind that the fault needs, and all that are known. Mining may not find a rare kind."""
    rare = {sample: label for label, (sample, known) in kinds.items() if bench.ordinary.isdisjoint(known)}
    is_json = bench.oracle.convention.values == "json"
    examples = [
        {"label": label, "args": sample.args if is_json else as_python(sample.args, exact=True)}
        for sample, label in rare.items()
    ]
    return {"examples": examples} if examples else {}
