"""`suggest --model` and `harvest --model`."""

from functools import partial

from model_support import MODEL, InstantAsker, converse, fenced, fenced_json
from support import FEE_MODEL, spec_text

from authoring.generation.drafting.proposals import Proposal, Request, drafts_for
from authoring.generation.harvesting.converting import Wanted
from authoring.generation.harvesting.helping import converted_with
from authoring.generation.harvesting.run import Asked, harvest
from authoring.mining.fixtures.updating import saved_fixtures
from authoring.sandbox.tasks import Executors
from authoring.spec.loading import load_mechanism
from authoring.spec.workspace import Workspace

CONTRACT = "Each day past 14 costs rate, up to 500 in all."
PROSE = {key: f"A model's {key}." for key in ("title", "abstract", "root_cause", "failed_approach", "repair")}


def edit(old, new):
    return [{"replace": old, "with": new}]


def reply_to(prompt):
    if "Someone wrote this version" in prompt:
        attempt = edit("days - 14", "(days - 14 if days else 0)")
        return fenced_json({"is_fair": "501" not in prompt, "name": "refund", "attempt": attempt, **PROSE})
    if prompt.startswith("Write"):
        return fenced("def solve(days, rate):\n    return min(500, (days - 14) * rate)")
    if "Rework the code" in prompt:
        return fenced("def solve(days, rate):\n    return min(501, max(0, days - 14) * rate)")
    uncapped = edit("min(500, max(0, days - 14) * rate)", "max(0, days - 14) * rate")
    late_cap = edit("max(0, days - 14) * rate", "500 if days > 200 else max(0, days - 14) * rate")
    faults = [
        {"name": "no-cap", "broken": uncapped, "attempt": late_cap, **PROSE},
        {"name": "no-fault", "broken": edit("* rate", "* rate + 0"), **PROSE},
    ]
    return fenced_json({"faults": faults, "attempt": edit("days - 13", "days - 13 - (days < 20)"), **PROSE})


def test_accidents_come_first_and_only_what_holds_is_kept(project):
    project.write("mechanisms/fee/model.py", FEE_MODEL)
    project.write("mechanisms/fee/mechanism.yaml", spec_text({}).replace("Apply the rule.", CONTRACT))
    result, prompts = converse(project, reply_to, "suggest", "fee", "--count", "3", "--write")
    assert all("days - 14" not in each for each in prompts if each.startswith("Write"))
    assert "left out `no-fault`: no input shows it" in result.stderr
    mechanism = load_mechanism(Workspace(project.root), "fee")
    accident, proposed = mechanism.faults
    assert (accident.name, proposed.name) == ("refund", "no-cap")
    assert "max(0" not in accident.broken and "days > 200" in proposed.attempt
    assert (proposed.broken_by, proposed.attempt_by, proposed.prose_by) == (MODEL,) * 3
    assert proposed.draft and proposed.root_cause == PROSE["root_cause"] and mechanism.is_foreign


def test_a_fault_that_lacks_an_attempt_gets_the_models_and_keeps_its_text(project):
    project.write("mechanisms/fee/model.py", FEE_MODEL)
    lines = spec_text({"free-period": [("days - 14", "days - 13")]}).splitlines(keepends=True)
    project.write("mechanisms/fee/mechanism.yaml", "".join(each for each in lines if "failed_approach" not in each))
    converse(project, reply_to, "suggest", "fee", "--write")
    [fault] = load_mechanism(Workspace(project.root), "fee").faults
    assert "days < 20" in fault.attempt and (fault.attempt_by, fault.broken_by) == (MODEL, "")
    assert (fault.title, fault.failed_approach) == ("The title of free-period.", PROSE["failed_approach"])


def test_batch_needs_a_model(project):
    project.add()
    assert "need --model" in project.run("suggest", "fee", "--batch", "batch", code=2).stderr


LIBRARY = '''
def fee(days, rate):
    return min(500, max(0, days - 14) * rate)


def span(points):
    """The distance from the first point to the last."""
    if len(points) == 1:
        return 0
    return points[-1] - points[0]
'''


def helper(prompt):
    if prompt.startswith("You are documenting `fee`"):
        calls = ["fee(3, 10)", "fee(20, 25)", "fee(90, 40)", "assert fee(15, 1) == 7", "fee("]
        return fenced_json({"contract": CONTRACT, "calls": calls, "license": "MIT"})
    if prompt.startswith("You are documenting `span`"):
        precondition = "def precondition(points):\n    return len(points) > 0 and points == sorted(points)"
        calls = ["span([4])", "span([1, 5])", "span([2, 3, 9, 20])"]
        texts = {"contract": "Not wanted.", "precondition_text": "The points are in ascending order."}
        return fenced_json({"calls": calls, "precondition": precondition, **texts})
    if prompt.startswith("Write `fee`"):
        return fenced("def fee(days, rate):\n    return min(max(days - 14, 0) * rate, 500)")
    return reply_to(prompt) if "Propose" in prompt else "I cannot."


def test_harvest_gets_what_inference_could_not(project):
    project.write("loans.py", LIBRARY)
    project.run("harvest", "loans.py", "--model", MODEL, "--batch", "batch", code=3)
    converter = partial(converted_with, MODEL, InstantAsker(helper))
    harvest(project.root, [str(project.root / "loans.py")], Asked(Wanted(2), model=MODEL), Executors(1), converter)
    workspace = Workspace(project.root)
    fee, span = (load_mechanism(workspace, name) for name in ("loans-fee", "loans-span"))
    assert fee.contract.startswith(CONTRACT) and fee.written_by == {"contract": MODEL, "inputs": MODEL}
    assert [each.broken_by for each in fee.faults] == [MODEL, ""] and fee.license != "MIT"
    assert "ascending order" in span.contract and "Not wanted" not in span.contract
    checked = [row["args"][0] for row in saved_fixtures(workspace, span).hidden]
    assert checked and all(points == sorted(points) for points in checked)
    again = project.run("harvest", "loans.py")
    assert "2 already there" in again.stdout and "stale" not in again.stderr


def test_a_contract_that_misleads_a_second_solution_is_not_kept(project):
    def misled(prompt):
        return helper(prompt).replace("days - 14, 0", "days - 7, 0")

    source = project.write("loans.py", LIBRARY[: LIBRARY.index("def span")])
    converter = partial(converted_with, MODEL, InstantAsker(misled))
    result = harvest(project.root, [str(source)], Asked(model=MODEL), Executors(1), converter)
    assert not result.harvested and "contract differs from it on" in result.skipped[0].skip.reason


def test_an_accident_is_not_cut_down_to_half_of_a_change(project):
    body = "    if days > 14:\n        due = (days - 14) * rate\n    else:\n        due = 0\n    return min(500, due)\n"
    project.add(model=FEE_MODEL[: FEE_MODEL.rindex("    return")] + body, faults={})
    rewrite = "def solve(days, rate):\n" + body.replace("due", "fee").replace("fee = 0", "fee = 1")
    request = Request([Proposal(rewrite, cut_down=True, is_known_bug=True)])
    [draft] = drafts_for(load_mechanism(Workspace(project.root), "fee"), request).drafts
    assert draft.broken.count("fee") == 3 and "due" not in draft.broken
