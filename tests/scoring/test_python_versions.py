import sys

import pytest

from authoring.source.text import syntax_error
from authoring.source.versions import why_invalid


@pytest.mark.parametrize(
    ("code", "needed"),
    [
        ("type Pair = tuple[int, int]\n", (3, 12)),
        ('name = f"{row["name"]}"\n', (3, 12)),
        ('text = f"{"\\n".join(rows)}"\n', (3, 12)),
        ("def first[T = int](items): pass\n", (3, 13)),
        ("try: pass\nexcept KeyError, IndexError: pass\n", (3, 14)),
    ],
)
def test_newer_syntax_names_the_python_that_it_needs(code, needed):
    if sys.version_info >= needed:
        pytest.skip("this Python has that syntax")
    assert f"needs Python 3.{needed[1]} or newer" in why_invalid(code, syntax_error(code))


@pytest.mark.parametrize("code", ["print 'a'\n", "f(a=1, 2)\n", 'f"{a b}"\n', "return\n"])
def test_a_mistake_is_not_put_down_to_the_version(code):
    assert why_invalid(code, syntax_error(code)).startswith("is not valid Python: ")
