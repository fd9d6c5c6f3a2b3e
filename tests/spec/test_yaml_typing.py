"""YAML is taken as it was meant, or refused with the line and the quoting that it needs."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spec_files import MODEL, SPEC, changed, line_with, load, problems

from authoring.spec.schema import MechanismSpec, validated
from authoring.spec.yaml_values import Document

LABEL, ARGS, EDIT = "label: returned on the last free day", "args: [14, 25]", "with: days - 13"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("0.50", 0.5),
        ("-3", -3),
        ("1_000", 1000),
        ("1_000.5", 1000.5),
        ("1e3", 1000.0),
        ("0xff", 255),
        ("True", True),
        ("null", None),
        ("2024-01-02", "2024-01-02"),
        ("12:30", "12:30"),
        ("1.2.3", "1.2.3"),
        (".#.", ".#."),
        ("'#.#'", "#.#"),
        ("'~'", "~"),
        ("'007'", "007"),
        ("!!str 5", "5"),
        ("{b: 1, 1: 2, null: 3}", {"b": 1, "1": 2, "null": 3}),
        (r'{"\ud83d\ude00": "\ud83d\ude00"}', {"😀": "😀"}),
    ],
)
def test_an_argument_is_the_json_value_that_was_typed(project, typed, meant):
    mechanism = load(project, changed(SPEC, ARGS, f"args: [{typed}, 25]"))
    assert repr(mechanism.examples[0].args) == repr([meant, 25])
    assert mechanism.warnings == ()


@pytest.mark.parametrize("text", ["None", "~", "null", "no", "2024-01-02", "0.50", "007", "C# at 12:30"])
def test_prose_is_text_whatever_it_looks_like(project, text):
    assert load(project, changed(SPEC, LABEL, f"label: {text}")).examples[0].label == text


@pytest.mark.parametrize("code", ["0.50", "1_0", "None", "True", "~days", "[1,  2]", "{1: 2}", "1, 2", "-1", "0x0E"])
def test_an_edit_is_code_whatever_it_looks_like(project, code):
    mechanism = load(project, changed(SPEC, EDIT, f"with: {code}  # a comment"))
    assert f"max(0, {code})" in mechanism.faults[1].broken


@pytest.mark.parametrize("nothing", ["", "''", "  # gone"])
def test_an_empty_with_deletes(project, nothing):
    spec = changed(SPEC, "replace: days - 14", "replace: ' - 14'", EDIT, f"with: {nothing}")
    assert "max(0, days)" in load(project, spec).faults[1].broken


@pytest.mark.parametrize("word", ["yes", "No", "off"])
def test_yes_and_no_are_text_with_a_warning(project, word):
    mechanism = load(project, changed(SPEC, ARGS, f"args: [{word}, 25]"))
    [warning] = mechanism.warnings
    assert mechanism.examples[0].args == [word, 25]
    assert (warning.line, f"write '{word}' in quotes" in warning.message) == (line_with(SPEC, ARGS), True)


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        (ARGS, "args: [#.#, 25]", "write it in quotes: '#.#'"),
        (ARGS, "args: [[..., ###], 25]", "write it in quotes: '###'"),
        (ARGS, "args:\n    - 1\n    - #.#", "write '#.#' in quotes"),
        (ARGS, "args: [~, 25]", "write null, or '~' in quotes"),
        (ARGS, "args: [None, 25]", "write null, or 'None' in quotes"),
        (ARGS, "args: [007, 25]", "drop the leading zeros"),
        (ARGS, "args: [\u221214, 25]", "typographic dash"),
        (ARGS, "args: [.inf, 25]", "not a JSON number"),
        (ARGS, "args: [(1, 2), 25]", "starts a Python tuple"),
        (ARGS, "args: (14, 25)", "must be a list"),
        (ARGS, "args: [{a: 1, a: 2}, 25]", "`a` is repeated"),
        (ARGS, "args:[14, 25]", "put a space after `args:`"),
        ("title: Library", "title:Library", "put a space after `title:`"),
        (ARGS, "args: [14, 25", "close each bracket"),
        (ARGS, r'args: ["\ud83d", 25]', "half of a surrogate pair"),
        (ARGS, "args: [" + "9" * 5000 + ", 25]", "longer than the limit"),
        ("expected: 0 ", "expected: #.#\n#", "write '#.#' in quotes"),
        (LABEL, "label: control #1", "write 'control #1' in quotes"),
        (LABEL, "label: #1 of 2", "write '#1 of 2' in quotes"),
        (LABEL, "label: edge: it's free", "write it as label: 'edge: it''s free'"),
        (LABEL, 'label: "free" day', """write it as label: '"free" day'"""),
        (LABEL, "label: 'tis free", "write it as label: '''tis free'"),
        (LABEL, "label: [edge]", "must be text; put it in quotes"),
        (LABEL, "label: *important*", "as an alias; put the value in quotes"),
        (LABEL, "label: !important day", "as a tag; put the value in quotes"),
        (LABEL, "label: &c on the last day", "as an anchor; put the value in quotes"),
        (EDIT, "with: if days:", "write it as with: 'if days:'"),
        (EDIT, "with: [days][0]", "write it as with: '[days][0]'"),
        (EDIT, "with: >= 14", "write it as with: '>= 14'"),
        (EDIT, "with: #", "write '#' in quotes"),
        (EDIT, "with: >", "write '>' in quotes"),
        ("    " + ARGS, "\t" + ARGS, "indent with spaces"),
        ("title: Library", "title:\xa0Library", "no-break space"),
        ("title: Library", "```yaml", "Markdown code fence"),
        ("category: Lending and loans", "category: Loans\ntitle: Again", "`title` is repeated from line 1"),
        ("category: Lending and loans", "---\ncategory: Loans", "a second YAML document"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_what_yaml_would_change_is_refused_with_its_line_and_the_cure(project, old, new, advice):
    [problem] = problems(project, changed(SPEC, old, new))
    line = line_with(SPEC, old) + new.removesuffix("\n#").count("\n")
    assert problem.startswith(f"mechanism.yaml:{line}: ")
    assert advice in problem


def test_a_comma_inside_braces_does_not_silently_cut_an_edit(project):
    spec = SPEC[: SPEC.rindex("    attempt:")] + "    attempt: {replace: days - 14, with: days, 1}\n"
    [problem] = problems(project, spec)
    assert "a comma ends the text before `1`" in problem


def test_a_doubtful_comment_after_prose_is_a_warning(project):
    mechanism = load(project, changed(SPEC, LABEL, "label: the # of days"))
    assert ["write 'the # of days' in quotes" in warning.message for warning in mechanism.warnings] == [True]


def test_anchors_and_merges_share_text_between_faults(project):
    spec = changed(SPEC, "  free-period:", "  free-period: &period") + "  again:\n    <<: *period\n    title: Again\n"
    _, first, second = load(project, spec).faults
    assert (second.title, second.repair, second.broken) == ("Again", first.repair, first.broken)


SAVED = {
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "tabs that do not indent": lambda text: (
        text.replace("title: ", "title:\t").replace("   # ", "\t# ").replace("14\n", "14\t\n\t\n").encode()
    ),
    "no last newline": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace(":\n", ":  \n").replace("14\n", "14 \n").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_files_as_editors_save_them_load_like_clean_ones(project, way):
    clean, saved = load(project), load(project, SAVED[way](SPEC), SAVED[way](MODEL))
    assert (saved.contract, saved.examples, saved.fingerprint) == (clean.contract, clean.examples, clean.fingerprint)
    assert [(each.repair, each.fingerprint) for each in saved.faults] == [
        (each.repair, each.fingerprint) for each in clean.faults
    ]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_other_encodings_are_refused_by_name(project, encoding):
    found = problems(project, f"# é\n{SPEC}".encode(encoding), f"# é\n{MODEL}".encode(encoding))
    assert found == [f"{file}:1: is not UTF-8 text; save it as UTF-8" for file in ("mechanism.yaml", "model.py")]


def aliases(leaf, levels):
    rows = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, levels)]
    return "\n".join([f"a0: &a0 [{leaf}]", *rows])


@pytest.mark.parametrize(
    ("spec", "limit"),
    [
        pytest.param("#" * 600_000, "limit of 512 KB", id="size"),
        pytest.param("a: " + "[" * 200_000, "limit of 50 levels", id="brackets"),
        pytest.param("- " * 200_000, "limit of 50 levels", id="dashes"),
        pytest.param(
            "\n".join(["a0: &a0 []", *(f"a{n + 1}: &a{n + 1} [*a{n}]" for n in range(60))]), "50 levels", id="chain"
        ),
        pytest.param(aliases("x", 30), "limit of 20,000 values", id="aliased values"),
        pytest.param(aliases("x" * 20_000, 5), "characters, aliases expanded", id="aliased text"),
        pytest.param("a: &a [*a]", "as an alias", id="a cycle"),
    ],
)
def test_a_spec_past_a_limit_is_refused(project, spec, limit):
    [problem] = problems(project, spec)
    assert limit in problem


@pytest.mark.parametrize(
    ("model", "limit"),
    [
        pytest.param("#" * 1_100_000, "limit of 1,024 KB", id="size"),
        pytest.param(MODEL + "x = " + "(" * 5000, "nested", id="brackets"),
        pytest.param(changed(MODEL, "days - 14) * rate)", "days - 14) * rate)" + " + 1" * 2000), "nested", id="terms"),
    ],
)
def test_a_model_past_a_limit_is_refused(project, model, limit):
    [problem] = problems(project, model=model)
    assert problem.startswith("model.py") and limit in problem


texts = st.text(max_size=12) | st.sampled_from(["#.#", "~", "None", "a #1", "a: b", "0.50", "2024-01-02", "<<", "true"])
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=6)


def as_block_lines(value, indent=""):
    if isinstance(value, dict) and value:
        return "".join(
            f"\n{indent}{json.dumps(key)}:{as_block_lines(item, indent + '  ')}" for key, item in value.items()
        )
    if isinstance(value, list) and value:
        return "".join(f"\n{indent}-{as_block_lines(item, indent + '  ')}" for item in value)
    return " " + json.dumps(value)


@settings(max_examples=50, derandomize=True, database=None, deadline=None)
@given(st.sampled_from([json.dumps, as_block_lines]), texts.filter(str.strip), st.lists(values, max_size=3), values)
def test_a_spec_comes_back_from_yaml_with_its_types_and_key_order(dump, text, args, expected):
    prose = dict.fromkeys(("title", "abstract", "root_cause", "failed_approach", "repair"), "x")
    example, edit = {"label": "x", "args": args, "expected": expected}, {"replace": text, "with": text}
    spec = dict.fromkeys(("title", "category", "contract", "relevance"), "x")
    spec |= {"examples": [example], "faults": {"f": {**prose, "broken": edit}}}
    read = validated(Document(dump(spec), "mechanism.yaml"), MechanismSpec)
    assert json.dumps(read.model_dump(by_alias=True, exclude_unset=True)) == json.dumps(spec)
