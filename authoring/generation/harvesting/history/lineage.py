"""The commits that changed a definition or its helpers, followed across renames and moves."""

import builtins
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import NamedTuple

from authoring.errors import AuthoringError
from authoring.files import python_text
from authoring.generation.harvesting.history.repository import Commit, Repository
from authoring.generation.harvesting.history.snapshots import Snapshot, bare, docstrings
from authoring.spec.trees import is_library_file

_LEAST_LIKENESS, _LEAST_FOR_A_NAMESAKE = 0.6, 0.25
_MOST_TEST_FILES = 20


class Place(NamedTuple):
    path: str
    name: str


class Side(NamedTuple):
    """A statement before or after a commit."""

    name: str
    text: str
    support: dict[str, str]
    """The other statements of its file that it needs, by the names that they bind."""


class Revision(NamedTuple):
    """What one commit did to a definition and its helpers, under today's name for each."""

    sha: str
    day: str
    message: str
    changes: dict[str, tuple[Side, Side]]
    dropped: str
    added: str
    """The lines of tests and docstrings that it took out, and those that it put in."""
    words_dropped: int
    words_added: int
    """How much it changed what the docstrings say, apart from their examples."""


class Lineage:
    def __init__(self, repository: Repository, commits: Sequence[Commit]) -> None:
        self._repository, self._commits = repository, commits
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, commit in enumerate(commits):
            for path in commit.files:
                self._positions[path].append(position)
        self._texts: dict[str, str] = {"": ""}
        self._snapshots: dict[str, Snapshot] = {}
        self._changed: dict[str, dict[str, list[int]]] = {}
        self._test_lines: dict[int, tuple[list[str], list[str]]] = {}

    def revisions(self, places: Iterable[Place]) -> list[Revision]:
        """From the oldest."""
        found: dict[int, dict[str, tuple[Side, Side]]] = defaultdict(dict)
        for place in places:
            for position, sides in self._versions(place, -1):
                found[position].setdefault(place.name, sides)
        return [self._revision(position, found[position]) for position in sorted(found, reverse=True)]

    def _versions(self, place: Place, newer: int) -> Iterator[tuple[int, tuple[Side, Side]]]:
        """Its changes in the commits after position `newer`, and then those of what it was made from."""
        for position in (each for each in self._changes_in(place.path).get(place.name, ()) if each > newer):
            before, after = map(self._snapshot, self._commits[position].files[place.path])
            earlier = place
            if place.name not in before.definitions and (moved := self._made_from(position, place, after)):
                earlier, before = moved, self._snapshot(self._commits[position].files[moved.path].before)
            elif place.name not in before.definitions:  # it is new, or for a while it didn't parse
                older = (each for each in self._positions[place.path] if each > position)
                snapshots = (self._snapshot(self._commits[each].files[place.path].before) for each in older)
                before = next((each for each in snapshots if place.name in each.definitions), before)
            if earlier.name not in before.definitions:
                continue
            old, new = before.statements[earlier.name], after.statements[place.name]
            if bare(old) and bare(new) and bare(old) != bare(new):
                yield position, (_side(before, earlier.name), _side(after, place.name))
            if earlier != place:
                yield from self._versions(earlier, position)
                return

    def _changes_in(self, path: str) -> dict[str, list[int]]:
        """For each name, the positions of the commits that wrote its statement."""
        if path not in self._changed:
            versions = {position: self._commits[position].files[path] for position in self._positions[path]}
            self._read(blob for blobs in versions.values() for blob in blobs)
            found = self._changed[path] = defaultdict[str, list[int]](list)
            for position, blobs in versions.items():
                before, after = (self._snapshot(blob).definitions for blob in blobs)
                for name in (name for name, text in after.items() if before.get(name) != text):
                    found[name].append(position)
        return self._changed[path]

    def _made_from(self, position: int, place: Place, after: Snapshot) -> Place | None:
        """Of the statements that the commit removed, the one most like this new one."""
        files = {path: blobs for path, blobs in self._commits[position].files.items() if is_library_file(path)}
        self._read(blob for blobs in files.values() for blob in blobs)
        matcher = SequenceMatcher(None, [], re.findall(r"\w+|\S", bare(after.statements[place.name])), autojunk=False)
        best, most = None, 0.0
        for path, blobs in files.items():
            old, kept = (self._snapshot(blob).definitions for blob in blobs)
            for name in (name for name in old if name not in kept):
                matcher.set_seq1(re.findall(r"\w+|\S", bare(old[name])))
                # The same name counts for much, and the same file name a little.
                bonus = _LEAST_LIKENESS - _LEAST_FOR_A_NAMESAKE if name == place.name else 0
                bonus += 0.1 if path.rpartition("/")[2] == place.path.rpartition("/")[2] else 0
                bar = max(most, _LEAST_LIKENESS) - bonus
                if matcher.real_quick_ratio() > bar and matcher.quick_ratio() > bar and matcher.ratio() > bar:
                    best, most = Place(path, name), matcher.ratio() + bonus
        return best

    def _revision(self, position: int, changes: dict[str, tuple[Side, Side]]) -> Revision:
        commit, (dropped, added) = self._commits[position], self._changed_tests(position)
        docs = ["\n".join(docstrings(sides[at].text) for sides in changes.values()) for at in (0, 1)]
        old, new = _differing_lines(*docs)
        lines = "\n".join([*old, *dropped]), "\n".join([*new, *added])
        said, says = (set(re.findall(r"\w+", re.sub(r"(?m)^\s*>>>.*(\n.*\S.*)*", "", each.lower()))) for each in docs)
        return Revision(commit.sha, commit.day, commit.message, changes, *lines, len(said - says), len(says - said))

    def _changed_tests(self, position: int) -> tuple[list[str], list[str]]:
        if position not in self._test_lines:
            files = self._commits[position].files
            tests = [blobs for path, blobs in files.items() if not is_library_file(path)][:_MOST_TEST_FILES]
            self._read(blob for blobs in tests for blob in blobs)
            texts = ("\n".join(self._texts[blobs[at]] for blobs in tests) for at in (0, 1))
            self._test_lines[position] = _differing_lines(*texts)
        return self._test_lines[position]

    def _read(self, blobs: Iterable[str]) -> None:
        if unread := [each for each in dict.fromkeys(blobs) if each not in self._texts]:
            self._texts |= dict.fromkeys(unread, "")
            for blob, data in self._repository.blobs(unread).items():
                with suppress(AuthoringError):
                    self._texts[blob] = python_text(data, blob)

    def _snapshot(self, blob: str) -> Snapshot:
        if blob not in self._snapshots:
            self._snapshots[blob] = Snapshot(self._texts[blob])
        return self._snapshots[blob]


def _side(snapshot: Snapshot, name: str) -> Side:
    support, waiting = {name: snapshot.statements[name]}, [name]
    while waiting:
        for word in re.findall(r"(?<![\w.])\w+", bare(support[waiting.pop()])):
            # A builtin is bound again only to serve an older Python, as `zip` is from `six.moves`.
            if word in snapshot.statements and word not in support and not hasattr(builtins, word):
                support[word] = snapshot.statements[word]
                waiting.append(word)
    return Side(name, support.pop(name), support)


def _differing_lines(before: str, after: str) -> tuple[list[str], list[str]]:
    old, new = (Counter(map(str.strip, each.split("\n"))) for each in (before, after))
    return list(filter(None, old - new)), list(filter(None, new - old))
