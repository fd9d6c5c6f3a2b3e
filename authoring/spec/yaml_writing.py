"""Write YAML that reads back as it was meant, and add to a spec without disturbing it."""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from authoring import limits
from authoring.files import read_bytes, read_text, write_file
from authoring.spec.loading import load_mechanism
from authoring.spec.workspace import SPEC_FILE, Workspace
from authoring.spec.yaml_nodes import Node, parse_yaml
from authoring.values.convention import Convention
from authoring.values.showing import as_python, literal

_WIDTH = 100
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
# With `values: python`, an unquoted bracket may open an expression, which must then be whole.
_PLAIN = re.compile(r"(?!(true|false|null|yes|no|on|off)$)[^\W\d](?!.*(: |[#(\[{]))[^\n]*(?<![: ])", re.IGNORECASE)
_LIKE_A_CALL = re.compile(r'"[\w.]+\(')  # in YAML's own quotes, such a text gets a warning
_PROSE_KEYS = ("contract", "relevance", "scope", "abstract", "root_cause", "failed_approach", "repair")


class _Python(str):
    """An expression in brackets, which a spec with `values: python` holds without quotes."""


def example_entry(convention: Convention, label: str, args: list[Any], outcome: Any) -> dict[str, Any]:
    """An example as a spec has it, from wire forms. It states the result alone, whatever else is observed."""

    def typed(wire: Any, as_expression: Any) -> Any:
        if convention.values == "json":
            return wire
        if literal(wire) == as_python(wire, exact=True) and not _LIKE_A_CALL.search(json.dumps(wire)):
            return wire
        text = as_python(as_expression, exact=True)
        return _Python(text if text.startswith("(") else f"({text})")

    expected = convention.split(outcome)[0]
    return {"label": label, "args": typed(args, {"$tuple": args}), "expected": typed(expected, expected)}


def flow(value: Any) -> str:
    """JSON is YAML, once the characters that YAML forbids are escaped."""
    if isinstance(value, _Python):
        return value
    if isinstance(value, list):
        return f"[{', '.join(map(flow, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


def block(value: Mapping[str, Any] | Sequence[Mapping[str, Any]]) -> list[str]:
    if not isinstance(value, Mapping):
        return [("  " if index else "- ") + line for item in value for index, line in enumerate(block(item))]
    lines: list[str] = []
    body: list[str]
    for key, item in value.items():
        if key in ("args", "expected") and "label" in value:
            head, body = flow(item), []
        elif isinstance(item, str):
            head, body = _text(item, is_prose=key in _PROSE_KEYS)
        elif isinstance(item, dict) or (isinstance(item, list) and all(isinstance(each, dict) for each in item)):
            head, body = "", block(item)
        else:
            head, body = flow(item), []
        lines += [f"{key}: {head}".rstrip(), *(line and "  " + line for line in body)]
    return lines


def _text(text: str, *, is_prose: bool) -> tuple[str, list[str]]:
    if _UNPRINTABLE.search(text) or text != text.strip() or re.search(r" \n", text):
        return flow(text), []
    if "\n" in text:
        return "|-", text.split("\n")
    folded = textwrap.wrap(text, _WIDTH, break_long_words=False, break_on_hyphens=False)
    if is_prose and len(folded) > 1 and " ".join(folded) == text:
        return ">-", folded
    return (text if _PLAIN.fullmatch(text) else "'" + text.replace("'", "''") + "'"), []


def add_to_spec(workspace: Workspace, name: str, keys: Sequence[str], addition: Any) -> None:
    """Add entries to the list or mapping under `keys`."""
    text = read_text(workspace.mechanisms / name / SPEC_FILE, limits.SPEC_BYTES)
    save_spec(workspace, name, with_addition(text, keys, addition))


def save_spec(workspace: Workspace, name: str, text: str) -> None:
    """The file changes only if it then still loads, and keeps its kind of line ending."""
    path = workspace.mechanisms / name / SPEC_FILE
    load_mechanism(workspace, name, spec_text=text, unfinished=True)
    before = read_bytes(path, limits.SPEC_BYTES).decode()
    mark = "\ufeff" if before.startswith("\ufeff") else ""
    write_file(path, mark + (text.replace("\n", "\r\n") if "\r\n" in before else text))


def with_addition(text: str, keys: Sequence[str], addition: Any) -> str:
    text = text.removesuffix("\n") + "\n"
    node, key = parse_yaml(text, SPEC_FILE), None
    for depth, name in enumerate(keys):
        if name not in node.value:
            return _appended(text, key, node, _nested(keys[depth:], addition))
        node, key = node.value[name], node.keys[name]
    return _appended(text, key, node, addition)


def without_key(text: str, keys: Sequence[str]) -> str:
    """The text without the last of `keys` and its value, if it has them."""
    holder = parse_yaml(text, SPEC_FILE)
    for name in keys[:-1]:
        holder = holder.value[name]
    if not (key := holder.keys.get(keys[-1])):
        return text
    if holder.is_flow:
        return text[: key.start] + re.sub(r"^\s*,\s*", "", text[holder.value[keys[-1]].end :])
    lines = text.split("\n")
    return "\n".join(lines[: key.line - 1] + lines[block_end(lines, key.line - 1) :])


def _nested(keys: Sequence[str], value: Any) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _column(text: str, index: int) -> int:
    return index - text.rfind("\n", 0, index) - 1


def _appended(text: str, key: Node | None, node: Node, addition: Any) -> str:
    is_empty = not isinstance(node.value, list | dict) or not node.value
    if node.is_flow and not is_empty:
        comma = "" if text[: node.end - 1].rstrip().endswith(",") else ","
        return f"{text[: node.end - 1]}{comma} {flow(addition)[1:-1]}{text[node.end - 1 :]}"
    if key and is_empty:
        text = text[: node.start].rstrip(" ") + text[node.end :] if node.end > node.start else text
        indent = _column(text, key.start) + 2
    else:
        indent = _column(text, min(each.start for each in node.keys.values())) if node.keys else _dash_column(text, key)
    lines = text.split("\n")[:-1]
    at = block_end(lines, key.line - 1) if key else _document_end(lines)
    return "\n".join([*lines[:at], *(line and " " * indent + line for line in block(addition)), *lines[at:], ""])


def _dash_column(text: str, key: Node | None) -> int:
    dash = re.compile(r"(?m)^( *)-").search(text, key.end if key else 0)
    return len(dash[1]) if dash else 0


def _document_end(lines: list[str]) -> int:
    return max(index for index, line in enumerate(lines, 1) if line.strip() and line.rstrip() not in ("...", "---"))


def block_end(lines: Sequence[str], start: int) -> int:
    """The index after the last line that belongs to the key or list item on line `start`."""

    def indent(line: str) -> int:
        return len(line) - len(line.lstrip(" "))

    own, is_item, end = indent(lines[start]), lines[start].lstrip().startswith("- "), start + 1
    for index in range(start + 1, len(lines)):
        line, content = lines[index], lines[index].strip()
        continues = indent(line) == own and (content[:1] in "]}" or (content.startswith("- ") and not is_item))
        if content and (indent(line) > own or continues):
            end = index + 1
        elif content and not content.startswith("#"):
            break
    return end
