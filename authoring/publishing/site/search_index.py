"""What the front page searches. These are scripts, because a page opened from disk may not fetch JSON."""

import json
import re
import unicodedata
from collections import defaultdict
from typing import Any, NamedTuple

import snowballstemmer

from authoring.cases.case import Case
from authoring.publishing.site.families import Family
from authoring.publishing.site.prose import without_marks
from authoring.publishing.templating import as_text

INDEX_FILES = ("assets/faults.js", "assets/mechanisms.js", "assets/words.js")


class IndexRows(NamedTuple):
    fault: dict[str, Any]
    mechanism: dict[str, Any]


def index_rows(family: Family, case: Case, solve_rate: float | None) -> IndexRows:
    """They never hold a repair's words, whichever edition is being built."""
    name, prose, difficulty = case.provenance.mechanism, case.prose, case.difficulty or {}
    fault = {
        "title": without_marks(prose.family_title),
        "abstract": without_marks(prose.abstract),
        "cause": without_marks(prose.root_cause),
        "category": prose.category,
        "mechanism": name,
        "fault": case.provenance.fault,
        "access": "open" if case.is_open else "members",
        "draft": case.provenance.draft,
        "parts": difficulty.get("faults", 1),
        "lines": difficulty.get("program_lines") or case.broken.code.count("\n"),
        "rate": solve_rate,
        "cases": [[entry.variant, entry.id] for entry in family.variants],
    }
    return IndexRows(fault, {"name": name, "title": family.mechanism_title, "contract": without_marks(prose.contract)})


def index_files(faults: list[dict[str, Any]], mechanisms: list[dict[str, Any]]) -> dict[str, str]:
    faults, mechanisms = ([*map(_as_texts, rows)] for rows in (faults, mechanisms))
    texts = {value for row in (*faults, *mechanisms) for value in row.values() if isinstance(value, str)}
    tables = {"FAULTS": faults, "MECHANISMS": mechanisms, "WORD_FORMS": _word_forms(" ".join(texts))}
    scripts = (f"window.{name} = {json.dumps(rows, separators=(',', ':'))};\n" for name, rows in tables.items())
    return dict(zip(INDEX_FILES, scripts))


def _as_texts(row: dict[str, Any]) -> dict[str, Any]:
    return {key: as_text(value) if isinstance(value, str) else value for key, value in row.items()}


def _word_forms(text: str) -> list[list[str]]:
    """Each English stem, and then its other forms. Words are folded as matching.js folds them."""
    folded = re.sub(r"['’ʼ]s\b|['’ʼ\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).lower())
    stemmer, forms = snowballstemmer.stemmer("english"), defaultdict(list)
    for word in sorted(set(re.findall("[a-z]+", folded))):
        if (stem := stemmer.stemWord(word)) != word:
            forms[stem].append(word)
    return [[stem, *words] for stem, words in forms.items()]
