"""A record as flat columns."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from authoring.cases.case import Case
from authoring.spec.mechanism import STAGES
from authoring.values import to_json

Row = dict[str, Any]


class Column(NamedTuple):
    name: str
    meaning: str
    dtype: str = "string"  # as both Arrow and a dataset card spell it
    fields: tuple[str, ...] = ()  # with these, it is a struct, and `dtype` is that of each field


KEY_COLUMNS = (
    Column("id", "The case's id."),
    Column("sha256", "The digest of the case's record in this edition."),
    Column("family", "The fault. Its five variants share their code."),
    Column("evaluation_group", "The group, which decides the split."),
)
PROVENANCE_COLUMNS = (
    Column("license", "The case's licence, or `unknown`."),
    Column("origin", "The function, class or task that the code was harvested from. Empty if it was not."),
    Column("credit", "Whose code that is."),
    Column("written_by", "JSON: by part of the case, the language model that wrote it. Empty if none did."),
    Column("real_stages", "Which of `broken`, `attempt` and `fixed` its source really had, with spaces between."),
    Column("repair_date", "The day of the commit that repaired a real fault, as 2024-03-31. Otherwise empty."),
    Column("repair_commit", "That commit's hash. Empty where the repair is held back."),
)
REQUIREMENTS = Column("requirements", "The third-party packages that the code needs, pinned, with spaces between.")
DIFFICULTY = Column(
    "difficulty",
    "`program_lines`, the number of `faults`, and `repair_lines`. Null if an older fm-author wrote the case.",
    "int64",
    ("program_lines", "faults", "repair_lines"),
)
PROMPT = Column("prompt", "The request to give a model. It holds nothing that is held back.")
SOLVE_RATE = Column("solve_rate", "The share of scored samples that repaired the case. Null without any.", "float64")
SOLVE_RATES = Column("solve_rate_by_model", "JSON: the same for each model that the verdicts name. Else empty.")
RECORD_COLUMNS = (
    *KEY_COLUMNS,
    Column("variant", "From 1 to 5.", "int64"),
    Column("title", "The mechanism, the fault and the variant."),
    Column("category", "The subject area."),
    Column("abstract", "The symptom."),
    Column("contract", "The rule that the code must follow."),
    Column("contract_signature", "The parameters of `solve`, or of the class."),
    Column("relevance", "Why the rule matters."),
    Column("root_cause", "What is wrong in the broken script."),
    Column("failed_approach", "What the attempt changes, and why that is not enough."),
    Column("repair_access", "`open` or `members`."),
    Column("checks", "The number of visible checks.", "int64"),
    Column("mechanism", "The mechanism's name."),
    *PROVENANCE_COLUMNS,
    REQUIREMENTS,
    DIFFICULTY,
    Column("repair", "The repair in words. Empty where it is held back."),
    Column("broken_source", "The script with the fault."),
    Column("attempt_source", "The script with the unsuccessful fix."),
    Column("fixed_source", "The script with the repair. Empty where it is held back."),
    Column("visible_checks", "JSON: a list of `label`, `args` and `expected`. A tuple or the like may be tagged."),
    Column("record", "JSON: the whole record, exactly as this edition has it."),
)


def common_columns(case: Case) -> Row:
    """Those that every format has."""
    provenance = case.provenance
    return {
        **{column.name: getattr(case, column.name) for column in KEY_COLUMNS},
        **{column.name: getattr(provenance, column.name) for column in PROVENANCE_COLUMNS},
        "written_by": json_or_empty(provenance.written_by),
        "real_stages": " ".join(provenance.real_stages),
        REQUIREMENTS.name: " ".join(case.requirements),
        DIFFICULTY.name: case.difficulty,
    }


def json_or_empty(mapping: Mapping[str, Any]) -> str:
    return json.dumps(mapping, ensure_ascii=False) if mapping else ""


def record_row(case: Case) -> Row:
    return {
        **case.prose._asdict(),
        **common_columns(case),
        "variant": case.variant,
        "repair_access": "open" if case.is_open else "members",
        "checks": len(case.checks),
        "mechanism": case.provenance.mechanism,
        # What is held back is "" and not null, since loaders can't infer the type of a column of nulls.
        **{f"{stage}_source": case.stages[stage].script if stage in case.stages else "" for stage in STAGES},
        "visible_checks": to_json([check._asdict() for check in case.checks]),
        "record": json.dumps(case.record, ensure_ascii=False, separators=(",", ":")),
    }
