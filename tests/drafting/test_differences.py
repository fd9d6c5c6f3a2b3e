from collections import Counter

import pytest

from authoring.generation.drafting.differences import changed_words
from authoring.generation.drafting.leaks import holds_repair, quotes_any, repaired_code
from authoring.generation.drafting.members import differing, is_valid, members
from authoring.generation.drafting.overlay import laid_over

CLASS = '''LIMIT = 3


class Box:
    """A box."""

    def one(self):
        return "1"

    @property
    def two(self):
        return self.name + "2"  # two

    def three(self):
        return 3
'''


def test_only_the_method_that_differs_is_compared():
    head = 'class Box:\n    """A box."""\n\n    def three(self):\n'
    assert differing(CLASS, CLASS.replace("return 3", "return 4")) == [f"{head}        return {n}\n" for n in (3, 4)]


def test_a_changed_method_takes_the_quotes_and_keeps_the_comments_of_its_class():
    patch = CLASS.replace('self.name + "2"  # two', "self.name + '-'").replace("return 3", "return 4")
    assert laid_over(CLASS, patch) == CLASS.replace('"2"', '"-"').replace("return 3", "return 4")


def test_changed_words_ignore_quotes_and_moves():
    assert changed_words('a = "x"\nf(a < 1)\n', "f(a <= 1)\na = 'x'\n") == (Counter(["<"]), Counter(["<="]))


@pytest.mark.parametrize(
    ("attempt", "holds"),
    [
        ("a = abs(a)\nb = 3\n", True),
        ("b = 2\na = abs(a)\n", True),
        ("a = max(0, a)\nb = 2\n", False),
        ("b = 3\n", False),
    ],
)
def test_an_attempt_may_not_hold_the_repair_even_in_another_place(attempt, holds):
    assert holds_repair("a = abs(a)\nb = 2\n", "b = 2\n", attempt) == holds


def test_prose_may_name_a_variable_but_not_quote_lost_code():
    secrets = repaired_code("fee = days - 14\n", "fee = days\n")
    assert quotes_any("It should be days-14.", secrets)
    assert not quotes_any("`days` lacks something that should be subtracted from it.", secrets)


def test_code_is_not_cut_inside_a_string_or_after_a_decorator():
    code = CLASS.replace('return "1"', 'return """\n    def not_a_method(self):\nnor = "a statement"\n"""')
    [limit], [head, *methods] = members(code)
    assert [each.split()[0] for each in methods] == ["def", "@property", "def"]
    assert "".join([limit, head, *methods]) == code
    assert is_valid(code) and not is_valid(code.replace("return 3", ""))
