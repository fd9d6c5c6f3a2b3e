"""Repairs taken from other mechanisms' cases: a twin's whole program, or one definition under another name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from authoring.cases.case import Case
from authoring.publishing.leaks import keys_of
from authoring.source.renaming import renamed
from authoring.source.text import Definition, Source, SourceError, spliced

_MOST_RELATIVES, _MOST_HOLDERS = 12, 50
_GROUP_WEIGHT = 3


class PublicCode:
    """All the code of a public build, found by the lines and the group that it shares with a case."""

    def __init__(self) -> None:
        self._holders: dict[object, dict[str, set[str]]] = defaultdict(dict)

    def add(self, mechanism: str, case: Case) -> None:
        stage = case.fixed or case.broken
        for text in stage.program.files.values():
            for key in (case.evaluation_group, *keys_of(text)):
                if len(holders := self._holders[key]) < _MOST_HOLDERS:
                    holders.setdefault(text, set()).add(mechanism)

    def relatives(self, mechanism: str, case: Case) -> list[str]:
        """The texts of other mechanisms, the most alike first."""
        keys = [*[case.evaluation_group] * _GROUP_WEIGHT, *keys_of(case.broken.code)]
        found = (text for key in keys for text, owners in self._holders.get(key, {}).items() if owners != {mechanism})
        ranked = sorted(Counter(found).items(), key=lambda each: (-each[1], each[0]))
        return [text for text, _ in ranked[:_MOST_RELATIVES]]


def borrowed(broken: str, relatives: Sequence[str]) -> Iterator[str]:
    yield from relatives
    source = Source(broken)
    theirs = [pair for text in relatives for pair in _definitions(text)]
    pairs = [(own, other) for own in source.tree.body if isinstance(own, Definition) for other in theirs]
    for own, (name, text) in sorted(pairs, key=lambda pair: -_likeness(source.segment(pair[0]), pair[1][1])):
        with suppress(SourceError):
            yield spliced(broken, [source.replace(own, renamed(text + "\n", {name: own.name}))])


def _definitions(text: str) -> Iterable[tuple[str, str]]:
    with suppress(SyntaxError, ValueError):
        source = Source(text)
        return [(node.name, source.segment(node)) for node in source.tree.body if isinstance(node, Definition)]
    return []


def _likeness(one: str, other: str) -> float:
    words, others = set(one.split()), set(other.split())
    return len(words & others) / len(words | others)
