"""An export's README.md. For a table it is a dataset card, whose front matter tells loaders the files and types."""

import re
from collections import Counter

from authoring.licensing.expressions import UNKNOWN
from authoring.publishing.export.dataset import Dataset
from authoring.publishing.export.licenses import OTHER, hub_id
from authoring.publishing.templating import as_text, render
from authoring.spec.workspace import slug

CARD_FILE = "README.md"


def card(template: str, dataset: Dataset, **values: object) -> str:
    """`template` extends card.md.jinja, and `values` are for it."""
    entries = dataset.entries
    licenses = {entry.license for entry in entries}
    hub_ids = sorted(set(map(hub_id, licenses)))
    credits = Counter((entry.credit or entry.creator, entry.license) for entry in entries)
    models = Counter(model for entry in entries for model in entry.models)
    return render(
        f"export/{template}",
        options=dataset.options,
        parts=[
            {"split": split, "cases": len(each), "groups": len({entry.group for entry in each})}
            for split, each in dataset.cases.items()
        ],
        omissions=dataset.omissions,
        total=len(entries),
        drafts=sum(entry.is_draft for entry in entries),
        real=sum(entry.is_real for entry in entries),
        requiring=sum(bool(entry.requirements) for entry in entries),
        models=[(_as_text(model), count) for model, count in sorted(models.items())],
        solvers=sorted(map(_as_text, filter(None, dataset.tallies))),
        hub_ids=hub_ids,
        license_name=slug(" ".join(sorted(licenses))) if hub_ids == [OTHER] else "",
        licenses=sorted(map(_as_text, licenses)),
        unknown=sum(entry.license == UNKNOWN for entry in entries),
        creators=sorted({_as_text(entry.creator) for entry in entries}),
        credits=[(_as_text(who), _as_text(license), count) for (who, license), count in sorted(credits.items())],
        **values,
    )


def _as_text(text: str) -> str:
    """One line of Markdown that shows the text as typed."""
    return re.sub(r"[\\`*_\[\]<>&|~$]", r"\\\g<0>", " ".join(as_text(text).split()))
