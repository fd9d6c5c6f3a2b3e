"""`harvest --model`: each target's way to a mechanism, with a model supplying what inference couldn't, and faults."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from authoring.generation.drafting.proposals import Proposal
from authoring.generation.harvesting.converting import Converted, Order, Prepared, Wanted, finish, prepare
from authoring.generation.harvesting.run import Outcome
from authoring.generation.harvesting.targets import Cause, Skip, Target, Unfit, costing_only_itself
from authoring.generation.models.proposing import proposed_faults
from authoring.generation.models.solutions import program_in, solution_request
from authoring.generation.models.supplying import Supplied, supplied
from authoring.models.asking import Asker, Dialogue
from authoring.sandbox.jobs import JobEnded, run_job
from authoring.sandbox.tasks import Executors, batched

_AT_ONCE = 200  # so that memory stays flat, and a killed run has written most of what it finished
_WANTS_HELP = (Cause.NO_DESCRIPTION, Cause.NO_CALLS, Cause.UNCARRIABLE, Cause.RUNAWAY, Cause.TRIVIAL)
_MOST_DISAGREEMENT = 0.1


class _Ready(NamedTuple):
    order: Order
    prepared: Prepared
    proposals: Sequence[Proposal]


def converted_with(
    model: str, asker: Asker, wanted: Wanted, orders: Iterator[Order], executors: Executors
) -> Iterator[tuple[Order, Outcome]]:
    """A `Converter`. An order that waits for a reply has no outcome in this run."""
    for some in batched(orders, _AT_ONCE):
        ready = []
        for index, result in asker.results([_ready(model, wanted, order) for order in some], executors, "Preparing"):
            if isinstance(result, _Ready):
                ready.append(result)
            else:
                yield some[index], result
        for each, outcome in executors.map(partial(_finished, wanted), ready):
            yield each.order, outcome


def _finished(wanted: Wanted, ready: _Ready) -> Converted | Skip:
    return finish(wanted, ready.prepared, ready.proposals)


def _ready(model: str, wanted: Wanted, order: Order) -> Dialogue[_Ready | Skip]:
    try:
        with costing_only_itself():
            if isinstance(prepared := (yield from _prepared(model, order)), Skip):
                return prepared
            if "contract" in prepared.order.target.written_by:
                yield from _require_true_contract(model, prepared)
            if not wanted.faults or order.earlier.used_names:
                return _Ready(order, prepared, [])
            return _Ready(order, prepared, (yield from proposed_faults(prepared.mechanism, model, wanted.faults)))
    except Unfit as unfit:
        return unfit.skip


def _prepared(model: str, order: Order) -> Dialogue[Prepared | Skip]:
    """The model's help is used only if the target then does better than it does alone."""
    alone, target = prepare(order), order.target
    if isinstance(alone, Skip):
        obstacle, unreached = alone.reason if alone.cause in _WANTS_HELP else "", []
    else:  # a task's inputs must stay within what its text and tests support
        obstacle, unreached = "", alone.model.unreached if target.is_library else []
    if not (obstacle or unreached):
        return alone
    given = yield from supplied(model, target.code, target.entry, target.description, obstacle, unreached)
    lacks_contract = isinstance(alone, Skip) and alone.cause is Cause.NO_DESCRIPTION
    if not lacks_contract:
        given = given.model_copy(update={"contract": ""})
    for each in _choices(model, target, given):
        helped = prepare(order._replace(target=each))
        if isinstance(helped, Prepared) and (obstacle or len(helped.model.unreached) < len(unreached)):
            return helped
    return alone


def _choices(model: str, target: Target, given: Supplied) -> Iterator[Target]:
    """With all that the model gave, and then with less."""
    helped = replace(target, source_digest=target.digest)
    if given.contract:
        description = f"{given.contract}\n\n{target.description}".strip()
        helped = replace(helped, description=description, written_by={"contract": model})
    with_inputs = replace(helped.with_calls(given.calls), written_by={**helped.written_by, "inputs": model})
    if given.precondition and given.precondition_text and not (target.precondition or target.is_class):
        yield replace(with_inputs, precondition=given.precondition, precondition_text=given.precondition_text)
    if given.calls:
        yield with_inputs
    if given.contract:
        yield helped


def _require_true_contract(model: str, prepared: Prepared) -> Dialogue[None]:
    """A contract is true and whole enough if a solution that is written from it does what the code does."""
    mechanism, share = prepared.mechanism, 1.0
    [reply] = yield [solution_request(mechanism, model)]
    if solution := program_in(reply, mechanism.program.entry):
        with suppress(JobEnded):
            share = run_job("authoring.generation.models.comparing:failing_share", mechanism, solution, confined=True)
    if share > _MOST_DISAGREEMENT:
        detail = f"a solution from {model}'s contract differs from it on {share:.0%} of inputs"
        raise Unfit(Cause.NO_DESCRIPTION, detail)
