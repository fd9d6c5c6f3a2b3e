"""The full texts of the common licences: which of them a file holds, and which a publication must add."""

import re
from functools import cache
from typing import NamedTuple

from identify.vendor.licenses import LICENSES

from authoring.licensing.expressions import expression, license_ids

LICENSE_FILE = "LICENSE"
RULE = f"\n\n{'=' * 40} * {'=' * 40}\n\n"
"""What stands between two texts in such a file."""
COPYRIGHT = re.compile(r"(?mi)^[#\s]*(Copyright:? (?:\(c\) *|\u00a9 *|(?=\d{4}))(?!.*Free Software Foundation)\w.*\S)")

_RUN = 4
# People put their own name in a licence, and leave out its appendix.
_SHARE_OF_A_COPY = 0.75
_BLANK_NOTICE = re.compile(r"(?m)^Copyright .*\[fullname\].*\n+(All rights reserved\.\n+)?")

_Run = tuple[str, ...]


class Reading(NamedTuple):
    ids: list[str]
    rest: list[str]
    """The words that belong to none of those licences, nor to a copyright notice."""


def licenses_in(text: str) -> Reading:
    words = _words(text)
    runs = _runs(words)
    left, ids = set(runs), []
    while copied := [(name, known) for name, known in _known_runs().items() if _is_copied(known, left)]:
        # One licence is often another with a clause added.
        name, known = max(copied, key=lambda each: len(each[1] & left) - len(each[1] - left))
        ids.append(name)
        left -= known
    explained = {at + offset for at, run in enumerate(runs) if run not in left for offset in range(_RUN)}
    return Reading(ids, [word for at, word in enumerate(words) if at not in explained])


def standard_texts(license: str, given: str = "") -> dict[str, str]:
    """By id, the texts that a licence needs beside those in `given`. One that we don't have is empty."""
    ids = [each.replace("-or-later", "-only") for each in license_ids(license) or [license]]
    if "LGPL-3.0-only" in ids:  # it is a list of changes to the GPL
        ids.append("GPL-3.0-only")
    present = licenses_in(given).ids if given else []
    return {each: _BLANK_NOTICE.sub("", _texts().get(each, "")) for each in ids if each not in present}


def _is_copied(known: frozenset[_Run], runs: set[_Run]) -> bool:
    return len(known & runs) >= _SHARE_OF_A_COPY * len(known)


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", COPYRIGHT.sub("", text).lower())


def _runs(words: list[str]) -> list[_Run]:
    return list(zip(*(words[offset:] for offset in range(_RUN))))


@cache
def _texts() -> dict[str, str]:
    return {expression(name): text for name, text in LICENSES}


@cache
def _known_runs() -> dict[str, frozenset[_Run]]:
    return {name: frozenset(_runs(_words(_BLANK_NOTICE.sub("", text)))) for name, text in _texts().items()}
