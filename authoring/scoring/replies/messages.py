"""The text of a completion, which a chat API or a trainer may give as messages."""

from collections.abc import Mapping
from typing import Any

from authoring.errors import bad_input

_ANSWERING_ROLES = ("assistant", "model")
_TEXT_PARTS = ("text", "output_text")


def reply_text(completion: Any) -> str:
    """Of messages, the text of the model's last. Reasoning that comes in a field or a part of its own is left out."""
    if isinstance(completion, str):
        return completion
    messages = [completion] if isinstance(completion, Mapping) else completion
    if not isinstance(messages, list | tuple) or not all(map(_is_message, messages)):
        raise bad_input(f"a reply must be text or a list of chat messages, not {completion!r:.80}")
    answers = [
        each.get("content") or ""
        for each in messages
        if each.get("role", "assistant") in _ANSWERING_ROLES and each.get("channel") != "analysis"
    ]
    content = answers[-1] if answers else ""
    return content if isinstance(content, str) else "".join(map(_text_of, content))


def _is_message(message: Any) -> bool:
    return (
        isinstance(message, Mapping)
        and not message.keys().isdisjoint(("role", "content"))
        and isinstance(message.get("content"), str | list | tuple | None)
    )


def _text_of(part: Any) -> str:
    if not isinstance(part, Mapping):
        return part if isinstance(part, str) else ""
    return str(part.get("text") or "") if part.get("type", "text") in _TEXT_PARTS and not part.get("thought") else ""
