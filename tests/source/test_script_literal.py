import ast
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from authoring.cases.tables import read_table, table_literal
from authoring.source.text import SourceError
from authoring.spec.mechanism import Check
from authoring.values.showing import literal

texts = st.text(max_size=60)
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=5)
checks = st.builds(Check, texts, st.lists(values, max_size=2), values)


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(st.lists(st.lists(checks, max_size=2), min_size=5, max_size=5))
def test_a_table_comes_back_from_its_literal_with_its_types_and_key_order(table):
    script = f"cases = {table_literal(table)}\n".encode().decode()
    assert json.dumps(read_table(script)) == json.dumps(table)


def test_characters_newer_than_some_pythons_are_escaped_and_old_ones_stay_readable():
    text = "é中\U0001fae8\u2028"
    assert literal(text) == r"'é中\U0001fae8\u2028'"
    assert ast.literal_eval(literal(text)) == text


@pytest.mark.parametrize("script", ["", "cases = (", "cases = [[]]", "cases = make()", "cases = [[(1, 2)]] * 5"])
def test_a_script_without_a_literal_table_is_refused(script):
    with pytest.raises(SourceError, match="no top-level literal `cases`"):
        read_table(script)
