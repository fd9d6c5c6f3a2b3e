"""Go through a model's ideas until the workspace has enough mechanisms on the topic."""

from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from authoring.commands.inventing.repeats import Repeats
from authoring.commands.inventing.vetting import Unsound, Vetted, Vetter
from authoring.errors import AuthoringError, Problem, Report, bad_input
from authoring.files import replace_folder
from authoring.generation.models.ideas import Idea, ideas
from authoring.generation.models.invention import Invention, source_line
from authoring.generation.models.solutions import program_in, solution_request
from authoring.models.asking import Asker, Dialogue
from authoring.models.messages import Reply, Request
from authoring.models.prompts import prompt
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.tasks import Executors
from authoring.spec.loading import load_each
from authoring.spec.scaffold import provide_schema
from authoring.spec.workspace import Workspace

_MOST_MENDS = 2
_SPARE_IDEAS = 2  # beside one for each mechanism that is wanted
_REPEATS = "it repeats `{}`"


class Invented(NamedTuple):
    name: str
    faults: list[str]
    requests: int
    """0 for one that an earlier run wrote."""


class Dropped(NamedTuple):
    name: str
    reason: str
    requests: int


@dataclass
class Inventions(Report):
    invented: list[Invented] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)


def invent(workspace: Workspace, topic: str, model: str, count: int, asker: Asker, executors: Executors) -> Inventions:
    if not (topic := " ".join(topic.split())):
        raise bad_input("TOPIC is empty; name a domain, such as 'payroll'")
    chosen_sandbox(True)
    workspace.mechanisms.mkdir(parents=True, exist_ok=True)
    existing, _ = load_each(workspace, workspace.names())
    own = {each.name: each for each in existing if each.source == source_line(model, topic)}
    report = Inventions(invented=[Invented(name, [f.name for f in each.faults], 0) for name, each in own.items()])
    titles = {each.name: each.title for each in existing if each.name not in own}
    unused = (idea for idea in ideas(asker, model, topic, titles) if not (workspace.mechanisms / idea.name).exists())
    vetter, repeats = Vetter(workspace), Repeats(workspace, existing)

    wanted, spare = count - len(own), count + _SPARE_IDEAS
    while wanted > 0 and (wave := list(islice(unused, wanted))):
        dialogues = [_invention(Invention(idea.name, model, topic), idea, vetter, repeats) for idea in wave]
        dropped_before = len(report.dropped)
        for _, outcome in asker.results(dialogues, executors, "Inventing"):
            if isinstance(outcome, AuthoringError):
                raise outcome
            if isinstance(kept := _kept(workspace, repeats, *outcome), Dropped):
                report.dropped.append(kept)
            else:
                report.invented.append(kept)
        wanted = min(len(report.dropped) - dropped_before, spare)
        spare -= wanted
    if len(report.invented) < count and not asker.is_waiting:
        cause = "too many were dropped" if not spare else "the model gave no more ideas"
        message = f"has {len(report.invented)} of the {count} mechanisms wanted on this topic: {cause}"
        report.problems.append(
            Problem(f"the workspace {message}; reword the topic, or try another model", kind="failure")
        )
    return report


class _Outcome(NamedTuple):
    name: str
    result: Vetted | str
    """Or why it is dropped."""
    requests: int


def _invention(invention: Invention, idea: Idea, vetter: Vetter, repeats: Repeats) -> Dialogue[_Outcome]:
    asked: set[str] = set()

    def ask(request: Request) -> Dialogue[Reply]:
        asked.add(request.key)
        [reply] = yield [request]
        return reply

    def vetted() -> Dialogue[Vetted | str]:
        mechanism = vetter.without_faults(invention)
        if twin := repeats.twin_of(mechanism):
            return _REPEATS.format(twin)
        # Only a reply with no program earns another try. One that disagrees stands until the contract changes.
        for sample in (1, 2):
            reply = yield from ask(solution_request(mechanism, invention.model, sample))
            if second := program_in(reply, mechanism.program.entry):
                return vetter.vetted(invention, second)
        raise Unsound(["the model wrote no second solution from the contract"])

    request = Request(invention.model, prompt("mechanism", topic=invention.topic, name=idea.name, rule=idea.rule))
    unsound = Unsound(["the reply holds no Python block"])
    for _ in range(1 + _MOST_MENDS):
        before, invention = invention, invention.amended((yield from ask(request)))
        if not invention.code or invention == before:
            break
        try:
            return _Outcome(invention.name, (yield from vetted()), len(asked))
        except Unsound as error:
            unsound = error
        texts = {"code": invention.code, "description": invention.description_text}
        # A later release may word its findings otherwise, which calls for no new reply.
        identity = prompt("mend", findings=[], **texts)
        request = Request(invention.model, prompt("mend", findings=unsound.findings, **texts), identity=identity)
    return _Outcome(invention.name, unsound.findings[0], len(asked))


def _kept(workspace: Workspace, repeats: Repeats, name: str, result: Vetted | str, requests: int) -> Invented | Dropped:
    if isinstance(result, str):
        return Dropped(name, result, requests)
    if twin := repeats.twin_of(result.mechanism):  # it may have been invented in the same round
        return Dropped(name, _REPEATS.format(twin), requests)
    with workspace.locked():
        if (workspace.mechanisms / name).exists():
            return Dropped(name, "another command has taken its name", requests)
        provide_schema(workspace)
        replace_folder(workspace.mechanisms / name, result.files)
    repeats.add(result.mechanism)
    return Invented(name, [fault.name for fault in result.mechanism.faults], requests)
