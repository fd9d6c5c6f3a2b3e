"""Things that are joined two at a time, and the parts that they then fall into."""

from collections import defaultdict
from collections.abc import Hashable, Iterable


class Partition:
    """A union-find over names."""

    def __init__(self, names: Iterable[str]) -> None:
        self._parents = {name: name for name in names}
        self._holders: dict[Hashable, str] = {}

    def join(self, one: str, other: str) -> None:
        self._parents[self._root(one)] = self._root(other)

    def share(self, name: str, marks: Iterable[Hashable]) -> None:
        """Join a name with any other that has one of these marks."""
        for mark in marks:
            self.join(name, self._holders.setdefault(mark, name))

    def parts(self) -> list[list[str]]:
        """Each in the order in which the names were given."""
        parts = defaultdict(list)
        for name in self._parents:
            parts[self._root(name)].append(name)
        return list(parts.values())

    def _root(self, name: str) -> str:
        parents = self._parents
        while parents[name] != name:
            parents[name] = parents[parents[name]]
            name = parents[name]
        return name
