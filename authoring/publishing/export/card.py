"""The dataset card: README.md, whose front matter tells loaders the files and the columns' types."""

import re
from collections.abc import Mapping, Sequence

from authoring.cases.editions import Edition
from authoring.cases.splits import Splits
from authoring.publishing.catalogue import Entry
from authoring.publishing.export.formats import Format
from authoring.publishing.templating import render

CARD_FILE = "README.md"


def data_file(split: str, layout: Format) -> str:
    return f"data/{split}.{layout.suffix}"


def dataset_card(cases: Mapping[str, Sequence[Entry]], layout: Format, edition: Edition, splits: Splits) -> str:
    entries = [entry for each in cases.values() for entry in each]
    licenses = sorted({entry.license for entry in entries})
    return render(
        "export/card.md.jinja",
        edition=edition,
        layout=layout,
        splits=splits,
        parts=[
            {
                "split": split,
                "file": data_file(split, layout),
                "cases": len(each),
                "groups": len({entry.group for entry in each}),
            }
            for split, each in cases.items()
        ],
        total=len(entries),
        drafts=sum(entry.is_draft for entry in entries),
        license_tags=sorted(set(map(_license_tag, licenses))),
        licenses=list(map(_as_text, licenses)),
        creators=sorted({_as_text(entry.creator) for entry in entries}),
    )


def _license_tag(license: str) -> str:
    return license.lower() if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.+-]*", license) else "other"


def _as_text(text: str) -> str:
    """One line of Markdown that shows the text as typed."""
    return re.sub(r"[\\`*_\[\]<>&|~$]", r"\\\g<0>", " ".join(text.split()))
