import ast
import json
import re
import subprocess
import sys

import pytest
from fee_cases import CASE, FAULTS, FIXTURES, SPEC, digests, edit, edit_json, emit, errors, ids, verify

from authoring.cases.tables import read_table

FAULT_NAMES = pytest.mark.parametrize("fault", FAULTS)
CLASS_OF = {(False, False): "both", (False, True): "broken", (True, False): "attempt", (True, True): "control"}


def observed(record, stage, key):
    return [seen[key] for seen in record["verification"][stage]["observations"]]


def classes(record):
    return [CLASS_OF[pair] for pair in zip(observed(record, "broken", "passed"), observed(record, "attempt", "passed"))]


def inputs(record):
    return [row["args"] for row in record["harness"]["visible"]]


def test_fixed_passes_while_broken_and_the_attempt_fail_in_different_ways(fee_original):
    records = fee_original.records()
    assert len(records) == 10
    for record in records:
        assert {stage: (run["passed"], run["exit_code"]) for stage, run in record["verification"].items()} == {
            "broken": (False, 1),
            "attempt": (False, 1),
            "fixed": (True, 0),
        }
        assert observed(record, "broken", "actual") != observed(record, "attempt", "actual")


def test_every_variant_starts_with_the_examples_and_repeats_no_input_or_label(fee_original):
    for record in fee_original.records():
        labels = observed(record, "fixed", "check")
        assert list(zip(labels, inputs(record)))[:2] == [("the last free day", "[14, 25]"), ("control #1", "[3, 7]")]
        assert len(set(inputs(record))) == len(set(labels)) == record["checks"] == 8


@FAULT_NAMES
def test_labels_say_what_a_check_is_for(fee_original, fault):
    site = f"fault site {fault.replace('-', ' ')}"
    allowed = {site: {"broken", "both"}, "partial repair boundary": {"attempt", "both"}, "control": {"control"}}
    for record in fee_original.records(f"fee/{fault}"):
        purposes = [re.fullmatch(r"(.*) #\d+", label)[1] for label in observed(record, "fixed", "check")[2:]]
        assert set(purposes) >= {site, "partial repair boundary"}
        assert all(exposes in allowed[purpose] for purpose, exposes in zip(purposes, classes(record)[2:]))


@FAULT_NAMES
def test_every_variant_has_a_control_and_each_class_of_the_pool(fee_original, fault):
    pool = json.loads(fee_original.read(FIXTURES))["faults"][fault]["inputs"]
    for record in fee_original.records(f"fee/{fault}"):
        assert set(classes(record)) == {row["exposes"] for row in pool} | {"control"}


@FAULT_NAMES
def test_variants_differ_and_share_few_inputs(fee_original, fault):
    variants = [frozenset(inputs(record)) for record in fee_original.records(f"fee/{fault}")]
    assert len(set(variants)) == 5
    assert len(frozenset().union(*variants)) > 17


def test_a_faults_scripts_differ_only_in_n_and_at_the_fault(fee_original):
    first = fee_original.read(f"{CASE}/fixed.py")
    for record in fee_original.records("fee/free-period"):
        for stage, days in (("broken", 13), ("attempt", 15), ("fixed", 14)):
            expected = first.replace("N = 1\n", f"N = {record['variant']}\n").replace("days - 14", f"days - {days}")
            assert record["implementations"][stage]["source"] == expected


def test_the_harness_has_the_scripts_checks_and_others_that_are_hidden(fee_original):
    for record in fee_original.records():
        checks = read_table(record["implementations"]["broken"]["source"])[record["variant"] - 1]
        visible, hidden = record["harness"]["visible"], record["harness"]["hidden"]
        assert [(row["label"], json.loads(row["args"]), json.loads(row["expected"])) for row in visible] == checks
        assert hidden and not {row["args"] for row in hidden} & set(inputs(record))


def test_a_seed_picks_other_checks_from_the_same_fixtures_and_always_the_same_ones(fee):
    before, fixtures = digests(fee), fee.read(FIXTURES)
    checks = [inputs(record) for record in fee.records()]
    assert emit(fee, seed=2).changed == ids(1, 10)
    assert [inputs(record) for record in fee.records()] != checks
    assert {record["provenance"]["seed"] for record in fee.records()} == {2}
    emit(fee, seed=1)
    assert (digests(fee), fee.read(FIXTURES)) == (before, fixtures)


