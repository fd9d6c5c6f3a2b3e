"""A failed check in words. This needs only the standard library, because Harbor tasks carry a copy."""

from typing import Any

from authoring.values import to_json
from authoring.values.convention import Convention

_WIDTH = 10_000  # a candidate may return a megabyte


def failure_lines(
    convention: Convention, args: list[Any], actual: Any, expected: Any, name: str = "solve"
) -> list[str]:
    """The calls that a person would type, with what they give and should give as comments. `name` is the function's."""
    call = convention.show_call(args)
    calls = (call if convention.class_name else name + call.removeprefix("solve")).split("\n")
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
