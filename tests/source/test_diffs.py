from authoring.source.diffs import Hunk, extent, hunks, line_changes
from authoring.source.text import spliced


def test_the_extent_runs_from_the_first_difference_to_the_last():
    assert extent("abcde", "aXcYYe") == Hunk(1, 4, 1, 5)
    assert extent("aa", "aaa") == Hunk(2, 2, 2, 3)


def test_neighbouring_changes_may_be_told_apart():
    assert hunks("abcd", "aXYd") == [Hunk(1, 3, 1, 3)]
    assert hunks("abcd", "aXYd", one_by_one=True) == [Hunk(1, 2, 1, 2), Hunk(2, 3, 2, 3)]


def test_line_changes_turn_one_text_into_the_other():
    before, after = "a\nb\nc\nd\n", "a\nc\nx\nd\ne"
    assert len(line_changes(before, after)) == 3
    assert spliced(before, line_changes(before, after)) == after


def test_changes_far_apart_in_a_long_and_repetitive_text_are_found_exactly():
    old = [line for n in range(2000) for line in (f"def f{n}():", "    pass", "")]
    new = [old[0], "    return 1", *old[2:5000], "# new", *old[5000:]]
    assert hunks(old, new) == [(1, 2, 1, 2), (5000, 5000, 5000, 5001)]
