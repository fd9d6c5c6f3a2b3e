import json

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML
from spec_files import MODEL, SPEC, changed, line_with, load, problems, write
from support import REPOSITORY

from authoring.errors import AuthoringError
from authoring.spec.loading import load_each, load_mechanism, load_settings
from authoring.spec.mechanism import Settings
from authoring.spec.schema import MechanismSpec
from authoring.spec.workspace import Workspace


def test_the_documented_example_loads_as_it_reads(project):
    mechanism = load(project)
    cap, period = mechanism.faults
    assert mechanism.warnings == ()
    assert (mechanism.group, mechanism.signature, mechanism.repair_access) == ("lending-fees", "days, rate", "members")
    assert mechanism.scope == "A stipulated rule, not that of any real library."
    assert [(each.label, each.args, each.expected) for each in cap.examples] == [
        ("returned on the last free day", [14, 25], 0)
    ]
    assert mechanism.reference == "def solve(days, rate):\n    return min(500, max(0, days - 14) * rate)\n"
    assert cap.attempt == "def solve(days, rate):\n    return min(20, max(0, days - 14)) * rate\n"
    assert period.broken == mechanism.reference.replace("14", "13")
    assert period.family == "fee-free-period"


def test_loading_runs_none_of_the_model(project):
    mark = project.root / "ran"
    assert load(project, model=f"open({str(mark)!r}, 'w')\n{MODEL}").has_valid
    assert not mark.exists()


def test_a_faults_examples_follow_the_shared_ones_and_raise_the_default_checks(project):
    own = "".join(f"      - {{label: day {n}, args: [{n}, 1]}}\n" for n in range(5))
    cap, period = load(project, changed(SPEC, "checks: 8 ", "") + "    examples:\n" + own).faults
    assert (cap.checks, period.checks) == (8, 10)
    assert [example.has_expected for example in period.examples] == [True] + [False] * 5


def test_an_expected_null_is_not_the_same_as_no_expected(project):
    [example] = load(project, changed(SPEC, "expected: 0", "expected: null")).examples
    assert (example.has_expected, example.expected) == (True, None)


@pytest.mark.parametrize("unset", ["", "~", "null", "None"])
def test_an_unset_optional_key_takes_its_default(project, unset):
    assert load(project, changed(SPEC, "group: lending-fees", f"group: {unset}")).group == "fee"


