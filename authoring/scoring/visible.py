"""A case's visible checks, from its public fields, and a failed one in words."""

from typing import Any

from authoring import limits
from authoring.cases.literals import read_table
from authoring.cases.records import Record
from authoring.cases.stage_code import stage_code
from authoring.errors import bad_input
from authoring.scoring.cases import broken_code
from authoring.scoring.harness import Harness
from authoring.source.text import SourceError
from authoring.spec.mechanism import Check
from authoring.values import to_json
from authoring.values.convention import Convention

_WIDTH = 10_000  # a candidate may return a megabyte


def visible_checks(record: Record) -> list[Check]:
    return list(read_table(record["implementations"]["broken"]["source"])[record["variant"] - 1])


def visible_harness(record: Record, path: str) -> Harness:
    script = record["implementations"]["broken"]["source"]
    try:
        checks, broken = visible_checks(record), broken_code(record)
        accept = stage_code(script, "accept") if "accepted(accept, " in script else None
    except SourceError as error:
        raise bad_input(str(error), path) from None
    labels, args = [check.label for check in checks], [to_json(check.args) for check in checks]
    expected = [to_json(check.expected) for check in checks]
    return Harness(labels, args, expected, accept, limits.CPU_SECONDS, Convention.of(record), [], broken)


def failure_lines(convention: Convention, args: list[Any], actual: Any, expected: Any) -> list[str]:
    """The calls that a person would type, with what they give and should give as comments."""
    calls = convention.show_call(args).split("\n")
    (result, after), (right_result, right_after) = convention.split(actual), convention.split(expected)

    def remark(given: Any, right: Any) -> str:
        wrong = "" if convention.equal(given, right) else f", but should {_in_words(convention, right, '')}"
        return f"  # {_cut(_in_words(convention, given, 's'))}{wrong}"

    lists = [each for each in (result, right_result) if isinstance(each, list) and len(each) == len(calls) - 1]
    if not convention.class_name:
        calls[0] += remark(result, right_result)
    elif len(lists) == 2:
        calls[1:] = [call + remark(*results) for call, *results in zip(calls[1:], *lists)]
    else:
        calls.append(remark(result, right_result).replace("  #", "# all this", 1))
    if not convention.equal(after, right_after):
        left, right = (
            "as they were" if each is None else f"as {convention.show(each)}" for each in (after, right_after)
        )
        calls.append(f"# the arguments are left {left}, but should be left {right}")
    return calls


def _cut(text: str) -> str:
    return text if len(text) <= _WIDTH else text[:_WIDTH] + "..."


def _in_words(convention: Convention, result: Any, ending: str) -> str:
    if not convention.is_reserved(result):
        return f"give{ending} {convention.show(result)}"
    if result.startswith("raised "):
        return f"raise{ending} {to_json(result)[len('-raised ') : -1]}"
    return "does not return" if result == "did not return" else f"give{ending} a value that cannot be compared"
