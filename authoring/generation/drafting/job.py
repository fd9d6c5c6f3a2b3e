"""All the drafting for one mechanism. It runs in a worker."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count, islice

from authoring.generation.drafting.attempts import Attempts
from authoring.generation.drafting.combining import Combiner
from authoring.generation.drafting.drafts import Draft, Request, Stage
from authoring.generation.drafting.edit_finding import as_edit
from authoring.generation.drafting.faults import Candidate, Chooser
from authoring.generation.drafting.finishing import finished
from authoring.generation.drafting.known_faults import as_broken, as_helper_edits, operator_of, stage_code
from authoring.generation.drafting.versions import Bench
from authoring.generation.drafting.vetting import has_dead_code
from authoring.mining.inputs import hypothesis_adapter
from authoring.mining.inputs.pool import draw_pool
from authoring.mining.search.context import Search
from authoring.oracle.budget import Budget
from authoring.oracle.oracle import Oracle
from authoring.source.text import SourceError
from authoring.spec.mechanism import Mechanism
from authoring.spec.schema import FaultSpec

# The seed that fixtures are mined with by default, so that the miner starts from the same draws.
_SEED = 1
_ATTEMPTS_TRIED = 10

before_forks = hypothesis_adapter.prepare


def draft(mechanism: Mechanism, request: Request) -> list[Draft]:
    oracle = Oracle(mechanism, Budget())
    return oracle.runner.watchdog.isolated(partial(_draft, oracle, request))


def _draft(oracle: Oracle, request: Request) -> list[Draft]:
    oracle.load()
    mechanism = oracle.mechanism
    bench = Bench(Search(draw_pool(oracle, _SEED, mechanism.examples)))
    drafts = [each for name, stage in request.unfinished.items() if (each := _completed(bench, name, stage))]
    names = {name.lower() for name in (*request.unfinished, *(fault.name for fault in mechanism.faults))}

    def add(new: Draft) -> str:
        name = next(each for n in count(1) if (each := f"{new.name}-{n}" if n > 1 else new.name) not in names)
        names.add(name)
        drafts.append(replace(new, name=name, fault=new.fault | {"machine_made": True}))
        return name

    parts = dict(request.parts)
    for new in islice(_new_faults(bench, request, drafts), request.count):
        parts[add(new)] = FaultSpec.model_validate(new.fault | {"examples": []})  # their text needs a spec to read it
    for new in Combiner(bench, parts).drafts(request.combine, request.combinations) if request.combine else ():
        add(new)
    return drafts


def _completed(bench: Bench, name: str, stage: Stage) -> Draft | None:
    stage = as_helper_edits(bench, stage) or stage
    if not (broken := as_broken(bench, stage)):
        return None
    code, operator = stage_code(bench, stage), operator_of(bench, broken)
    attempts = Attempts(bench, broken)
    for attempt in islice(chain(attempts.best_first(), attempts.last_resorts()), _ATTEMPTS_TRIED):
        if found := finished(bench, stage, code, broken, attempt, operator):
            return replace(found, name=name)
    return None


def _new_faults(bench: Bench, request: Request, completed: Sequence[Draft]) -> Iterator[Draft]:
    chooser, mechanism = Chooser(bench, request), bench.mechanism
    known = [code for each in mechanism.faults for code in (each.broken, each.attempt) if code]
    for code in (*known, *(each.broken for each in completed)):
        chooser.avoid(bench.failures(bench.oracle.stage(code, "a stage"), bench.samples, may_hang=bench.samples))
    for candidate in chooser.candidates():
        if new := _new(bench, candidate):
            chooser.take(candidate)
            yield new


def _new(bench: Bench, candidate: Candidate) -> Draft | None:
    assert candidate.broken and candidate.attempt
    if not (edit := as_edit(bench.model.editor, candidate.slip.splice)):
        return None
    try:
        code = bench.model.edited_stage([edit])
    except SourceError:
        return None
    if has_dead_code(bench, code, bench.mechanism.reference, [*candidate.broken.failures, *bench.samples]):
        return None
    return finished(bench, [edit], code, candidate.broken, candidate.attempt, candidate.slip.operator)
