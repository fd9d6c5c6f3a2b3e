import json
import pickle
import subprocess
import sys

import pytest
from support import REPOSITORY

import authoring
from authoring.cases.case import Case
from authoring.cases.editions import in_edition
from authoring.cases.records import record_text, sealed

CASE = "generated/batch-crafting/skill-threshold/case-01/case.json"


@pytest.fixture
def record(emitted):
    return json.loads(Case.read(emitted.root / CASE).whole().text)


def code_of(record, stage):
    return Case(record).stages[stage].code


def test_each_hint_level_adds_to_the_prompt_and_none_shows_the_repair(record):
    none, failures, attempt = (authoring.prompt(record, hints=hints) for hints in ("none", "failures", "attempt"))
    failing = sum(not seen["passed"] for seen in record["verification"]["broken"]["observations"])
    assert record["contract"] in none and "skill > 50" in none
    assert (none.count("but should give"), failures.count("but should give")) == (0, failing)
    assert "skill > 49" not in failures and "skill > 49" in attempt
    assert "skill >= 50" not in attempt
    assert authoring.prompt(in_edition(record, "public"), hints="attempt") == attempt


def test_a_class_s_prompt_has_its_rules_and_the_calls_that_a_person_would_type(kinds):
    prompt = authoring.prompt(kinds.records("queue/*")[0])
    for words in (
        "The class `Queue`",
        "within 1e-06",
        "message of an exception",
        "\nqueue = Queue(",
        "\nqueue.pop()  #",
    ):
        assert words in prompt
    assert "solve" not in prompt


def test_tasks_are_split_by_group_as_an_export_is(emitted, tmp_path):
    options = {"ratios": (1, 0, 1), "seed": 4}
    emitted.run(
        "export", "--format", "jsonl", "--edition", "member", "--ratios", "1,0,1", "--seed", 4, "--out", tmp_path
    )
    for split in ("train", "test"):
        exported = [json.loads(line) for path in tmp_path.rglob(f"{split}*.jsonl") for line in path.open()]
        rows = authoring.tasks(emitted.root, split, **options)
        assert rows and sorted(row["id"] for row in rows) == sorted(row["id"] for row in exported)
    rows = authoring.tasks(emitted.root, variants=[2, 5], hints="none")
    assert {row["id"] for row in rows} == {each["id"] for each in emitted.records() if each["variant"] in (2, 5)}
    assert rows[0]["prompt"] == authoring.prompt(rows[0]["id"], emitted.root, "none")


def test_a_pickled_reward_takes_text_and_messages_as_trl_passes_them(emitted, record):
    right, wrong = code_of(record, "fixed"), code_of(record, "attempt")
    parts = [{"type": "thinking", "text": wrong}, {"type": "text", "text": right}]
    completions = [
        right,
        wrong,
        right,
        [
            {"role": "assistant", "content": wrong},
            {"role": "user", "content": "No."},
            {"role": "assistant", "content": parts},
        ],
        [{"role": "assistant", "content": None, "reasoning_content": right}, {"role": "tool", "content": right}],
        "def solve(*args):\n    while True: pass",
    ]
    reward = pickle.loads(pickle.dumps(authoring.Reward(emitted.root, call_seconds=0.1, search=20)))
    assert reward(completions=completions, id=[record["id"]] * 6, prompts=[], trainer_state=None) == [1, 0, 1, 1, 0, 0]
    assert reward.__name__ == "repair_reward"


def test_a_reward_can_weigh_precision_and_add_fresh_checks(emitted, record):
    right = code_of(record, "fixed")
    rows = record["harness"]["visible"] + record["harness"]["hidden"]
    table = {json.dumps(json.loads(row["args"])): row["expected"] for row in rows}
    memorised = f"import json\ndef solve(*args): return json.loads({table!r}[json.dumps(args)])"
    completions, ids = [right, right + "UNUSED = 1\n", memorised], [record["id"]] * 3
    assert authoring.Reward(emitted.root, precision_weight=0.5, search=0)(completions[:2], ids[:2]) == [1, 0.75]
    assert authoring.Reward(emitted.root, search=0)(completions, ids) == [1, 1, 1]
    assert authoring.Reward(emitted.root)(completions[2:], ids[2:]) == [0]
    assert authoring.Reward(emitted.root, fresh=30, search=0)(completions, ids) == [1, 1, 0]


@pytest.mark.parametrize(
    "call",
    [
        lambda root: authoring.score("FM-00001", None, root=root),
        lambda root: authoring.score("FM-00001", b"def solve(): pass", root=root),
        lambda root: authoring.score(1, "", root=root),
        lambda root: authoring.score({"id": {1}}, ""),
        lambda root: authoring.score("FM-\0", "", root=root),
        lambda root: authoring.prompt({"id": {1}}),
        lambda root: authoring.prompt("FM-00001", root, hints="all"),
        lambda root: authoring.load(None, root=root),
        lambda root: authoring.mine([1], root=root),
        lambda root: authoring.emit(root=None),
        lambda root: authoring.emit(root=root, seed="1"),
        lambda root: authoring.verify(root=root, jobs=1.5),
        lambda root: authoring.tasks(root, split="dev"),
        lambda root: authoring.tasks(root, variants=6),
        lambda root: authoring.Reward(root, fault_credit=2),
        lambda root: authoring.Reward(root)(completions=[""], id=["FM-99999"]),
        lambda root: authoring.Reward(root)(completions=["", ""], id=["FM-00001"]),
        lambda root: authoring.Reward(root)(completions="x", id=["FM-00001"]),
        lambda root: authoring.Reward(root)(completions=[[1, 2]], id=["FM-00001"]),
    ],
)
def test_a_wrong_argument_raises_our_error(emitted, call):
    with pytest.raises(authoring.AuthoringError):
        call(emitted.root)


def test_a_failed_write_raises_our_error_with_its_path(emitted_copy):
    (emitted_copy.root / "mechanisms/.ids.json.new").mkdir()
    (emitted_copy.root / "mechanisms/ids.json").unlink()
    with pytest.raises(authoring.AuthoringError, match=r"ids\.json"):
        authoring.emit(root=emitted_copy.root, jobs=1)


@pytest.mark.parametrize("settled", [0, 10**12])
def test_a_changed_record_or_ledger_is_never_served_from_memory(emitted_copy, record, monkeypatch, settled):
    monkeypatch.setattr("authoring.scoring.cases._SETTLED_NANOSECONDS", settled)
    right, root = code_of(record, "fixed"), emitted_copy.root
    assert authoring.score(record["id"], right, root=root, search=0).repaired
    record["harness"]["hidden"][0]["expected"] = "0"
    emitted_copy.write(CASE, record_text(sealed(record)))
    assert authoring.score(record["id"], right, root=root).verdict == "overfit"
    emitted_copy.write("mechanisms/ids.json", emitted_copy.read("mechanisms/ids.json").replace("FM-", "XM-"))
    with pytest.raises(authoring.AuthoringError, match="no case has the id"):
        authoring.score(record["id"], right, root=root)


def test_judging_needs_only_the_standard_library():
    command = [sys.executable, "-S", "-c", "import authoring.scoring.judging, authoring.scoring.feedback"]
    subprocess.run(command, cwd=REPOSITORY, check=True)
