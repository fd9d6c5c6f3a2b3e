import json

from support import FEE_MODEL

import authoring

WRAP_MODEL = """
from hypothesis import strategies as st

inputs = st.tuples(st.lists(st.text("ab", min_size=1, max_size=5), max_size=6), st.integers(1, 12))

def fits(line, word, width):  # a comment that repeats: len(line) + 1
    return len(line) + 1 + len(word) <= width

def reference(words: list[str], width: int) -> list[str]:
    lines = []
    for word in words:
        if lines and fits(lines[-1], word, width):
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines
"""
SPEC = (
    "# mine\r\ntitle: Wrap   # keep\r\ncategory: Text\r\ncontract: >\r\n  Wrap.\r\n\r\nrelevance: Pages.\r\n# end\r\n"
)


def test_suggestions_for_a_bare_reference_become_sound_drafts_and_the_spec_keeps_its_layout(project):
    project.write("mechanisms/wrap/model.py", WRAP_MODEL)
    spec = project.write("mechanisms/wrap/mechanism.yaml", SPEC)
    suggestions = json.loads(project.run("suggest", "wrap", "--count", 3, "--write", "--json").stdout)["suggestions"]
    assert len(suggestions) == 3
    assert len({each["line"] for each in suggestions}) > 1
    assert any(each["attempt_mends_witness"] for each in suggestions)
    assert spec.read_bytes().startswith(SPEC.encode())
    assert b"\n" not in spec.read_bytes().replace(b"\r\n", b"")

    project.run("emit", "--drafts")
    assert len(project.records()) == 15
    first = suggestions[0]
    tried = json.loads(
        project.run("try", f"wrap/{first['name']}", json.dumps(first["witness"]["args"]), "--json").stdout
    )
    assert tried["faults"][first["name"]]["broken"] == {"actual": first["witness"]["actual"], "passed": False}


def test_an_existing_fault_is_not_suggested_again(project):
    project.add(model=FEE_MODEL, faults={})
    for _ in range(2):
        project.run("suggest", "fee", "--count", 2, "--write")
    assert len({fault.broken for fault in authoring.load("fee", root=project.root).faults}) == 4


def suggested(project, *args):
    return json.loads(project.run("suggest", *args, "--json").stdout)["suggestions"]


def without_attempts(project, name):
    spec = project.read(f"mechanisms/{name}/mechanism.yaml").split("\n")
    kept = "\n".join(line for line in spec if not line.startswith(("    attempt:", "    failed_approach:")))
    project.write(f"mechanisms/{name}/mechanism.yaml", kept)
    return kept


def test_faults_without_an_attempt_are_completed_and_no_line_changes(project):
    model = FEE_MODEL + "\ndef known(days, rate):\n    return min(500, (days - 14) * rate)\n"
    project.add(model=model, faults={"no-cap": (("min(500, ", "min(50000, "), "-"), "negative": ("known", "-")})
    before = without_attempts(project, "fee").split("\n")
    assert "suggest" in project.run("emit", code=2).stderr

    found = suggested(project, "fee", "--write")
    assert [each["name"] for each in found] == ["no-cap", "negative"] and found[1]["attempt_mends_witness"]
    after = iter(project.read("mechanisms/fee/mechanism.yaml").split("\n"))
    assert all(line in after for line in before)
    project.run("emit")
    assert len(project.records()) == 10
    assert "leak" not in project.run("check").stdout


def test_combinations_emit_and_leave_out_a_part_that_another_always_hides(project):
    faults = {
        "free-period": (("days - 14", "days - 13"), ("days - 14", "days - 15")),
        "low-cap": (("500, max", "400, max"), ("500, max", "450, max")),
        "free-of-charge": (("* rate", "* 0"), ("* rate", "* 1")),
    }
    project.add(faults=faults)
    found = suggested(project, "fee", "--combine", 2, "--write")
    assert [each["fault"]["combine"] for each in found] == [["free-period", "low-cap"]]
    project.run("emit", "--drafts")
    assert len(project.records(f"fee/{found[0]['name']}")) == 5
    assert "no 2 faults make a new combination" in project.run("suggest", "fee", "--combine", 2, code=1).stderr
    assert "needs 4 faults" in project.run("suggest", "fee", "--combine", 4, code=1).stderr
