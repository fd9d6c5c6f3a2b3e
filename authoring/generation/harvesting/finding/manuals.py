"""What a project's own documentation says of a definition."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping

SUFFIXES = (".rst", ".md")
_NOT_MANUALS = re.compile(r"(?i)change|history|news|contribut|release")
_NAME = r"(?:[\w.]+\.)?(\w+)"
_DIRECTIVE = re.compile(
    rf"(?m)^( *)\.\. +(?:py:)?(?:auto)?(?:function|class|decorator|exception):: *{_NAME}.*\n((?:\1 +.*\n| *\n)*)"
)
_HEADING = re.compile(rf"(?m)^#+ +(?:def |class )?`?{_NAME}(?:\(.*\))?`? *\n((?:(?!#+ ).*\n)*)")
_UNDERLINED = re.compile(rf"(?m)^`*{_NAME}(?:\(.*\))?`*\n([-=~^])\2{{2,}}\n((?:(?!.+\n[-=~^]{{3,}}\n).*\n)*)")
_LONGEST = 3000
_CALL = re.compile(r"""\b(\w+)\((?=\s*(?:\w+=)?(?:[bu]?["']|[-\d[({]))""")
_MOST_CALLS, _LONGEST_CALL = 20, 500


class Manual:
    def __init__(self, contents: Mapping[str, bytes]) -> None:
        pages = {
            path: data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n") + "\n"
            for path, data in contents.items()
            if path.endswith(SUFFIXES) and not _NOT_MANUALS.search(path)
        }
        self.entries = _entries(pages.values())
        self._calls: dict[str, list[str]] = {}
        for page in pages.values():
            for found in _CALL.finditer(page):
                self._calls.setdefault(found[1], []).append(page[found.start() : found.start() + _LONGEST_CALL])

    def calls_of(self, name: str) -> str:
        """Passages that each start with a call of that name with a literal, anywhere in the documentation."""
        return "\n\n".join(self._calls.get(name, [])[:_MOST_CALLS])


def _entries(pages: Iterable[str]) -> dict[str, str]:
    """Each section or directive that is headed by one name. A name that has two may be two things, and gets none."""
    found: dict[str, set[str]] = {}
    for name, text in (section for page in pages for section in _sections(page)):
        text = textwrap.dedent(re.sub(r"\A( +:[\w-]+:.*\n)+", "", text)).strip()
        if 0 < len(text) <= _LONGEST:
            found.setdefault(name, set()).add(text)
    return {name: min(texts) for name, texts in found.items() if len(texts) == 1}


def _sections(page: str) -> Iterator[tuple[str, str]]:
    directives = [(name, text) for _, name, text in _DIRECTIVE.findall(page)]
    headed = [*_HEADING.findall(page), *((name, text) for name, _, text in _UNDERLINED.findall(page))]
    yield from directives
    yield from (each for each in headed if each[0] not in dict(directives))