def test_drafts_are_active_only_when_asked_for(project):
    mechanism = load(project, SPEC + "    draft: yes\n")
    assert [len(mechanism.active_faults(drafts)) for drafts in (False, True)] == [1, 2]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("relevance:", "relevence:", "unknown key `relevence`; did you mean `relevance`?"),
        ("license:", "Licence:", "did you mean `license`?"),
        ("license: CC0-1.0", "colour:", "unknown key `colour`"),
        ("root_cause:", "root-cause:", "did you mean `root_cause`?"),
        ("args:", "arguments:", "did you mean `args`?"),
        ("with: days - 13", "width: days - 13", "did you mean `with`?"),
        ("title: Library late fee", "title:", "`title` is missing"),
        ("checks: 8", "checks: eight", "`checks` must be a whole number"),
        ("checks: 8", "checks: 0", "`checks` must be greater than or equal to 1"),
        ("checks: 8", "format: 2", "format 2 needs a newer fm-author"),
        ("repair_access: members", "repair_access: public", "must be 'members' or 'open'"),
        ("args: [14, 25]", "args: [[14, 25]]", "`args` is a list of 1, but the reference takes (days, rate)"),
        ("replace: days - 14", "replace: ''", "replace` must not be empty"),
        ("replace: days - 14", "replace: days - 41", "`days - 41` does not occur"),
        ("replace: days - 14", "replace: days", "occurs 2 times"),
        ("# With no", "broken: missing  #", "model.py has no function `missing`"),
        ("# With no", "broken: []  #", "must not be empty"),
        ("# With no", "renamed_from: ../other  #", "must be the former FAULT or MECHANISM/FAULT"),
        ("cap-before-rate:", "../../cap:", "`../../cap` cannot name a fault"),
        ("cap-before-rate:", "cap before rate:", "cannot name a fault"),
    ],
)
def test_one_mistake_gives_one_message_on_its_line(project, old, new, message):
    spec = changed(SPEC, old, new).replace("  # `broken:` and", "  #")
    [problem] = problems(project, spec)
    assert problem.startswith(f"mechanism.yaml:{line_with(SPEC, old)}: ")
    assert message in problem


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("", "mechanism.yaml:1: is empty"),
        ("# later\n---\n", "mechanism.yaml:1: is empty"),
        ("- a list", "the file must be a mapping"),
        (SPEC + "  unfinished:\n", "`faults.unfinished` must be a mapping"),
        (changed(SPEC, "cap-before-rate:", "Free-Period:"), "would share a folder"),
        (SPEC + "    family: fee-cap-before-rate\n", "has the same `family`"),
        (changed(SPEC, "faults:", "  - {label: again, args: [14, 25]}\nfaults:"), "repeats the arguments of line 13"),
        (changed(SPEC, "checks: 8", "checks: 1") + "    examples: [{label: a, args: [1, 1]}]", "fewer than the 2"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_spec_that_cannot_be_meant_is_refused(project, spec, message):
    [problem] = problems(project, spec)
    assert message in problem


@pytest.mark.parametrize(
    ("model", "start"),
    [
        (changed(MODEL, "def broken(days, rate):", "def broken(days, rate)"), "model.py:11: is not valid Python"),
        (changed(MODEL, "def reference", "def solve"), "model.py:1: does not define `reference`"),
        ("", "model.py:1: does not define `reference`, the correct function, nor `inputs`"),
        (changed(MODEL, "min(500, max(0, days - 14)) * rate", "reference(days, 1)"), "model.py:11: `broken` reaches"),
        (changed(MODEL, "days - 14) * rate)", "days - 14) * st.none())"), "model.py:1: `reference` needs `hypothesis`"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_mistake_in_the_model_is_placed_in_the_model(project, model, start):
    [problem] = problems(project, model=model)
    assert problem.startswith(start)


def test_an_undefined_name_in_a_stage_is_a_warning(project):
    [warning] = load(project, changed(SPEC, "days - 13", "dayz - 13")).warnings
    assert "`broken` uses `dayz`" in warning.message


def test_every_problem_is_reported_in_one_run(project):
    project.write("fm-author.yaml", "first_id: one\n")
    spec = changed(SPEC, "category:", "title: Again\ncatgory:", "[14, 25]", "[~, 25]", "days - 14", "days - 41")
    model = MODEL + "def accept(args, actual, expected):\n    return reference(*args) == actual\n"
    assert [problem.split(": ")[0] for problem in problems(project, spec, model)] == [
        "fm-author.yaml:1",
        *(f"mechanism.yaml:{line_with(spec, part)}" for part in ("Again", "catgory", "~", "days - 41")),
        f"model.py:{line_with(model, 'def accept')}",
    ]


def test_one_bad_mechanism_does_not_hide_the_others(project):
    write(project, name="good")
    write(project, spec="", name="bad")
    write(project, name="no good")
    workspace = Workspace.at(project.root)
    mechanisms, found = load_each(workspace, workspace.names())
    assert [mechanism.name for mechanism in mechanisms] == ["good"]
    assert [problem.message.split(":")[0] for problem in found] == ["is empty", "cannot name a mechanism"]


@pytest.mark.parametrize("name", ["..", "../fee", "/tmp", "a/b", ".hidden", "", "fee\n", "x" * 101])
def test_a_name_cannot_leave_the_workspace(project, name):
    write(project)
    workspace = Workspace.at(project.root)
    with pytest.raises(AuthoringError, match="cannot name a mechanism"):
        load_mechanism(workspace, name)
    with pytest.raises(AuthoringError, match="has no mechanism"):
        workspace.select([name])


def test_a_mechanism_is_selected_by_its_name_or_its_folder(project):
    write(project)
    workspace = Workspace.at(project.root)
    assert workspace.select(["fee", "./mechanisms/fee/"]) == workspace.select([]) == ["fee"]
    with pytest.raises(AuthoringError, match="did you mean `fee`"):
        workspace.select(["fees"])


@pytest.mark.parametrize("text", [None, "", "# none yet\n", "---\n", "creator:\n"])
def test_settings_have_defaults(project, text):
    if text is not None:
        project.write("fm-author.yaml", text)
    assert load_settings(Workspace.at(project.root)) == Settings("fm-author", "CC0-1.0", "FM", 1, "")


def test_settings_reach_the_mechanism_unless_its_spec_says_otherwise(project):
    project.write("fm-author.yaml", "\ufeffcreator: 2024\r\nlicense: MIT\r\nfirst_id: 100\r\ngroup_prefix: w2-\r\n")
    stated, bare = load(project), load(project, changed(SPEC, "group: lending-fees", "", "license: CC0-1.0", ""))
    assert (stated.license, stated.group) == ("CC0-1.0", "lending-fees")
    assert (bare.creator, bare.license, bare.group) == ("2024", "MIT", "w2-fee")
    assert bare.faults[1].family == "w2-fee-free-period"
    assert load_settings(Workspace.at(project.root)).first_id == 100


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("fm-author.yaml", "\nid-prefix: AB", "fm-author.yaml:2: unknown key `id-prefix`; did you mean `id_prefix`?"),
        ("fm-author.yaml", "id_prefix: ../x", "fm-author.yaml:1: `id_prefix` must be up to 16 ASCII letters"),
        ("fm-author.yaml", "first_id: 0", "fm-author.yaml:1: `first_id` must be greater"),
        ("fm-author.yml", "first_id: 5", "fm-author.yml: is not read; rename it to fm-author.yaml"),
    ],
)
def test_bad_settings_are_refused(project, file, text, message):
    project.write(file, text)
    [problem] = problems(project)
    assert problem.startswith(message)


def fingerprints(mechanism):
    return [mechanism.fingerprint, *(fault.fingerprint for fault in mechanism.faults)]


def test_prose_comments_and_layout_leave_fingerprints_alone(project):
    model = changed(MODEL, "min(500, max(0, days - 14) * rate)", "min(N, max(0, days - 14) * rate)") + "N = 500\n"
    spec = changed(SPEC, "Library late fee", "Fees", "returned on", "back on", "members", "open", "Multiply", "Scale")
    restyled = changed(
        model,
        *("def reference(days, rate):", '# N_ is taken\ndef reference(days: int, rate,) -> int:\n    """The fee."""\n'),
        *("min(N, max(0, days - 14) * rate)", "min(\n        (N),  # cents\n        max(0, days - 14)*rate,\n    )"),
        *("N = 500", "N: int = 5_00\nimport os\ndef unused(): return N\nif __name__ == '__main__':\n    print(N)"),
    )
    assert fingerprints(load(project, spec, restyled)) == fingerprints(load(project, SPEC, model))


@pytest.mark.parametrize(
    ("old", "new", "moved"),
    [
        ("st.integers(0, 400)", "st.integers(0, 401)", [True, False, False]),
        ("rate <= 100", "rate < 100", [True, False, False]),
        ("def attempt", "def accept(args, actual, expected): return True\ndef attempt", [True, False, False]),
        ("min(500, max(0, days - 14) * rate)", "min(500.0, max(0, days - 14) * rate)", [True, False, True]),
        ("min(20,", "min(21,", [False, True, False]),
        ("days - 15", "days - 16", [False, False, True]),
        ("[14, 25]", "[14, 25.0]", [True, True, True]),
        ("expected: 0", "expected: false", [True, True, True]),
        ("checks: 8", "checks: 9", [False, True, True]),
        ("checks: 8", "steps: 5000", [True, False, False]),
    ],
)
def test_a_change_that_matters_moves_just_the_fingerprints_that_it_touches(project, old, new, moved):
    before, after = load(project), load(project, SPEC.replace(old, new), MODEL.replace(old, new))
    assert [first != second for first, second in zip(fingerprints(before), fingerprints(after))] == moved


def test_the_schema_file_is_the_models_and_accepts_the_bundled_specs():
    schema = json.loads((REPOSITORY / "mechanisms/mechanism.schema.json").read_bytes())
    assert schema == MechanismSpec.model_json_schema()
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    paths = [*REPOSITORY.glob("mechanisms/*/mechanism.yaml"), REPOSITORY / "templates/starter/mechanism.yaml"]
    specs = [YAML(typ="safe").load(source) for source in (SPEC, *paths)]
    assert [error.message for spec in specs for error in validator.iter_errors(spec)] == []
    assert not validator.is_valid({**specs[0], "titel": "A slip"})


def test_a_missing_inputs_hides_no_other_mistake(project):
    found = problems(project, changed(SPEC, "days - 14", "days - 41"), changed(MODEL, "inputs =", "input ="))
    assert len(found) == 2 and "does not occur" in found[0] and "does not define `inputs`" in found[1]


def test_only_a_draft_may_lack_its_attempt(project):
    model = MODEL[: MODEL.index("def attempt")]
    spec = changed(SPEC, "    failed_approach: Capping at 20 days is right only at 25 cents a day.\n", "")
    [problem] = problems(project, spec, model)
    assert "no function `attempt`" in problem and "fm-author suggest" in problem
    assert load_mechanism(Workspace.at(project.root), "fee", unfinished=True).faults[0].attempt == ""
    assert load(project, changed(spec, "# With no", "draft: true  #"), model).faults[0].attempt == ""
    [problem] = problems(project, spec)
    assert "failed_approach` is missing" in problem


def test_the_manuals_example_loads(project):
    page = (REPOSITORY / "docs/mechanisms.md").read_text("utf-8")
    spec, model = (page.split(f"```{language}\n")[1].partition("```")[0] for language in ("yaml", "python"))
    assert [fault.name for fault in load(project, spec, model).faults] == ["cap-before-rate", "free-period"]
