"""Records, fixtures and the ledger as people save them, damage them and get them back."""

import json

import pytest
from fee_cases import CASE, FIXTURES, LEDGER, edit, edit_json, emit, errors, ids, line_at, mine, verify
from hypothesis import given, settings
from hypothesis import strategies as st

from authoring import limits
from authoring.cases.case import Case
from authoring.cases.records import digest, record_text, sealed
from authoring.errors import AuthoringError
from authoring.json_places import line_of
from authoring.mining.fixtures.format import CLASSES, FaultFixtures, Fixture, Fixtures
from authoring.mining.fixtures.reading import read_fixtures
from authoring.values import leaves, replaced

RECORD = f"{CASE}/case.json"
SAVED_AS = {
    "with a byte-order mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "on one line in ASCII": lambda text: json.dumps(json.loads(text)),
    "sorted and indented with tabs": lambda text: json.dumps(json.loads(text), indent="\t", sort_keys=True) + "\n\n",
}
SEEDED = settings(max_examples=40, derandomize=True, database=None, deadline=None)

texts = st.text(max_size=6) | st.sampled_from(["\r\n", "\u2028", "\ufeff", "\x85", '"', "\\"])
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=5)
arguments = st.lists(values, max_size=2)


@st.composite
def fixtures(draw):
    exposes = draw(st.sampled_from(CLASSES))
    differ = draw(st.booleans()) if exposes == "both" else exposes != "control"
    flags = draw(st.booleans()), draw(st.booleans())
    kills, traits = draw(st.integers(0, 2**300)), draw(st.integers(0, 2**300))
    return Fixture(draw(arguments), draw(values), exposes, differ, *flags, kills=kills, traits=traits)


rows = st.lists(fixtures(), max_size=2)
sections = st.builds(FaultFixtures, texts, rows, rows) | st.builds(FaultFixtures, texts, problem=st.just("no luck"))
hidden = st.lists(st.builds(dict, args=arguments, expected=values), max_size=2)
mutants = st.lists(st.builds(dict, operator=texts, before=texts, after=texts), max_size=1)
faults = st.dictionaries(texts, sections, max_size=2)


@SEEDED
@given(st.builds(Fixtures, texts, st.integers(), st.integers(1, 99), faults, hidden, mutants, mutants))
def test_fixtures_come_back_as_they_were_written(tmp_path_factory, written):
    path = tmp_path_factory.getbasetemp() / "round-trip.json"
    path.write_bytes(written.text().encode())
    # repr tells 1 from 1.0 and from True, and shows the order of keys.
    assert repr(read_fixtures(path)) == repr(written)


@SEEDED
@given(texts, values)
def test_a_record_comes_back_as_it_was_written_and_keeps_its_digest(fee_original, tmp_path_factory, prose, actual):
    record = Case.read(fee_original.root / RECORD).record | {"contract": prose}
    record["verification"]["broken"]["observations"][0]["actual"] = actual
    record, path = sealed(record), tmp_path_factory.getbasetemp() / "round-trip.json"
    path.write_bytes(record_text(record).encode())
    assert repr(Case.read(path).record) == repr(record)
    assert digest(json.loads(json.dumps(record, sort_keys=True))) == record["sha256"]


@SEEDED
@given(values, st.sampled_from([None, 0, 2]))
def test_every_value_is_found_on_its_line(value, indent):
    for place, _ in leaves(value):
        text = json.dumps(replaced(value, place, "the needle"), indent=indent)
        assert "the needle" in text.split("\n")[line_of(place, text) - 1]


@pytest.mark.parametrize("way", SAVED_AS)
def test_files_mean_the_same_however_they_are_saved(fee, way):
    for path in (RECORD, FIXTURES, LEDGER):
        fee.write(path, SAVED_AS[way](fee.read(path)))
    assert verify(fee, CASE).problems == []
    assert emit(fee, frozen=True).unchanged == ids(1, 10)


def test_non_ascii_text_and_paths_work_under_the_c_locale(fee):
    edit(fee, "mechanisms/fee/mechanism.yaml", "the last free day", "der letzte Tag, gebührenfrei")
    root = fee.root.rename(fee.root.with_name("Fälle"))
    fee.root, plain = root, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "10 changed" in fee.run("emit", "--frozen", env=plain).stdout
    edit(fee, RECORD, '{"check": "der letzte', '{"check": "der nächste')
    assert "observations[0]" in fee.run("verify", root / CASE, env=plain, code=1).stderr


@pytest.mark.parametrize(
    ("damage", "message", "line"),
    [
        (lambda text: text.encode("utf-16"), "save it as UTF-8", 1),
        (lambda text: text.encode("cp1252"), "save it as UTF-8", 3),
        (lambda text: "", "is not valid JSON", 1),
        (lambda text: text.replace('"id":', "id:"), "is not valid JSON", 2),
        (lambda text: text.replace('"category"', '"title"'), "the key 'title' is given twice", 4),
        (lambda text: text.replace('"Rules"', "7"), "`category` is missing or has the wrong type", 4),
        (lambda text: text.replace('"Rules"', "7" * 9999), "too many digits", 4),
        (lambda text: text.replace('"variant": 1', '"variant": true'), "`variant` is missing or has the wrong", 14),
        (lambda text: text.replace('"Rules"', '"\\ud800"'), "surrogate", None),
        (lambda text: text.replace('"Rules"', "[" * 500 + "]" * 500), "nested", None),
        (lambda text: "[" * 1_000_000, "nested", None),
        (lambda text: f"[{text}]", "is not a case record", 1),
        (lambda text: b" " * (limits.JSON_FILE_BYTES + 1), "larger than the limit", None),
    ],
)
def test_a_record_that_cannot_be_read_is_bad_input_with_its_line(fee, damage, message, line):
    fee.write(RECORD, damage(fee.read(RECORD)))
    [problem] = verify(fee, CASE).problems
    assert message in problem.message
    assert (problem.kind, problem.path, problem.line) == ("input", str(fee.root / RECORD), line)


def test_a_record_of_a_newer_format_says_so_whatever_else_changed(fee):
    fee.write(RECORD, json.dumps({"provenance": {"generator": "fm-author", "format": 4}}))
    assert "needs a newer fm-author" in verify(fee, CASE).problems[0].message


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"exposes": "both"', '"exposes": "neither"', "`exposes` must be one of"),
        ('"args": [14, 25]', '"args": "14, 25"', "`args` is missing or has the wrong type"),
        ('"kills": "', '"kills": "-', "hexadecimal"),
        ('"budget": 1', '"budget": null', "`budget` is missing or has the wrong type"),
        ('"format": 1', '"format": 3', "needs a newer fm-author"),
        (' "seed"', '<<<<<<< ours\n "seed"', "unresolved merge conflict"),
    ],
)
def test_damaged_fixtures_are_refused_with_their_line_and_not_overwritten(fee, old, new, message):
    edit(fee, FIXTURES, old, new)
    damaged = fee.read(FIXTURES)
    [problem] = errors(emit(fee))
    assert message in problem.message and new.split("\n")[0] in line_at(fee, problem)
    assert mine(fee) == [problem] and fee.read(FIXTURES) == damaged


def test_force_replaces_damaged_fixtures(fee):
    before = fee.read(FIXTURES)
    edit_json(fee, FIXTURES, lambda data: data.pop("hidden"))
    with pytest.raises(AuthoringError, match="mine-fixtures --force"):
        read_fixtures(fee.root / FIXTURES)
    mine(fee, force=True)
    assert fee.read(FIXTURES) == before
