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
    project.run("suggest", "fee", "--write")
    project.run("suggest", "fee", "--write")
    assert len({fault.broken for fault in authoring.load("fee", root=project.root).faults}) == 12
    assert "duplicates" not in project.run("check").stdout
