"""All the drafting for one mechanism. It runs in a worker."""

from math import inf

from authoring.generation.drafting.bench import Bench, on_a_bench
from authoring.generation.drafting.combining import Combiner
from authoring.generation.drafting.mutations import MutationProposer
from authoring.generation.drafting.proposals import Drafted, Refusal, Request
from authoring.generation.drafting.validation import Refused, Validator
from authoring.mining.inputs import hypothesis_adapter
from authoring.spec.mechanism import Mechanism
from authoring.spec.schema import FaultSpec

before_forks = hypothesis_adapter.prepare


def draft(mechanism: Mechanism, request: Request) -> Drafted:
    return on_a_bench(mechanism, lambda bench: _draft(bench, request))


def _draft(bench: Bench, request: Request) -> Drafted:
    validator, refusals = Validator(bench), []
    total = inf if request.total is None else request.total

    def room() -> float:
        return total - sum(not (each.proposal and each.proposal.is_known_bug) for each in validator.drafts)

    for proposal in request.proposals:
        try:
            validator.add(proposal, inf if proposal.is_known_bug else room())
        except Refused as refused:
            refusals.append(Refusal(proposal, str(refused)))
    count = int(min(request.count, room()))
    made = MutationProposer(validator, request).drafts(count) if count else []
    drafts = validator.drafts
    if request.combine:
        # The text of examples needs a spec to read it.
        parts = {each.name: FaultSpec.model_validate(each.fault | {"examples": []}) for each in made}
        drafts += Combiner(validator, {**request.parts, **parts}).drafts(request.combine, request.combinations)
    return Drafted(drafts, refusals)
