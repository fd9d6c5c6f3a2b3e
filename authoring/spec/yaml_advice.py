"""Turn a YAML parser's complaint into the place to look and the thing to type."""

import re
from typing import Any

from ruamel.yaml.error import MarkedYAMLError

_ENTRY = re.compile(r"[ -]*(?P<key>\w+): +(?P<value>\S.*)")
_NO_BREAK_SPACE = re.compile(r"^[ -]*(\w+:)? *\xa0", re.MULTILINE)
_TIGHT_COLON = re.compile(r"[ -]*(\w+:)[^\s/]")
_GENERAL = "check the indentation, and quote text that has `: ` or ` #` in it or starts with punctuation"


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def explained(error: MarkedYAMLError, text: str, previous: Any) -> tuple[str, int]:
    """A message, and the offset in the text that it is about. `previous` is the last event that parsed."""
    mark = error.problem_mark or error.context_mark
    index = mark.index
    if space := _NO_BREAK_SPACE.search(text, 0, index + 1):
        return "has a no-break space where YAML needs a plain one; type the spaces again", space.end()
    if text.startswith("\t", index):
        return "has a tab where YAML allows only spaces; indent with spaces", index
    if text.startswith("```", index):
        return "has a Markdown code fence; remove the ``` lines", index
    if error.context_mark and re.search("simple key|quoted scalar|flow (sequence|mapping)", error.context or ""):
        index = error.context_mark.index  # a missing colon, quote or bracket is noticed only lines later
    elif getattr(previous, "style", None) in ("'", '"') and previous.end_mark.line == mark.line:
        index = previous.start_mark.index  # or is closed by some later apostrophe
    elif getattr(previous, "style", "") is None and _TIGHT_COLON.match(text, previous.start_mark.index):
        index = previous.start_mark.index  # `key:value` is text, and runs on into the next line
    return f"is not valid YAML: {error.problem}; {_advice(text, index)}", index


def _advice(text: str, index: int) -> str:
    line_start = text.rfind("\n", 0, index) + 1
    if tight := _TIGHT_COLON.match(text, line_start):
        return f"put a space after `{tight[1]}`"
    entry = _ENTRY.match(text, line_start)
    if not entry or index < entry.start("value") or len(entry["value"]) > 200:
        return _GENERAL
    if entry["key"] in ("args", "expected", "examples"):
        return "close each bracket and quote, and put text that has punctuation in quotes"
    if entry["key"] in ("broken", "attempt") or (entry["value"].startswith("{") and entry["key"] != "with"):
        return "write each `key: value` on a line of its own, or put the texts in quotes"
    return f"write it as {entry['key']}: {quoted(entry['value'].rstrip())}"
