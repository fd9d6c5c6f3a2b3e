"""What the front page searches. These are scripts, because a page opened from disk may not fetch JSON."""

import json
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path

from authoring.publishing.site.families import Family
from authoring.publishing.templating import render

_STEMMER = "pdoc/templates/resources/elasticlunr.min.js"


def search_files(listed: Sequence[Family]) -> dict[str, str]:
    """The words are the public edition's, whichever is being built."""
    faults, mechanisms = [], {}
    for family in listed:
        first = family.first
        with first.opened("public") as record:
            mechanisms[first.mechanism] = {
                "name": first.mechanism,
                "title": family.mechanism_title,
                "contract": record["contract"],
            }
            faults.append(
                {
                    "title": first.fault_title,
                    "abstract": first.abstract,
                    "cause": record["root_cause"],
                    "category": first.category,
                    "mechanism": first.mechanism,
                    "fault": first.fault,
                    "access": "open" if first.is_open else "members",
                    "draft": first.is_draft,
                    "parts": record.get("difficulty", {}).get("faults", 1),
                    "cases": [[entry.variant, entry.id] for entry in family.variants],
                }
            )
    library = Path(str(distribution("pdoc").locate_file(_STEMMER))).read_text(encoding="utf-8")
    return {
        "assets/elasticlunr.js": render("site/elasticlunr.js.jinja", library=library),
        "assets/faults.js": _assignment("FAULTS", faults),
        "assets/mechanisms.js": _assignment("MECHANISMS", list(mechanisms.values())),
    }


def _assignment(name: str, rows: object) -> str:
    text = json.dumps(rows, separators=(",", ":")).replace("<", "\\u003c")
    return f"window.{name} = {text};\n"
