import json
import shutil

import pytest
from fee_cases import CASE, edit, edit_json, errors, line_at, verify

from authoring import limits
from authoring.cases.case import Case
from authoring.cases.editions import in_edition
from authoring.cases.records import record_text, sealed
from authoring.errors import AuthoringError
from authoring.values import sha256

RECORD = f"{CASE}/case.json"


def change(project, place, value, *, reseal=False):
    record = holder = json.loads(project.read(RECORD))
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    project.write(RECORD, record_text(sealed(record) if reseal else record))


def with_script(project, stage, source):
    """A record that is consistent in all its hashes, alone in a file."""
    record = project.records()[0]
    record["implementations"][stage] = {"source": source, "sha256": sha256(source)}
    del record["provenance"]["generator"], record["provenance"]["format"]
    return project.write("generated/theirs.json", record_text(record))


def places(report):
    return [problem.message.partition(":")[0] for problem in errors(report)]


def test_the_command_verifies_the_workspace_and_exits_1_with_the_place_of_a_change(fee):
    assert fee.run("verify").stdout == "10 records verified, 0 failed.\n"
    edit(fee, f"{CASE}/attempt.py", "N = 1", "N = 2")
    line = fee.read(f"{CASE}/attempt.py").split("\n").index("N = 2") + 1
    result = fee.run("verify", "--json", code=1)
    assert f"{CASE}/attempt.py:{line}: differs from implementations.attempt.source" in result.stderr
    assert json.loads(result.stdout)["failed"] == [RECORD]


@pytest.mark.parametrize(
    "place",
    [("id",), ("added",), ("provenance", "generator"), ("shared", "harness.visible", "items")],
    ids=str,
)
def test_a_changed_field_breaks_the_digest(fee, place):
    change(fee, place, "tampered")
    [problem] = errors(verify(fee, CASE))
    assert problem.kind == "failure" and line_at(fee, problem).startswith(' "sha256"')


@pytest.mark.parametrize(
    ("place", "value", "named", "on_line"),
    [
        (("verification", "broken", "observations", 3, "actual"), -7, "verification.broken.observations[3]", "-7"),
        (("verification", "fixed", "observations", 0, "actual"), False, "verification.fixed.observations[0]", "false"),
        (("verification", "fixed", "observations"), [], "verification.fixed.observations[0]", "[]"),
        (("verification", "attempt", "exit_code"), 3, "verification.attempt.exit_code", "3"),
        (("verification", "attempt", "passed"), True, "verification.attempt.passed", "true"),
        (("verification", "fixed", "stdout"), "quiet", "verification.fixed.stdout", "quiet"),
        (("verification", "fixed", "stderr"), "loud", "verification.fixed.stderr", "loud"),
        (("implementations", "fixed", "source"), "pass", "implementations.fixed.source", '"pass"'),
        (("implementations", "fixed", "sha256"), "0", "implementations.fixed.source", "reproducer"),
        (("checks",), 9, "verification.broken.observations", "observations"),
    ],
    ids=lambda each: ".".join(map(str, each)) if isinstance(each, tuple) else "",
)
def test_a_changed_result_or_script_is_found_even_under_a_new_digest(fee, place, value, named, on_line):
    change(fee, place, value, reseal=True)
    report = verify(fee, CASE)
    assert places(report)[0] == named
    assert on_line in line_at(fee, errors(report)[0])
    assert {problem.kind for problem in errors(report)} == {"failure"}


def test_a_broken_stage_that_passes_is_refused_though_truly_recorded(fee):
    record = fee.records()[0]
    for part in ("implementations", "verification"):
        record[part]["broken"] = record[part]["fixed"]
    path = fee.write("generated/alone.json", record_text(sealed(record)))
    assert places(verify(fee, path)) == ["verification.broken.passed"]


def test_the_time_and_the_python_may_change(fee):
    change(fee, ("provenance", "generated_at"), "1999")
    change(fee, ("provenance", "python"), "3.99")
    change(fee, ("verification", "fixed", "elapsed_ms"), 0.5)
    assert verify(fee, CASE).ok


@pytest.mark.parametrize("names", [["fixed.py"], ["broken.py", "attempt.py", "fixed.py"], ["case.json", "broken.py"]])
def test_files_missing_from_a_case_are_reported(fee, names):
    for name in names:
        (fee.root / CASE / name).unlink()
    report = verify(fee, "generated/fee/free-period")
    assert errors(report)[0].path == str(fee.root / CASE / names[0])
    assert (len(report.passed), len(report.failed)) == (4, 1)


def test_a_script_with_crlf_endings_is_refused_with_the_remedy(fee):
    fee.write(f"{CASE}/fixed.py", fee.read(f"{CASE}/fixed.py").replace("\n", "\r\n"))
    assert ".gitattributes" in errors(verify(fee, CASE))[0].message


def test_two_cases_with_one_id_are_reported_but_two_editions_of_one_case_are_not(fee):
    record = json.loads(fee.read(RECORD))
    public = fee.write("generated/public.json", in_edition(Case.read(fee.root / RECORD), "public").text)
    assert verify(fee, CASE, public).problems == []
    other = fee.write("generated/other.json", record_text(sealed(fee.records()[5] | {"id": record["id"]})))
    assert places(verify(fee, CASE, other)) == ["duplicate id FM-00001"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("while True: pass", "passed its limit on time"),
        ("while True: print('x' * 99999)", "passed its limit on output"),
        ("bytearray(2 ** 40)", "MemoryError"),
        ("import ctypes; ctypes.string_at(0)", "signal 11"),
        ("print('[]')", "printed no JSON line"),
    ],
)
def test_a_script_that_runs_away_or_crashes_fails_its_record_alone(fee, monkeypatch, source, message):
    monkeypatch.setattr(limits, "CPU_SECONDS", 1)
    report = verify(fee, with_script(fee, "attempt", source), CASE)
    [problem] = errors(report)
    assert message in problem.message and len(report.passed) == 1


def test_a_folder_is_searched_for_records_and_other_files_are_passed_over(fee):
    fee.write("generated/inbox/FM-00001.JSON", record_text(fee.records()[0]))
    fee.write("generated/inbox/index.json", '{"cases": []}')
    fee.write("generated/inbox/._FM-00001.json", '"implementations" "verification"')
    (fee.root / "generated/inbox/gone.json").symlink_to("nowhere")
    report = verify(fee, "generated/inbox")
    assert (len(report.passed), report.problems) == (1, [])


@pytest.mark.parametrize(
    ("paths", "message"),
    [((), "run `fm-author emit` first"), (["mechanisms"], "holds no case records"), (["no.json"], "does not exist")],
)
def test_having_nothing_to_verify_is_bad_input(mined_fee, paths, message):
    with pytest.raises(AuthoringError, match=message):
        verify(mined_fee, *paths)


def test_the_archives_record_passes_with_a_notice_about_its_digest(project, archive):
    result = project.run("verify", archive / "FA-86661.json")
    assert result.stdout == "1 record verified, 0 failed.\n"
    assert "digest cannot be recomputed" in result.stderr


def test_a_changed_observation_in_the_archives_record_is_found(project, archive):
    shutil.copyfile(archive / "FA-86661.json", project.root / "theirs.json")
    edit_json(project, "theirs.json", lambda data: data["verification"]["broken"]["observations"][2].update(check="x"))
    assert places(verify(project, "theirs.json")) == ["verification.broken.observations[2]"]
