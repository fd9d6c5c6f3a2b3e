"""A model as a proposer of faults: those that it makes by accident, and those that it makes up.

Asked for a bug, a model changes one line. So it is also asked to write the code from the contract and to rework it,
and whatever it gets wrong there comes first.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from authoring.generation.drafting import proposals as drafting
from authoring.generation.drafting.proposals import Draft, Proposal
from authoring.generation.models.containing import without_the_fatal
from authoring.generation.models.solutions import program_in, solution_request
from authoring.generation.models.stated import StatedFault, each_valid, json_object
from authoring.models.asking import Dialogue
from authoring.models.messages import Reply, Request
from authoring.models.prompts import prompt
from authoring.scoring.feedback import failure_lines
from authoring.source.text import SourceError
from authoring.spec.mechanism import Mechanism

_SPARE_FAULTS = 1
_FAULTS_PER_REWRITE = 6
MOST_FAILING = 0.9  # past this share of inputs, a program is no near miss


def proposed_faults(mechanism: Mechanism, model: str, count: int) -> Dialogue[list[Proposal]]:
    """The best first. It takes one round, and a second if there is an accident to describe."""
    subject = {"contract": mechanism.contract, "code": mechanism.reference}
    asked = {**subject, "count": count + _SPARE_FAULTS}
    known = [fault.root_cause for fault in mechanism.faults]
    requests = [Request(model, prompt("faults", known=known, **asked), identity=prompt("faults", known=[], **asked))]
    for sample in range(1, 2 + count // _FAULTS_PER_REWRITE):
        rework = Request(model, prompt("rework", entry=mechanism.program.entry, **subject), sample)
        requests += [solution_request(mechanism, model, sample), rework]
    made_up, *rewrites = yield requests

    accidents = _accidents(mechanism, rewrites)
    questions = [_question(mechanism, model, each) for each in accidents]
    descriptions = (yield questions) if questions else []
    proposals = []
    for accident, description in zip(accidents, descriptions):
        if (stated := _stated(description)).is_fair:
            proposals.append(replace(stated.proposal(model, accident.broken), inputs=[accident.witness.args]))
    for stated in each_valid(StatedFault, json_object(made_up.text).get("faults"))[: count + _SPARE_FAULTS]:
        with suppress(SourceError):
            proposals.append(stated.proposal(model, mechanism.reference))
    # To drafting, the name of an existing fault would mean that fault.
    taken = {fault.name for fault in mechanism.faults}
    return [replace(each, name="") if each.name in taken else each for each in proposals]


def proposed_attempts(mechanism: Mechanism, model: str, faults: Sequence[Proposal]) -> Dialogue[list[Proposal]]:
    """The same faults, each with a failed fix if the model gave one that applies."""
    subject = {"contract": mechanism.contract, "code": mechanism.reference}
    replies = yield [Request(model, prompt("attempt", broken=each.patch, **subject)) for each in faults]
    proposals = []
    for fault, reply in zip(faults, replies):
        own = _stated(reply).proposal(model, fault.patch)
        proposals.append(replace(fault, attempt=own.attempt, prose=own.prose, attempt_origin=own.attempt_origin))
    return proposals


def _stated(reply: Reply) -> StatedFault:
    """What a reply says of a fault that it was shown."""
    [stated] = each_valid(StatedFault, [json_object(reply.text) | {"broken": []}]) or [StatedFault()]
    return stated


def _accidents(mechanism: Mechanism, rewrites: Sequence[Reply]) -> list[Draft]:
    """Each cut down to the edits that matter. As known bugs, they are kept though they have no good attempt yet."""
    programs = dict.fromkeys(program_in(each, mechanism.program.entry, mechanism.reference) for each in rewrites)
    proposals = [Proposal(code, cut_down=True, is_known_bug=True) for code in programs if code]
    drafts, _ = without_the_fatal(
        lambda some: drafting.drafts_for(mechanism, drafting.Request(some)).drafts if some else [], proposals
    )
    return [each for each in drafts if each.failing_share <= MOST_FAILING]


def _question(mechanism: Mechanism, model: str, accident: Draft) -> Request:
    texts = {"contract": mechanism.contract, "code": mechanism.reference, "broken": accident.broken}
    failure = "\n".join(failure_lines(mechanism.convention, *accident.witness))
    identity = prompt("accident", failure="", **texts)  # another example of the same bug calls for no new reply
    return Request(model, prompt("accident", failure=failure, **texts), identity=identity)
