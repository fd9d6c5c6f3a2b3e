import pytest

import authoring
from authoring.cases.records import sealed
from authoring.scoring.abridging import abridged
from authoring.scoring.replies import candidate_source

LONG = "".join(f"        step_{number} = {number}\n" for number in range(25))
CODE = f'''\
def _digits(text):
    return [int(each) for each in text.split(".")]


def _padded(parts):
    return parts + [0]


class Version:
    def __init__(self, text):
        self.parts = _digits(text)

    @property
    def major(self):
        """Unlike bump, it changes nothing."""
        return self.parts[1]

    def bump(self):
{LONG}        return _padded(self.parts)


def major_of(text):
    return Version(text).major
'''


def test_a_body_that_the_entry_cannot_reach_is_left_out_and_a_reply_may_copy_that():
    [short] = abridged([CODE], "major_of")
    assert "step_1" not in short and "+ [0]" not in short
    assert "def bump(self):\n        ...\n" in short and "self.parts[1]" in short and "int(each)" in short
    exec(candidate_source(short.replace("parts[1]", "parts[0]"), CODE, "major_of"), names := {})
    assert names["major_of"]("3.1") == 3


@pytest.mark.parametrize(
    ("old", "new", "entry"),
    [
        ("", "", "Version"),
        ("def major_of(text):\n    return Version(text).major", "class Tag(Version):\n    pass", "Tag"),
        ("Version(text).major", "getattr(Version(text), text)", "major_of"),
        ("Version(text).major", "'{0.bump}'.format(Version(text))", "major_of"),
        ("class Version:", "class Version(json.JSONEncoder):", "major_of"),
        ("    def bump", "    @handlers.register\n    def bump", "major_of"),
        ("    def bump", "    def __next__", "major_of"),
    ],
)
def test_a_body_stays_if_anything_could_call_it(old, new, entry):
    code = CODE.replace(old, new)
    assert abridged([code], entry) == [code]


def test_a_body_stays_if_the_attempt_changes_it():
    assert "step_1" in abridged([CODE, CODE.replace("step_3 =", "step_4 =")], "major_of")[0]


def test_a_check_that_alone_tells_what_is_right_is_shown_under_every_hint(emitted):
    record = emitted.records()[0]
    assert "should give" not in authoring.prompt(record, hints="none")
    record = sealed(record | {"needs_checks": True})
    assert authoring.prompt(record, hints="none") == authoring.prompt(record, hints="failures")
    assert "Other behaviour" not in authoring.prompt(record)


def test_the_entry_keeps_its_body_in_a_program_of_functions_alone():
    body = "".join(f"    n += {step}\n" for step in range(30))
    code = f"def helper(n):\n{body}    return n\ndef entry(n):\n    return helper(n)\n"
    assert abridged([code], "entry") == [code]
