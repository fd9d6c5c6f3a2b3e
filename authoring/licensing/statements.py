"""What one place says about a licence: a licence file, the comments of a module, or a field of metadata."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from authoring.licensing.expressions import UNKNOWN, all_of, expression
from authoring.licensing.texts import COPYRIGHT, licenses_in

_OTHER = "other"
_FAMILIES = {
    "AGPL": r"\bagpl|affero",
    "LGPL": r"\blgpl|(lesser|library) (gnu )?(general )?public",
    "GPL": r"\bgpl(?![- ]compatible)|(?<!lesser )(?<!library )(?<!affero )general public licen",
    "MIT": r"\b(mit|expat)\b",
    "BSD": r"bsd\b",
    "Apache": r"\bapache\b",
    "MPL": r"\bmpl\b|mozilla public",
    "ISC": r"\biscl?\b",
    "EPL": r"\bepl\b|eclipse public",
    "EUPL": r"\beupl\b|european union public",
    "PSF": r"\bpsfl?\b|python software foundation licen|\bpython-2",
    "CC": r"\bcc[- ]by|\bcc0|creative commons",
    _OTHER: r"proprietary|confidential|non-? ?commercial|commercial (use|purpose)|licenseref",
}
_LEGAL = re.compile(r"(?i)licen[cs]|copyright|permission|redistribut|warrant|endorse|gpl|proprietary|confidential")
_GRANT = re.compile(r"(?i)\bunder (the|an?|[\w.-]+ licen|[al]?gpl)|licen[cs]e(__)? ?[:=]|^\W*(the )?\w+ licen[cs]e\W*$")
_BORROWING = re.compile(r"(?i)based on|(adapted|derived|taken|copied|ported|borrowed) from|portions|parts of")
_RESTRICTION = re.compile(r"commercial|\bnot (be )?(used|sell|sold)|prohibit|\bevil\b|advertising|commons clause")
_SPDX_LINE = re.compile(r"SPDX-License-Identifier: *(\S.*)")
_APACHE_NOTICE = re.compile(r"(?s)Licensed under the Apache License, Version 2\.0.{,500}?limitations under the License")
# A title, a list of authors and a sentence on a bundled file fit in this. Further terms don't.
_MOST_UNEXPLAINED_WORDS = 120


@dataclass(frozen=True)
class Statement:
    license: str = ""
    """An SPDX expression, or `unknown` for terms that we can't read. Empty if the place leaves it to another."""
    families: frozenset[str] = frozenset()
    """The kinds of licence that it mentions, such as BSD. A place farther off must allow for them."""
    credit: str = ""
    text: str = ""

    def allows(self, other: "Statement") -> bool:
        return other.families <= self.families


def named(name: str) -> Statement:
    """A licence's name, as in `license="BSD"` or in `GNU General Public License v3 (GPLv3)`."""
    spellings = [name, *re.findall(r"\((.+)\)$", name), name.partition(" (")[0]]
    license = next(filter(None, map(expression, spellings)), "")
    return Statement(license, _families(license or name))


def in_files(texts: Sequence[str]) -> Statement:
    """A folder's licence files. Where they hold several licences, all count, since nothing says which covers what."""
    found = _in_terms("\n\n".join(texts))
    is_pointer = found.families and len(found.text.split()) <= _MOST_UNEXPLAINED_WORDS
    return found if found.license or is_pointer else replace(found, license=UNKNOWN)


def in_module(comments: str) -> Statement:
    """A module's docstring and comments, with a blank line between any two."""
    legal = "\n\n".join(each.strip("\n") for each in re.split(r"\n[\s#]*\n", comments) if _LEGAL.search(each))
    found = _in_terms(legal)
    if declared := _SPDX_LINE.findall(legal):
        license = all_of(expression(each.strip()) or UNKNOWN for each in declared)
        return replace(found, license=license, families=_families(license))
    return found if found.license or found.families or found.credit else Statement()


def _in_terms(text: str) -> Statement:
    ids, rest = licenses_in(text)
    notice = COPYRIGHT.search(text)
    credit = notice[1] if notice else ""
    if not ids:
        return replace(_in_prose(" ".join(COPYRIGHT.sub(_licence_part, text).split())), credit=credit, text=text)
    if "Apache-2.0" not in ids and _APACHE_NOTICE.search(text):
        ids, rest = [*ids, "Apache-2.0"], licenses_in(_APACHE_NOTICE.sub("", text)).rest
    if "LGPL-3.0-only" in ids or "LGPL-2.1-only" in ids:  # it comes with the GPL, whose terms it relaxes
        ids = [each for each in ids if not each.startswith("GPL")]
    license, others = all_of(sorted(ids)), " ".join(rest)
    families = _families(f"{license} {others}")
    if _RESTRICTION.search(others):
        families |= {_OTHER}
    if families != _families(license) or len(rest) > _MOST_UNEXPLAINED_WORDS:
        license = UNKNOWN
    return Statement(license, families, credit, text)


def _licence_part(notice: re.Match[str]) -> str:
    """MIT and Apache also hold copyrights, and a line may go on to name a licence."""
    return notice[0] if re.search(r"(?i)licen[cs]|gpl|proprietary", notice[0]) else ""


def _in_prose(prose: str) -> Statement:
    prose = prose.replace("# ", "")
    families, is_grant = _families(prose), _GRANT.search(prose) and not _BORROWING.search(prose)
    if not families and re.search(r"(?i)(licen[cs]ed|released|distributed) under", prose):
        return Statement("", frozenset() if re.search(r"LICEN[CS]E|COPYING|same", prose) else frozenset([_OTHER]))
    if len(families) != 1 or not is_grant:
        return Statement("", families)
    [family] = families
    if family == "BSD":
        clauses = re.search(r"(?i)\b([23])[- ]clause", prose)
        return Statement(f"BSD-{clauses[1]}-Clause" if clauses else "", families)
    version = re.search(r"(?i)(?:version|v\.?|gpl|apache|mpl)[- ]?(\d(?:\.\d)?)\b(\+?)", prose)
    later = " or later" if version and (version[2] or re.search(r"(?i)later version|or[- ]later", prose)) else ""
    return Statement(expression(family) or expression(f"{family} {version and version[1]}{later}"), families)


def _families(text: str) -> frozenset[str]:
    return frozenset(name for name, pattern in _FAMILIES.items() if re.search(pattern, text.lower()))
