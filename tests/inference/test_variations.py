"""The other values that a library's argument is given, and the limits that its text sets."""

import ast

import pytest

from authoring.generation.inference.clues import Clues
from authoring.generation.inference.domain import NO_DEFAULT, Parameter
from authoring.generation.inference.variations import Variations


def varied(value, body="pass", text="", default=NO_DEFAULT, typed=(), annotation=""):
    code = f"def f(x):\n    {body}"
    clues = Clues("f", text, code, ast.parse(code).body[0], is_library=True)
    variations = Variations(Parameter("x", default), [value], annotation, typed, clues, is_alone=True)
    return [each.value for each in variations.of(value) if variations.keeps_to_the_text(each.value)]


@pytest.mark.parametrize(
    ("value", "options", "wanted"),
    [
        (5, {"body": "return x > 170"}, [169, 170, 171]),
        (5, {"body": "return x is None"}, [None]),
        (5, {"typed": [2, None]}, [None]),
        (True, {"default": True}, [False]),
        ("-", {"default": "-"}, ["_"]),
        ("up", {"default": "up", "text": "x: 'up' or 'down'"}, ["down"]),
        ("ab", {"body": "return x.replace('&', 'and')"}, ["a&b"]),
        ("ab", {"body": "return x.strip().lower()"}, ["  ab  ", "aQzb"]),
        ("ab", {"body": "return re.sub('%%', '', x)"}, ["a%%b"]),
        ("navy", {"body": "return COLORS[x.lower()]"}, ["NAVY"]),
        ("#fa0", {"body": "return re.match('#[0-9a-fA-F]+', x)", "text": "Reads a hex colour."}, ["#FA0"]),
        ([1, 2], {}, [[], [2, 1], [1, 2, 1]]),
    ],
)
def test_values_come_from_the_signature_and_the_code(value, options, wanted):
    found = varied(value, **options)
    assert [each for each in wanted if each not in found] == []


@pytest.mark.parametrize(
    ("value", "text", "is_within"),
    [
        (5, "A day, from 1 to 7.", lambda x: 1 <= x <= 7),
        (5, "Takes a positive integer.", lambda x: x > 0),
        ([1, 3], "Searches a sorted, non-empty list.", lambda x: x and x == sorted(x)),
        ("ab", "Takes a lowercase word.", lambda x: x == x.lower()),
        ("101", "Reads a binary string.", lambda x: set(x) <= set("01")),
    ],
)
def test_no_value_goes_past_what_the_text_states(value, text, is_within):
    found = varied(value, "return x == 99 or '&'.lower()", text)
    assert found and all(map(is_within, found))


def test_a_quoted_setting_keeps_to_its_annotated_type():
    values = varied(None, text="x: such as 'http'.", default=None, annotation="Optional[List[str]]")
    assert ["http"] in values and "http" not in values


def test_a_type_that_the_code_asks_about_is_tried():
    assert b"ab" in varied("ab", "return isinstance(x, bytes)")
