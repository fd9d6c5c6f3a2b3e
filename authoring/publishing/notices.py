"""The copyright notices and licence texts that go with published cases."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from authoring import limits
from authoring.errors import Problem
from authoring.files import read_text, shown
from authoring.licensing.expressions import UNKNOWN
from authoring.licensing.texts import LICENSE_FILE, RULE, standard_texts
from authoring.publishing.catalogue import Entry, by_mechanism
from authoring.publishing.templating import as_text


def case_notice(entry: Entry) -> str:
    return edition_notice([entry])


def edition_notice(entries: Sequence[Entry]) -> str:
    """Whose code each part is, with its terms. Each text is given once."""
    sections: dict[tuple[str, str], list[str]] = {}
    for first, *_ in by_mechanism(entries).values():
        given = _given(first)
        texts = [*given.split(RULE), *_standard(first.license, given).values()]
        sections.setdefault((first.credit or first.creator, first.license), []).extend(filter(None, texts))
    parts, seen = [], set[str]()
    for (who, license), texts in sorted(sections.items()):
        new = [text for text in dict.fromkeys(text.strip("\n") for text in texts) if text not in seen]
        seen.update(new)
        parts += [f"Code by: {who}\nLicence: {license}" + (", whose text is above" if texts and not new else ""), *new]
    return as_text(RULE.join(parts).replace("\f", "")) + "\n"


def missing_texts(entries: Sequence[Entry]) -> Iterator[Problem]:
    """For each licence whose text neither we nor the mechanism has."""
    lacking = {
        name: first
        for first, *_ in by_mechanism(entries).values()
        for name, text in _standard(first.license, "").items()
        if not text and name != UNKNOWN and not _given(first)
    }
    for name, entry in lacking.items():
        message = f"is missing, so this build has no text of the licence {name}"
        yield Problem(message, shown(entry.home / LICENSE_FILE), kind="notice")


def _given(entry: Entry) -> str:
    path = entry.home / LICENSE_FILE
    return read_text(path, limits.SOURCE_BYTES) if path.is_file() else ""


_standard = lru_cache(maxsize=64)(standard_texts)
