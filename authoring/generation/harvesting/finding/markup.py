"""A docstring or a page of documentation as plain text, without the markup of Sphinx or MkDocs."""

import re
import textwrap

_HISTORY = ("versionadded", "versionchanged", "deprecated", "seealso", "testsetup", "testcleanup", "index", "todo")
_ASIDES = ("note", "warning", "important", "caution", "tip", "hint", "attention")
_DIRECTIVE = re.compile(r"( *)\.\. +(?:([\w:-]+):: *(.*)|.*)")
_REPLACEMENTS = [
    (r"(?m)^ *(```|~~~).*\n?", ""),
    (r" *# *doctest: *[-+].*", ""),
    (r"(?::\w+)+:`([^`<]*?)\s*<[^`>]*>`", r"\1"),
    (r":(pep|rfc):`([^`]*)`", lambda found: f"{found[1].upper()} {found[2]}"),
    (r":(?:ref|term|doc|math|abbr):`([^`]*)`", r"\1"),
    (r"(?::\w+)+:`(?:~[\w.]*\.|[~!.])?([^`]*)`", r"`\1`"),
    (r"`([^`<]*?)\s*<[^`>]*>`__?", r"\1"),
    (r"`([^`\n]+)`__?(?!\w)", r"\1"),
    (r"\[([^\]\n]+)\]\(https?://[^)\s]*\)", r"\1"),
    (r" ?\[\d+\]_", ""),
    (r"``([^`]+)``", r"`\1`"),
    (r"(?m)^ *:(?:type [^:\n]+|rtype|vartype [^:\n]+|meta [^:\n]+):.*\n?", ""),
    (r"(?m)^( *):(?:param|parameter|arg|key|keyword|ivar|var) (?:[^:\n]* )?\\?\**(\w+): *", r"\1\2: "),
    (r"(?m)^( *):(return|yield)s?: *", lambda found: f"{found[1]}{found[2].capitalize()}s: "),
    (r"(?m)^( *):(?:raises?|except) *([^:\n]*): *", lambda found: f"{found[1]}{f'Raises {found[2]}'.strip()}: "),
    (r"(?m)^( *\w[^\n]{0,40})\n *([-=~^])\2{2,}$", r"\1:"),
    (r"(?m)^ *::$\n?", ""),
    (r"(?m) ?::$", ":"),
    (r"\n{3,}", "\n\n"),
]
# An example's own text is code, where backquotes and colons mean nothing.
_EXAMPLE = re.compile(r"(?m)(^ *>>>.*(?:\n(?! *(?:```|~~~)) *\S.*)*)")


def plain(text: str) -> str:
    parts = _EXAMPLE.split(_without_directives(text))
    for at, part in enumerate(parts):
        for pattern, replacement in _REPLACEMENTS[1:2] if at % 2 else _REPLACEMENTS:
            part = re.sub(pattern, replacement, part)  # type: ignore[call-overload]
        parts[at] = part
    return textwrap.dedent("".join(parts)).strip()


def _without_directives(text: str) -> str:
    """What a directive holds stays, unless it is about the project's history or its docs."""
    kept, dropped_below, has_options = [], None, False
    for line in text.split("\n"):
        indent = len(line) - len(line.lstrip())
        if dropped_below is not None and (indent > dropped_below or not line.strip()):
            continue
        if dropped_below is not None:
            kept.append("")
        dropped_below = None
        if has_options and re.fullmatch(r" +:[\w-]+:.*", line):
            continue
        found = _DIRECTIVE.fullmatch(line)
        has_options = bool(found)
        if not found:
            kept.append(line)
        elif not found[2] or found[2] in _HISTORY:
            dropped_below = indent
        elif found[2] in _ASIDES:
            kept.append(f"{found[1]}{found[2].capitalize()}: {found[3]}".rstrip())
        elif found[3] and not found[2].startswith(("code", "doctest", "sourcecode", "auto", "image", "figure")):
            kept.append(found[1] + found[3])
    return "\n".join(kept)
