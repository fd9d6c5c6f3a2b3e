"""A record as flat columns."""

import json
from typing import Any, NamedTuple

from authoring.cases.records import Record
from authoring.cases.script_parts import script_parts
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
CREDIT_COLUMNS = (
    Column("license", "The case's licence, or `unknown`."),
    Column("origin", "The function, class or task that the code was harvested from. Empty if it was not."),
    Column("credit", "Whose code that is."),
)
DIFFICULTY = Column(
    "difficulty",
    "`program_lines`, the number of `faults`, and `repair_lines`. Null if an older fm-author wrote the case.",
    "int64",
    ("program_lines", "faults", "repair_lines"),
)
PROMPT = Column("prompt", "The request to give a model. It holds nothing that is held back.")
SOLVE_RATE = Column("solve_rate", "The share of scored samples that repaired the case. Null without any.", "float64")
_COPIED_COLUMNS = (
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
)
RECORD_COLUMNS = (
    *_COPIED_COLUMNS,
    Column("mechanism", "The mechanism's name."),
    *CREDIT_COLUMNS,
    DIFFICULTY,
    Column("repair", "The repair in words. Empty where it is held back."),
    Column("broken_source", "The script with the fault."),
    Column("attempt_source", "The script with the unsuccessful fix."),
    Column("fixed_source", "The script with the repair. Empty where it is held back."),
    Column("visible_checks", "JSON: a list of `label`, `args` and `expected`. A tuple or the like may be tagged."),
    Column("record", "JSON: the whole record, exactly as this edition has it."),
)


def credit_and_difficulty(record: Record) -> Row:
    credit = {column.name: record["provenance"].get(column.name, "") for column in CREDIT_COLUMNS}
    return credit | {DIFFICULTY.name: record.get(DIFFICULTY.name)}


def record_row(record: Record) -> Row:
    # What is held back is "" and not null, since loaders can't infer the type of a column of nulls.
    sources = {stage: record["implementations"].get(stage, {}).get("source", "") for stage in STAGES}
    checks = script_parts(sources["broken"]).checks[record["variant"] - 1]
    return {
        **{column.name: record[column.name] for column in _COPIED_COLUMNS},
        "mechanism": record["provenance"]["mechanism"],
        **credit_and_difficulty(record),
        "repair": record.get("repair", ""),
        **{f"{stage}_source": source for stage, source in sources.items()},
        "visible_checks": to_json([check._asdict() for check in checks]),
        "record": json.dumps(record, ensure_ascii=False, separators=(",", ":")),
    }
