"""An author's or a docstring's prose, as HTML and as plain text. Markdown's and Sphinx's usual marks are understood."""

import re
import textwrap
from collections.abc import Iterator

from markupsafe import Markup

from authoring.publishing.site.marking import escape

# The widths at which people wrap text. Longer lines are paragraphs, and shorter ones were broken on purpose.
_MARGINS = range(60, 131)
_SLACK = 10
_OWN_LINE = re.compile(r"\s*($|[-*•] |\d+[.)] |>>>|\.\.|[:@]\w[^:`]*:(\s|$)|\w[\w ]*:$|\*{0,2}\w+( \(.*\))?: )")
_EXAMPLE = re.compile(
    r"(?m)^ *```\w*\n(?P<fenced>(?:.*\n)*?) *```$"
    r"|(?P<session>^ *>>>.*(?:\n.*\S.*)*)"
    r"|(?:^ *\.\. (?:code|code-block|doctest)::.*|(?<=:):$)\n\s*\n(?P<indented>(?P<indent> +).*(?:\n+(?P=indent).*)*)"
)
_INLINE = re.compile(
    r"(?<!`)(?P<role>(?::[a-z]+){1,2}:)?(?P<ticks>``?)(?P<code>[^`]+|(?<=``).+?)(?P=ticks)(?!`)(?P<link>__?\b)?"
    r"|(?<![^\s(])(?P<stars>\*\*?)(?P<stressed>[A-Za-z][\w -]*?(?<! ))(?P=stars)(?![\w*(])"
)
_FIELD = re.compile(r"(?m)^( *)(?:[:@](?:param|arg|keyword) (?:\S+ )?(\w+):|[:@](\w[\w ]*):(?=\s)|\.\. ([a-z-]+)::)")
_FIELD_NAMES = {
    "rtype": "result type",
    "seealso": "see also",
    "versionadded": "added in",
    "versionchanged": "changed in",
}


def as_html(text: str) -> Markup:
    """Paragraphs, and examples with their layout."""
    return Markup(
        "".join(
            f"<pre>{escape(block)}</pre>" if is_example else f"<p>{as_line(_with_plain_fields(unwrapped(block)))}</p>"
            for block, is_example in _blocks(text)
            if block.strip()
        )
    )


def as_line(text: str) -> Markup:
    pieces = (f"<{tag}>{escape(piece)}</{tag}>" if tag else escape(piece) for piece, tag in _pieces(text))
    return Markup("".join(pieces))


def without_marks(text: str) -> str:
    return "".join(piece for piece, _ in _pieces(_with_plain_fields(text)))


def _blocks(text: str) -> Iterator[tuple[str, bool]]:
    end = 0
    for match in _EXAMPLE.finditer(text):
        yield text[end : match.start()].strip("\n"), False
        yield textwrap.dedent(match["fenced"] or match["session"] or match["indented"] or "").strip("\n"), True
        end = match.end()
    yield text[end:].strip("\n"), False


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each with the name of its element, if it has one."""
    end = 0
    for match in _INLINE.finditer(text):
        yield text[end : match.start()], ""
        if match["stressed"]:
            yield match["stressed"], "em"
        elif match["link"]:
            yield re.sub(r"<(.*)>$", r"(\1)", match["code"]), ""
        elif match["role"]:  # `title <target>` shows its title, and `~a.b` shows `b`
            yield re.sub(r"^~(\w*\.)*|^[.!]|\s+<[\w./-]+>$", "", match["code"]), "code"
        else:
            yield match["code"], "code"
        end = match.end()
    yield text[end:], ""


def _with_plain_fields(text: str) -> str:
    def plain(match: re.Match[str]) -> str:
        name = _FIELD_NAMES.get(match[3] or match[4], match[3] or match[4])
        return f"{match[1]}`{match[2]}`:" if match[2] else f"{match[1]}{name[0].upper()}{name[1:]}:"

    return _FIELD.sub(plain, text)


def unwrapped(text: str) -> str:
    """A line goes on if the next word would not have fitted on it. Lists keep their breaks."""
    lines = text.split("\n")
    # A paragraph of one line says nothing of where the others were wrapped.
    margin = max((len(line) for each in text.split("\n\n") if "\n" in each for line in each.split("\n")), default=0)
    if margin not in _MARGINS:
        return text
    pieces = [lines[0]]
    for above, line in zip(lines, lines[1:]):
        goes_on = above and not _OWN_LINE.match(line) and len(f"{above} {line.split()[0]}") > margin - _SLACK
        pieces.append(f" {line.lstrip()}" if goes_on else f"\n{line}")
    return "".join(pieces)
