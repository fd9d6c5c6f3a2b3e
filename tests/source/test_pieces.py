"""Work that is done statement by statement gives what it would on the whole text."""

import ast

import black
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from authoring.source.formatting import formatted
from authoring.source.pieces import compile_error, pieces

METHODS = "".join(f"    def m{n}(self): {body}\n" for n, body in enumerate(["...", "...", "return 1"] * 11))
PARTS = [
    *("import os\n", "x=1; y=2\n", "\n\n\n", "# note\n", "'text'\n", "def stub(): ...\n", "class Stub: ...\n"),
    "def f(a,):\n  def g(): pass\n",
    "def h():\n    return 1\n    # trailing\n",
    "@a\n@b\nclass A:\n    'doc'\n    x=1\n",
    "if a:\n    def f(): pass\nelse:\n    import b\n",
    "try:\n    a\nexcept E:\n    b\nfinally:\n    c\n",
    "s = '''\ndef inside():\n    pass\n'''\n",
    "t = [\n1,\n2,\n]\n",
    "u = 1 + \\\n2\n",
    "# fmt: off\n",
    "match a:\n    case 1: pass\n",
    f"class Long:\n    'doc'\n{METHODS}    x = 1\n    # note\n    @a\n    def p(self): pass\n\n\n    def q(s): 1\n",
]


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=5).map("".join))
def test_pieces_parse_and_format_as_the_whole_does(text):
    found = pieces(text)
    assert "".join(piece.text for piece in found) == text
    assert [ast.dump(node) for piece in found for node in piece.tree.body] == [*map(ast.dump, ast.parse(text).body)]
    assert formatted(text) == black.format_str(text, mode=black.Mode(line_length=100, magic_trailing_comma=False))


@pytest.mark.parametrize("mistake", ["x = (1\n", "return 1\n", "else: pass\n"])
def test_a_mistake_has_its_line_in_the_whole(mistake):
    assert compile_error(f"a = 1\nb = 2\n{mistake}c = 3\n").lineno == 3
