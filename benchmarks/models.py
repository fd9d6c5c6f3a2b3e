"""What a model's faults and mechanisms are worth. With --batch, run each step again until it has its replies.

python -m benchmarks.models invent WORKSPACE --model M    20 mechanisms on four topics, checked and emitted
python -m benchmarks.models draft WORKSPACE --model M     faults for 30 functions that `harvest --faults 0` left there
python -m benchmarks.models judge WORKSPACE --model M     how natural those are, with their makers hidden
python -m benchmarks.models solve WORKSPACE --model M     the solve rate of each kind of fault, after either
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

from authoring.cases import emitting
from authoring.cases.case import Case
from authoring.cases.store import record_paths
from authoring.cli.output import complain
from authoring.commands.check.findings import check_workspace
from authoring.commands.evaluating.run import Plan, evaluate
from authoring.commands.inventing.run import invent
from authoring.errors import AuthoringError
from authoring.generation.drafting.proposals import Request, drafts_for
from authoring.generation.models.proposing import proposed_faults
from authoring.generation.models.stated import json_object
from authoring.models import messages
from authoring.models.asking import Asker
from authoring.models.intervals import wilson
from authoring.models.prompts import fenced
from authoring.sandbox.tasks import Executors, Progress
from authoring.scoring.scorer import Scorer
from authoring.source.diffs import diff_lines
from authoring.source.formatting import formatted
from authoring.spec.loading import load_each
from authoring.spec.workspace import Workspace
from authoring.spec.yaml_writing import add_to_spec
from benchmarks.tables import show_table

TOPICS = (
    "payroll and working time",
    "rail and bus operations",
    "warehouse stock and fulfilment",
    "network protocols and rate limiting",
)
FOR_EACH_TOPIC, FUNCTIONS, FOR_EACH_MAKER = 5, 30, 2
SEARCH = 1500
LINES = range(7, 70)
QUESTION = """You are comparing bugs that were put into this correct code.

{contract}

{code}

{items}

For each, say whether the bug is natural: a competent programmer might really have written it and not noticed. Also say
whether the failed fix is believable: someone who saw the bug's symptom might really have tried it. Reply with one
fenced JSON block, such as `{{"1": {{"natural": true, "believable": false}}, ...}}`."""


def share(count, total):
    rate = wilson(count / total, total)
    return f"{count} of {total}: {rate.mean:.0%} ({rate.low:.0%} to {rate.high:.0%})"


def kind_of(fault_name):
    kind = fault_name.partition("-")[0]
    return kind if kind in ("operator", "proposed", "accident") else "invented"


def measure_inventing(workspace, model, asker, executors):
    """Outcomes are noted as they come, since a later round doesn't count the requests of a mechanism that is there."""
    path = workspace.root / "outcomes.json"
    outcomes = json.loads(path.read_text()) if path.exists() else {}
    for topic in TOPICS:
        report = invent(workspace, topic, model, FOR_EACH_TOPIC, asker, executors)
        outcomes |= {name: [f"dropped: {reason[:70]}", requests] for name, reason, requests in report.dropped}
        for name, faults, requests in (each for each in report.invented if each.requests):
            problems = check_workspace(workspace, [name], executors)
            problems += emitting.emit_workspace(workspace, [name], emitting.Request(frozen=True), executors).problems
            passes = all(each.kind == "notice" for each in problems)
            outcomes[name] = [f"{'passes' if passes else 'FAILS'}, with {len(faults)} faults", requests]
        path.write_text(json.dumps(outcomes))
    show_table(["idea", "outcome", "requests"], [[name, *outcome] for name, outcome in outcomes.items()])


def functions(workspace):
    mechanisms, _ = load_each(workspace, workspace.names())
    sized = [each for each in mechanisms if not each.convention.class_name and each.reference.count("\n") in LINES]
    return Random(1).sample(sized, FUNCTIONS)


def draft(workspace, model, asker, executors):
    def faults_for(mechanism):
        proposals = yield from proposed_faults(mechanism, model, FOR_EACH_MAKER)
        drafts = drafts_for(mechanism, Request(proposals)).drafts
        kinds = {
            "accident": [each for each in drafts if each.proposal.inputs],
            "proposed": [each for each in drafts if not each.proposal.inputs],
            "operator": drafts_for(mechanism, Request(count=FOR_EACH_MAKER, is_unattended=True)).drafts,
        }
        print(mechanism.name, len(proposals), "proposals", {kind: len(found) for kind, found in kinds.items()})
        # All are judged, but only the first of each kind is emitted and solved.
        numbered = [(kind, *each) for kind in kinds for each in enumerate(kinds[kind][:FOR_EACH_MAKER], 1)]
        return {f"{kind}-{n}": {"draft": n > 1} | each.fault for kind, n, each in numbered}

    bare = [each for each in functions(workspace) if not each.faults]
    for index, faults in asker.results([*map(faults_for, bare)], executors, "Drafting"):
        if isinstance(faults, AuthoringError):
            print(bare[index].name, "failed:", faults)
        elif faults:
            add_to_spec(workspace, bare[index].name, ["faults"], faults)


def judge(workspace, model, asker, executors):
    def change(before, after):
        return fenced("\n".join(diff_lines(formatted(before), formatted(after), 1)), "diff")

    shown = {}
    for mechanism in (each for each in functions(workspace) if each.faults):
        faults, right = Random(mechanism.name).sample(mechanism.faults, len(mechanism.faults)), mechanism.reference
        items = [
            f"Bug {n}:\n{change(right, each.broken)}\nIts failed fix:\n{change(each.broken, each.attempt)}"
            for n, each in enumerate(faults, 1)
        ]
        texts = {"contract": fenced(mechanism.contract), "code": fenced(formatted(right), "python")}
        shown[messages.Request(model, QUESTION.format(items="\n\n".join(items), **texts))] = faults
    replies, counts = asker.replies(shown), defaultdict(Counter)
    for request, faults in shown.items():
        labels = json_object(replies[request.key].text) if request.key in replies else {}
        for number, label in labels.items():
            fault = faults[int(number) - 1]
            counts[f"{kind_of(fault.name)} fault"][label["natural"]] += 1
            counts[f"failed fix by {'a model' if fault.attempt_by else 'the operators'}"][label["believable"]] += 1
    rows = [[kind, share(each[True], each.total())] for kind, each in sorted(counts.items())]
    show_table(["kind", "natural or believable"], rows)


def solve(workspace, model, asker, executors):
    names = [each.name for each in load_each(workspace, workspace.names())[0] if each.faults]
    complain(emitting.emit_workspace(workspace, names, emitting.Request(), executors).problems)
    plan = Plan([model], variants=[1])
    report = evaluate(Scorer(workspace.root, SEARCH), plan, workspace.root / "verdicts.jsonl", asker, executors)
    kinds = {Case.read(path).id: kind_of(path.parent.parent.name) for path in record_paths(workspace)}
    counts = defaultdict(Counter)
    for case, rate in report.models[0].solve_rates.items() if report.models else ():
        counts[kinds[case]][rate == 1] += 1
    show_table(["kind", "solved"], [[kind, share(each[True], each.total())] for kind, each in sorted(counts.items())])


def main():
    steps = {"invent": measure_inventing, "draft": draft, "judge": judge, "solve": solve}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=steps)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--batch", type=Path)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    workspace = Workspace(args.workspace.absolute())
    with Asker(workspace.replies, Progress(), batch=args.batch) as asker:
        steps[args.step](workspace, args.model, asker, Executors(args.jobs))
    complain(asker.problems)


if __name__ == "__main__":
    main()
