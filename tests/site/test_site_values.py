"""How a page lays out and marks values and prose. In these tests a mark is «so», and a new line is ¶."""

import ast
import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from authoring.publishing.site.checks import CheckViews
from authoring.publishing.site.highlighting import highlighted
from authoring.publishing.site.marking import marked
from authoring.publishing.site.prose import as_html, without_marks
from authoring.publishing.site.value_tree import part_of
from authoring.spec.mechanism import Check
from authoring.values.convention import Convention


def text_of(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def sketch(markup):
    text = re.sub('<span class="event">(.*?)</span> ?', r"!\1!", str(markup))
    return text_of(re.sub("<mark[^>]*>", "«", text).replace("</mark>", "»").replace("<li>", "¶"))


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ("[«»2, 3, 4]", "[«1», 2, 3, 4]"),
        ("[«1», 0, «0»]", "[«0», 0, «1»]"),
        ("[«True», 1.0]", "[«1», 1]"),
        ("'ab « »cde«» f'", "'ab «»cde« » f'"),
        (f"[{'0, 1, ' * 150}«»{'1, 0, ' * 150}1]", f"[{'0, 1, ' * 150}«0», {'1, 0, ' * 150}1]"),
        ("'a«\\t»b'", "'a«\\n»b'"),
        ("«'fresh'»", "«'stale'»"),
        ("[¶'#«.»#', ¶'...']", "[¶'#«#»#', ¶'...']"),
        ("[¶[1, 2], ¶«»¶[5, «6»]]", "[¶[1, 2], ¶«[3, 4]», ¶[5, «7»]]"),
        ("{'a': «1», «'b': 2»}", "{'a': «3»«»}"),
        ("{«1», 2«»}", "{«»2, «3»}"),
        ("«(1,)»", "«[1]»"),
        ("deque([«»2, 3])", "deque([«1», 2, 3])"),
        ("Decimal('1.5«0»')", "Decimal('1.5«1»')"),
        ("OrderedDict({«'a': 1», «'b': 1»})", "OrderedDict({«'b': 1», «'a': 1»})"),
        ("Node(¶value=1, ¶left=Node(value=«2»))", "Node(¶value=1, ¶left=Node(value=«3»))"),
        ("[«»0.30000000000000004, 0.5]", "[«0.1», 0.3, 0.5]"),
    ],
    ids=lambda text: text[:20],
)
def test_only_what_differs_is_marked(actual, expected):
    parts = [part_of(re.sub("[«»¶]", "", text)) for text in (actual, expected)]
    assert list(map(sketch, marked(*parts, Convention(tolerance=1e-9).equal))) == [actual, expected]


VALUES = st.recursive(
    st.none() | st.integers(-2, 2) | st.text(" a<&'\"\\\né", max_size=5) | st.binary(max_size=2),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.lists(inner, max_size=2).map(tuple)
        | st.dictionaries(st.text("a <", max_size=2), inner, max_size=3)
    ),
    max_leaves=8,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(VALUES, VALUES)
def test_a_marked_value_still_reads_as_itself_and_every_difference_shows(one, other):
    shown = marked(part_of(repr(one)), part_of(repr(other)), Convention().equal)
    assert [ast.literal_eval(text_of(each)) for each in shown] == [one, other]
    assert ("<mark" in "".join(shown)) == (one != other)


@pytest.mark.parametrize("depth", [190, 400])
def test_a_value_too_deep_to_take_apart_is_still_shown(depth):
    texts = ["Node(next=" * depth + last + ")" * depth for last in "12"]
    assert list(map(text_of, marked(*map(part_of, texts), Convention().equal))) == texts


