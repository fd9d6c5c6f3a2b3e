"""A case's visible checks, from its public fields."""

from authoring import limits
from authoring.cases.records import Record
from authoring.cases.script_parts import our_script_parts, read_table
from authoring.cases.stage_code import stage_code
from authoring.errors import bad_input
from authoring.scoring.cases import broken_code
from authoring.scoring.harness import Harness
from authoring.source.text import SourceError
from authoring.spec.mechanism import Check
from authoring.values import to_json
from authoring.values.convention import Convention


def visible_checks(record: Record) -> list[Check]:
    return list(read_table(record["implementations"]["broken"]["source"])[record["variant"] - 1])


def visible_harness(record: Record, path: str) -> Harness:
    script = record["implementations"]["broken"]["source"]
    parts = our_script_parts(script)
    try:
        checks, broken, convention = visible_checks(record), broken_code(record), Convention.of(record)
        accept = stage_code(script, "accept") if parts and parts.has_accept else None
    except SourceError as error:
        raise bad_input(str(error), path) from None
    labels, args = [check.label for check in checks], [to_json(check.args) for check in checks]
    expected = [to_json(check.expected) for check in checks]
    return Harness(labels, args, expected, accept, limits.CPU_SECONDS, convention, [], broken)
