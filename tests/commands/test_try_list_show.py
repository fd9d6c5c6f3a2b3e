import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import authoring
from authoring.spec.yaml_values import Document
from authoring.spec.yaml_writing import block, with_addition


def test_try_shows_each_stage_and_keep_adds_an_example(project):
    project.add(faults={"hang": (("days - 14", "next(x for x in iter(int, 1) if x)"), ("500", "1 // 0"))})
    result = project.run("try", "fee", "[15, 7]", "--keep", "first day: #1").stdout
    assert [line.split(None, 3)[-1] for line in result.splitlines()[2:]] == [
        '"did not return"',
        '"raised ZeroDivisionError"',
    ]
    project.run("try", "fee/hang", "[16, 7]", "--keep", "own")
    examples = authoring.load("fee", root=project.root).faults[0].examples
    assert [(each.label, each.args, each.expected) for each in examples] == [
        ("first day: #1", [15, 7], 7),
        ("own", [16, 7], 14),
    ]


@pytest.mark.parametrize(
    ("args", "message"), [("[999, 1]", "`valid` rejects"), ("(1, 2)", "JSON"), ("5", "days, rate")]
)
def test_a_bad_input_is_not_kept(project, args, message):
    project.add()
    before = project.read("mechanisms/fee/mechanism.yaml")
    assert message in project.run("try", "fee", args, "--keep", "x", code=2).stderr
    assert project.read("mechanisms/fee/mechanism.yaml") == before


@pytest.mark.parametrize(
    "examples",
    [
        "",
        "examples:\n",
        "examples: []  # none\n",
        "examples: [{label: a, args: [1]}]\n",
        "examples:\n- label: a\n  args: [1]\n",
        "examples:  # mine\n    -   label: a\n        args: [\n          1]\n\n# about faults\n",
    ],
)
def test_an_example_is_added_to_any_layout_and_comments_stay(examples):
    before = f"title: T\n{examples}faults:\n  f:\n    title: F"
    after = with_addition(before, ["examples"], [{"label": "b", "args": [2]}])
    old, new = (Document(text, "spec").value for text in (before, after))
    assert new == old | {"examples": [*(old.get("examples") or []), {"label": "b", "args": [2]}]}
    assert after.count("#") == before.count("#")


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
texts = st.text(min_size=1) | st.text("ab :#'\"-\n", min_size=1, max_size=200)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(texts, texts, st.lists(json_values, max_size=3))
def test_written_yaml_reads_back_as_it_was_meant(prose, label, args):
    value = {"contract": prose, "examples": [{"label": label, "args": args}]}
    document = Document("\n".join(block(value)) + "\n", "spec")
    assert (json.dumps(document.value), document.problems) == (json.dumps(value), [])


def test_list_and_show_give_ids_diffs_and_the_grid(emitted):
    listed = json.loads(emitted.run("list", "--json").stdout)["mechanisms"]
    assert [(each["name"], each["fixtures"]) for each in listed] == [
        ("batch-crafting", "current"),
        ("stableford-points", "current"),
    ]
    assert "FM-00001 to FM-00005" in emitted.run("list").stdout
    shown = emitted.run("show", "FM-00001").stdout
    assert "-    if skill > 50:\n  +    if skill >= 50:" in shown
    assert ["FAIL", "pass", "pass"] in [
        line.split()[5:8] for line in shown.splitlines() if line.startswith("five crafts")
    ]
    assert "no case has the id" in emitted.run("show", "FM-9", code=2).stderr