def test_a_wrapped_contract_flows_and_keeps_its_lists_and_examples():
    full = "word " * 14 + "end"
    kept = f"\nShort.\n- {full}\n- two"
    text = f"{full}\n  goes on.{kept}\n\n>>> f({full})\n1"
    assert as_html(text) == f"<p>{full} goes on.{kept}</p><pre>&gt;&gt;&gt; f({full})\n1</pre>"
    arguments = f"Args:\n    a (int): {full}\n        goes {full}\n    b: Two.\n\n{full * 3}"
    assert as_html(arguments) == f"<p>Args:\n    a (int): {full} goes {full}\n    b: Two.\n\n{full * 3}</p>"
    paragraphs = f"{full * 3}\n{full}"
    assert as_html(paragraphs) == f"<p>{paragraphs}</p>"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("``a < b`` or `c`", "<p><code>a &lt; b</code> or <code>c</code></p>"),
        (":py:func:`~os.path.join`, :ref:`this <that>`", "<p><code>join</code>, <code>this</code></p>"),
        ("See `PEP 8 <https://example.org/8>`_.", "<p>See PEP 8 (https://example.org/8).</p>"),
        ("*size* and **all**", "<p><em>size</em> and <em>all</em></p>"),
        ("a*b*c, 2 * x * y, f(*args, **named) and one `", "<p>a*b*c, 2 * x * y, f(*args, **named) and one `</p>"),
        (":param int n: Rows.\n:returns: Text.", "<p><code>n</code>: Rows.\nReturns: Text.</p>"),
        ("@param n: Rows.\n@return: Text.", "<p><code>n</code>: Rows.\nReturn: Text.</p>"),
        (".. versionadded:: 1.2", "<p>Added in: 1.2</p>"),
        ("Like so::\n\n    a  `b`\n\n      c\nDone.", "<p>Like so:</p><pre>a  `b`\n\n  c</pre><p>Done.</p>"),
        ("```python\nx = '*a*'\n```", "<pre>x = '*a*'</pre>"),
    ],
)
def test_a_docstring_s_marks_are_read_and_other_signs_are_left(text, shown):
    assert as_html(text) == shown


def test_plain_text_has_no_marks():
    assert without_marks("Split *src* with :func:`split`, at ``'  '``.") == "Split src with split, at '  '."


def test_a_listing_is_its_code_whatever_its_strings_hold():
    code = "a = '''x\n# no comment\n'''  # it's <b>\nb = 'c\\\nd' + \\\n  '\x0c'\n"
    assert text_of(highlighted(code)) == code.replace("\x0c", "\\x0c")
    assert "<b class=s># no comment</b>" in highlighted(code)


def steps(convention, args, actual, expected, names=()):
    lines = CheckViews(convention, names).steps(Check("label", args, expected), actual, passed=False)
    return [("; ".join(map(sketch, step.inputs)), sketch(step.actual), sketch(step.expected)) for step in lines]


def test_a_hang_or_a_raise_is_not_shown_as_a_string():
    assert steps(Convention(), [1], "did not return", "returned the text raised Flag", ["n"]) == [
        ("n = 1", "«!did not return!»", "«'raised Flag'»")
    ]
    assert steps(Convention(observe=("messages",)), [], "raised KeyError: no 1", "raised KeyError: no 2") == [
        ("", "!raised KeyError!'no «1»'", "!raised KeyError!'no «2»'")
    ]


def test_a_changed_argument_has_a_line_of_its_own():
    convention = Convention("python", ("arguments",), keywords=("key",), positional=1)
    args = [[2, 1], {"$tuple": [0]}]
    changed = {"$changed": {"result": 1, "arguments": [[2], args[1]]}}
    assert steps(convention, args, changed, 1, ["items", "unused"]) == [
        ("items = [2, 1]; key = (0,)", "1", "1"),
        ("items afterwards", "[2«»]", "[2, «1»]"),
    ]


def test_a_class_s_check_is_its_calls_each_with_its_result():
    convention, args = Convention(class_name="Tally"), [[3], [["add", "a"], ["top"]]]
    assert steps(convention, args, [None, "raised IndexError"], [None, "a"]) == [
        ("tally = Tally(3)", "", ""),
        ("tally.add('a')", "None", "None"),
        ("tally.top()", "«!raised IndexError!»", "«'a'»"),
    ]
    assert steps(convention, [None, [["=empty"], [".size"]]], [None, 1], [None, 0]) == [
        ("tally = Tally.empty()", "None", "None"),
        ("tally.size", "«1»", "«0»"),
    ]
    assert steps(convention, args, "did not return", [None, "a"])[2:] == [
        ("tally.top()", "", "'a'"),
        ("the calls as a whole", "!did not return!", ""),
    ]
