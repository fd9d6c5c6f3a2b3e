"""What a project's own documentation says of a definition."""

import re
import textwrap
from collections.abc import Iterator, Mapping

SUFFIXES = (".rst", ".md")
_NOT_MANUALS = re.compile(r"(?i)change|history|news|contribut|release")
_NAME = r"(?:[\w.]+\.)?(\w+)"
_DIRECTIVE = re.compile(
    rf"(?m)^( *)\.\. +(?:py:)?(?:auto)?(?:function|class|decorator|exception):: *{_NAME}.*\n((?:\1 +.*\n| *\n)*)"
)
_HEADING = re.compile(rf"(?m)^#+ +(?:def |class )?`?{_NAME}(?:\(.*\))?`? *\n((?:(?!#+ ).*\n)*)")
_UNDERLINED = re.compile(rf"(?m)^`*{_NAME}(?:\(.*\))?`*\n([-=~^])\2{{2,}}\n((?:(?!.+\n[-=~^]{{3,}}\n).*\n)*)")
_LONGEST = 3000


def entries(contents: Mapping[str, bytes]) -> dict[str, str]:
    """Each section or directive that is headed by one name. A name that has two may be two things, and gets none."""
    found: dict[str, set[str]] = {}
    for path, data in contents.items():
        if path.endswith(SUFFIXES) and not _NOT_MANUALS.search(path):
            for name, text in _sections(data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n") + "\n"):
                text = textwrap.dedent(re.sub(r"\A( +:[\w-]+:.*\n)+", "", text)).strip()
                if 0 < len(text) <= _LONGEST:
                    found.setdefault(name, set()).add(text)
    return {name: min(texts) for name, texts in found.items() if len(texts) == 1}


def _sections(page: str) -> Iterator[tuple[str, str]]:
    directives = [(name, text) for _, name, text in _DIRECTIVE.findall(page)]
    headed = [*_HEADING.findall(page), *((name, text) for name, _, text in _UNDERLINED.findall(page))]
    yield from directives
    yield from (each for each in headed if each[0] not in dict(directives))