def test_a_small_domain_gives_fewer_checks_and_a_notice(project):
    model = """
        from hypothesis import strategies as st
        inputs = st.tuples(st.integers(0, 3))
        def reference(n):
            return n >= 2
    """
    project.add(model=model, faults={"edge": (("n >= 2", "n >= 3"), ("n >= 2", "n >= 1"))})
    report = emit(project)
    [notice] = report.problems
    assert notice.kind == "notice" and "checks instead of 8" in notice.message
    assert report.new == ids(1, 5)
    for record in project.records():
        assert len(set(inputs(record))) == record["checks"] <= 4
        assert set(classes(record)) == {"broken", "attempt", "control"}


def test_a_case_whose_broken_stage_passes_is_not_written(mined_fee):
    def keep_only_controls(data):
        section = data["faults"]["low-cap"]
        section["inputs"] = [row for row in section["inputs"] if row["exposes"] == "control"]

    edit_json(mined_fee, FIXTURES, keep_only_controls)
    report = emit(mined_fee)
    assert [problem.message.partition(";")[0] for problem in errors(report)] == [
        f"fee/low-cap case 0{number} was not written: broken passes every check" for number in range(1, 6)
    ]
    assert report.new == ids(1, 5)


def test_a_wrong_answer_among_the_hidden_checks_is_never_published(mined_fee):
    edit_json(mined_fee, FIXTURES, lambda data: data["hidden"].append({"args": [399, 99], "expected": 7}))
    [problem] = errors(emit(mined_fee))
    assert "the reference gives 500 for [399, 99], but fixtures.json expects 7" in problem.message
    assert mined_fee.records() == []


def test_a_draft_is_mined_and_emitted_only_when_asked_for(mined_fee):
    edit(mined_fee, SPEC, "  low-cap:\n", "  low-cap:\n    draft: true\n")
    (mined_fee.root / FIXTURES).unlink()
    assert emit(mined_fee).new == ids(1, 5)
    assert list(json.loads(mined_fee.read(FIXTURES))["faults"]) == ["free-period"]
    assert "stale (new or changed: low-cap)" in errors(emit(mined_fee, drafts=True, frozen=True))[0].message
    report = emit(mined_fee, drafts=True)
    assert (report.new, report.unchanged) == (ids(6, 10), ids(1, 5))
    assert [record["provenance"].get("draft") for record in mined_fee.records()] == [None] * 5 + [True] * 5
    assert emit(mined_fee).removed == []


AWKWARD_MODEL = '''
from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 60))
STEP: int = 1  # a comment

def letter(n: int) -> str:
    """A docstring."""
    print("noise")
    return chr(97 + n % 26)

def reference(n: int) -> str:
    while n > 40:
        n -= STEP
    return letter(n)
'''


def test_the_record_holds_what_a_new_process_prints_even_for_noisy_endless_and_non_ascii_stages(project):
    project.add(
        model=AWKWARD_MODEL, faults={"stuck": (("n -= STEP", "n -= 0"), ("97 +", "224 +"))}, extra="steps: 5000"
    )
    assert emit(project).ok
    record = project.records()[0]
    assert "did not return" in observed(record, "broken", "actual")
    assert not record["verification"]["attempt"]["stdout"].isascii()
    for stage, recorded in record["verification"].items():
        script = project.root / f"generated/fee/stuck/case-01/{stage}.py"
        run = subprocess.run([sys.executable, script], capture_output=True, env={"PYTHONIOENCODING": "ascii"})
        assert (run.returncode, run.stdout.decode()) == (recorded["exit_code"], recorded["stdout"])
        assert run.stderr.startswith(b"noise\n") and recorded["stderr"] == ""
        source = script.read_text("utf-8")
        assert not re.search("a comment|A docstring|: int|-> str|reference|hypothesis", source)
        assert "solve" in [getattr(node, "name", "") for node in ast.parse(source, feature_version=(3, 9)).body]
    assert verify(project).ok
