import gzip

import pytest

from authoring import limits
from authoring.errors import AuthoringError, Problem
from authoring.files import locked, read_jsonl, replacing

ROWS = '{"a": "é\u2028"}\n\n{"b": 2}\n'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("rows.jsonl", ROWS.encode()),
        ("rows.jsonl", ROWS.replace("\n", "\r\n").rstrip().encode("utf-8-sig")),
        ("rows.jsonl", ROWS.encode("utf-16")),
        ("rows.jsonl", ROWS.replace('{"b', '\ufeff{"b').encode()),
        ("rows.JSONL.GZ", gzip.compress(ROWS.encode(), mtime=0)),
    ],
)
def test_rows_read_the_same_however_they_were_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert list(read_jsonl(tmp_path / name)) == [(1, {"a": "é\u2028"}), (3, {"b": 2})]


def test_a_bad_row_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SAMPLE_ROW_BYTES", 20)
    (path := tmp_path / "rows.jsonl").write_bytes(b'{"a": "\xe9"}\n{"a":\n[1]\n' + b"x" * 50 + b'\n{"b": 2}\n')
    *bad, good = read_jsonl(path)
    assert good == (5, {"b": 2})
    for (number, problem), words in zip(bad, ["not UTF-8", "not valid JSON", "JSON object", "longer"], strict=True):
        assert isinstance(problem, Problem) and problem.line == number and words in problem.message


def test_a_cut_archive_is_refused(tmp_path):
    (path := tmp_path / "rows.jsonl.gz").write_bytes(gzip.compress(ROWS.encode(), mtime=0)[:-10])
    with pytest.raises(AuthoringError, match="cannot be read"):
        list(read_jsonl(path))


def test_a_second_holder_of_a_lock_is_told(tmp_path):
    def refuse():
        raise TimeoutError

    with locked(tmp_path, refuse), pytest.raises(TimeoutError), locked(tmp_path, refuse):
        pass


def test_a_failed_replacement_leaves_the_old_file_alone(tmp_path):
    (path := tmp_path / "file").write_text("old")
    with pytest.raises(KeyError), replacing(path) as file:
        file.write(b"new")
        raise KeyError
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
