"""The output of a batch. New verdicts are appended, and an old one goes only once its successor is on disk."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from authoring import limits
from authoring.cases.case import Case
from authoring.errors import AuthoringError, bad_input
from authoring.files import locked, replacing, shown
from authoring.scoring.judging import Score
from authoring.scoring.tally import Marks

Row = dict[str, Any]
_ADDED_KEYS = (*Marks._fields, "verdict_reason", "scored_with", "searched", "not_searched", "case_fingerprint")
# A sample's text may grow sixfold when it is escaped.
_ROW_BYTES = 8 * limits.SAMPLE_ROW_BYTES
_USUAL_CPU_SECONDS = (*range(1, 61), 90, 100, 120, 180, 300, 600)


class Entry(NamedTuple):
    """A row in the file. `marks` is None if an earlier release wrote it."""

    start: int
    end: int
    scored_with: str
    marks: Marks | None
    slot: bytes = b""
    """The same for two samples that differ only in their solutions."""


def _key(row: Row, *without: str) -> bytes:
    own = {key: value for key, value in row.items() if key not in (*_ADDED_KEYS, *without)}
    return hashlib.sha256(json.dumps(own, sort_keys=True).encode()).digest()


def rates(row: Row, case: Case, earlier_digests: Sequence[str] = ()) -> bool:
    """Whether a verdict was given on this case's code and checks, with whatever effort.

    A released row has only `scored_with`, which hashes the digest of the record of its day and any `--cpu-seconds`.
    """
    if "case_fingerprint" in row:
        return bool(row["case_fingerprint"] == case.fingerprint)
    digests = (case.sha256, *earlier_digests)
    return row.get("sha256") in digests or row.get("scored_with") in _released_hashes(case, digests)


@lru_cache(maxsize=256)
def _released_hashes(case: Case, digests: tuple[str, ...]) -> set[str]:
    args, hashes = [row["args"] for kind in ("visible", "hidden") for row in case.harness[kind]], set()
    for digest in digests:
        start = hashlib.sha256(json.dumps([digest, args])[:-1].encode())
        for seconds in {case.harness["cpu_seconds"], *_USUAL_CPU_SECONDS}:
            (whole := start.copy()).update(b", %d]" % seconds)
            hashes.add(whole.hexdigest()[:16])
    return hashes


@contextmanager
def open_verdicts(path: Path, samples: Iterable[Row], *, keep_others: bool = False) -> Iterator["VerdictFile"]:
    def refuse() -> None:
        raise bad_input("is being written by another command", path)

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file, locked(path, refuse):
            yield VerdictFile(path, file, samples, keep_others)
    except OSError as error:
        raise OSError(error.errno, error.strerror, error.filename or shown(path)) from None


class VerdictFile:
    """Refuses a file that holds anything but verdicts on these samples, and leaves it as it was."""

    def __init__(self, path: Path, file: BinaryIO, samples: Iterable[Row], keep_others: bool) -> None:
        self.path, self._file, self._keep_others = path, file, keep_others
        self._others: list[Entry] = []
        self._earlier: dict[bytes, list[Entry]] = defaultdict(list)
        self._end = 0
        cut_off = self._read()
        self.superseded = self._compare(samples, cut_off) if self._earlier or cut_off else []
        """Verdicts on solutions that have since been edited."""
        file.truncate(self._end)

    @property
    def superseded_path(self) -> Path:
        return self.path.with_name(f"{self.path.name}.replaced")

    def _read(self) -> bytes:
        """Returns what an interrupted run left of its last row."""
        self._file.seek(0)
        for number, line in enumerate(iter(lambda: self._file.readline(_ROW_BYTES), b""), 1):
            try:
                row = json.loads(line) if line.strip() else None
            except (ValueError, RecursionError):
                if line.startswith(b"{") and not line.endswith(b"\n") and len(line) < _ROW_BYTES:
                    return line
                raise self._foreign(number) from None
            start, self._end = self._end, self._end + len(line)
            if isinstance(row, dict) and {"verdict", "scored_with"} <= row.keys():
                entry = Entry(start, self._end, row["scored_with"], Marks.among(row), _key(row, "solution"))
                self._earlier[_key(row)].append(entry)
            elif line.strip():
                raise self._foreign(number)
        return b""

    def _foreign(self, line: int) -> AuthoringError:
        return bad_input("holds something that `score` did not write; give --out another file", shown(self.path), line)

    def _compare(self, samples: Iterable[Row], cut_off: bytes) -> list[Entry]:
        unmatched, new_slots, is_ours = dict(self._earlier), set(), bool(self._earlier)
        for row in samples:
            if (key := _key(row)) not in self._earlier:
                new_slots.add(_key(row, "solution"))
            unmatched.pop(key, None)
            is_ours = is_ours or cut_off.startswith(json.dumps(row).encode()[:-1][: len(cut_off)])
        if not is_ours:
            raise self._foreign(1)
        strays = sorted(entry for entries in unmatched.values() for entry in entries)
        if self._keep_others:
            self._others = [entry for entry in strays if entry.slot not in new_slots]
            return [entry for entry in strays if entry.slot in new_slots]
        is_another_batch = len(unmatched) == len(self._earlier) > 1
        if is_another_batch or any(entry.slot not in new_slots for entry in strays):
            message = "holds verdicts on samples that are not among these; give --out another file, or delete this one"
            raise bad_input(message, shown(self.path))
        return strays

    def take(self, row: Row, scored_with: str | None) -> Entry | None:
        """An earlier verdict on a sample, made with these checks if there is one. Each is given out once."""
        if not self._earlier or not (entries := self._earlier.get(_key(row))):
            return None
        standing = (index for index, each in enumerate(entries) if each.scored_with == scored_with and each.marks)
        return entries.pop(next(standing, 0))

    def append(self, row: Row, score: Score, scored_with: str, case: Case) -> Entry:
        marks = Marks(score.verdict, score.faults_fixed, score.faults_total, score.edit_precision)
        added = {"verdict": score.verdict, "verdict_reason": score.reason, "scored_with": scored_with}
        searched = {"searched": score.searched, "not_searched": score.not_searched}
        row = row | added | marks._asdict() | searched | {"case_fingerprint": case.fingerprint}
        lacks_newline = self._end and os.pread(self._file.fileno(), 1, self._end - 1) != b"\n"
        line = json.dumps(row).encode() + b"\n"
        self._file.write(b"\n" + line if lacks_newline else line)
        self._file.flush()
        self._end += len(line) + bool(lacks_newline)
        return Entry(self._end - len(line), self._end, scored_with, marks)

    def keep_only(self, entries: list[Entry]) -> None:
        """Put these rows in this order. After a first run or a resumed one, they already are."""
        entries = [*self._others, *entries]
        bounds = [0, *(bound for entry in entries for bound in (entry.start, entry.end)), self._end]
        if bounds[::2] == bounds[1::2]:
            return
        if self.superseded:
            with self.superseded_path.open("ab") as file:
                file.writelines(map(self._line, self.superseded))
                file.flush()
                os.fsync(file.fileno())
        with replacing(self.path) as file:
            file.writelines(map(self._line, entries))

    def _line(self, entry: Entry) -> bytes:
        return os.pread(self._file.fileno(), entry.end - entry.start, entry.start).rstrip() + b"\n"
