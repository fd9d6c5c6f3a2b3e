"""mechanisms/groups.json: each mechanism's group, and what ties it to others.

A group's name decides its split. So a group keeps its name when others join it, and where two must merge, the larger
keeps its name. Neither could be worked out again from the mechanisms alone.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from authoring.errors import bad_input
from authoring.files import line_in, read_versioned, shown, write_file
from authoring.spec.groups.likeness import Sketches, definitions, sketch, wordings
from authoring.spec.groups.partition import Partition
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import Workspace
from authoring.values import json_lines, sha256

FORMAT = 1
GROUPS_FILE = "groups.json"


@dataclass
class Member:
    group: str
    own: str
    """The group that it would have alone."""
    marks: list[str] = field(default_factory=list)
    """Hashes of its definitions, and of its words if it is harvested. Sharing one is enough."""
    sketch: str = ""
    files: list[str] = field(default_factory=list)
    """The files of a project that its code comes from."""
    carries: list[str] = field(default_factory=list)
    """Those that its scripts hold whole."""
    left: dict[str, str] = field(default_factory=dict)
    """Each group that it was once in, and why it left."""


def opaque(name: str, kind: str = "group") -> str:
    """A name that doesn't say which task or function it stands for."""
    return name if re.fullmatch(rf"{kind}-[0-9a-f]{{12}}", name) else f"{kind}-{sha256(ascii(name))[:12]}"


def project_of(mechanism: Mechanism) -> str:
    """The same for each version of a project."""
    return mechanism.layout.project.rpartition("-")[0] if mechanism.layout else ""


class Groups:
    """Change it only under the workspace's lock."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._path = workspace, workspace.mechanisms / GROUPS_FILE
        stored = read_versioned(self._path, FORMAT).get("mechanisms") if self._path.exists() else {}
        if not isinstance(stored, dict):
            raise bad_input("is damaged: `mechanisms` is missing or has the wrong type; restore it", shown(self._path))
        self.members = {name: self._member(name, row) for name, row in stored.items()}
        self._saved = self._text()
        self._moved: set[str] = set()

    def _member(self, name: str, row: object) -> Member:
        kinds = {key: type(value) for key, value in vars(Member("", "")).items()}
        is_whole = isinstance(row, dict) and {"group", "own"} <= row.keys()
        if isinstance(row, dict) and is_whole and all(kinds.get(key) is type(value) for key, value in row.items()):
            return Member(**row)
        line = line_in(self._path, "mechanisms", name)
        raise bad_input(f"is damaged at `{name}`; restore it, or delete that line", shown(self._path), line)

    def of(self, name: str) -> str | None:
        return self.members[name].group if name in self.members else None

    def assign(self, mechanisms: Sequence[Mechanism], has_ids: Callable[[str], object]) -> list[Mechanism]:
        """The mechanisms with their groups, which are saved. One that `has_ids` may have been published."""
        from authoring.spec.loading import load_each

        present, given = set(self._workspace.names()), {each.name for each in mechanisms}
        unknown = [name for name in sorted(present - given - self.members.keys()) if has_ids(name)]
        new, changed = set(), set()
        for mechanism in [*load_each(self._workspace, unknown)[0], *mechanisms]:
            name, member = mechanism.name, _member_for(mechanism)
            if old := self.members.get(name):
                member.group, member.carries, member.left = old.group, old.carries, old.left
                if member != old:
                    changed.add(name)
            elif has_ids(name):
                member.group = mechanism.group
            else:
                new.add(name)
                member.left = self._left_by_renaming(mechanism)
            self.members[name] = member
        self.members = {name: member for name, member in self.members.items() if name in present}
        self.regroup(new, changed)
        self._save()
        return [replace(each, group=self.members[each.name].group) for each in mechanisms]

    def _left_by_renaming(self, mechanism: Mechanism) -> dict[str, str]:
        names = {(fault.renamed_from or "").rpartition("/")[0] for fault in mechanism.faults} - {""}
        is_given = ("group",) in mechanism.spec_lines
        usual = {
            name: mechanism.group if is_given else mechanism.group.removesuffix(mechanism.name) + name for name in names
        }
        former = sorted({self.of(name) or group for name, group in usual.items()})
        return {group: f"it was renamed; `group: {group}` moves it back" for group in former}

    def note_carried(self, mechanism: Mechanism, paths: Iterable[str]) -> None:
        """The files of its project that a mechanism's scripts hold whole, with other mechanisms' code in them."""
        self.members[mechanism.name].carries = _in_project(mechanism, paths)

    def settle(self) -> dict[str, str]:
        """Save what was noted. Returns the group of each mechanism whose emitted cases may have another."""
        if self._text() != self._saved:
            self.regroup()
            self._save()
        return {name: self.members[name].group for name in sorted(self._moved)}

    def regroup(self, new: Iterable[str] = (), changed: Iterable[str] = ()) -> None:
        """A `new` member has no say in a group's name, and a `changed` one is not held in its group by habit."""
        new, loose = set(new), {*new, *changed}
        names = {
            name: {opaque(each.own)} if name in loose else {opaque(each.own), opaque(each.group)}
            for name, each in self.members.items()
        }
        for part in self._joined(names).parts():
            allowed = set().union(*(names[name] for name in part))
            earlier = (self.members[name].group for name in part if name not in new)
            votes = Counter(group for group in earlier if opaque(group) in allowed)
            group = votes.most_common(1)[0][0] if votes else self.members[part[0]].own
            reason = _reason(group, [name for name in part if name in loose], len(part))
            for name in part:
                member = self.members[name]
                if member.group != group and name not in new:
                    self._moved.add(name)
                    if group not in member.left:  # or else it only goes back
                        member.left[member.group] = reason
                member.group = group
                member.left.pop(group, None)

    def _joined(self, names: dict[str, set[str]]) -> Partition:
        partition, sketches = Partition(self.members), Sketches()
        carried = {path for member in self.members.values() for path in member.carries}
        for name, member in self.members.items():
            partition.share(name, [*names[name], *member.marks, *member.carries, *carried.intersection(member.files)])
            for other in sketches.near(member.sketch):
                partition.join(name, other)
            sketches.add(name, member.sketch)
        return partition

    def _text(self) -> str:
        rows = {name: {key: value for key, value in vars(each).items() if value} for name, each in self.members.items()}
        return json_lines({"format": FORMAT, "mechanisms": rows}, 2) + "\n"

    def _save(self) -> None:
        if (text := self._text()) != self._saved:
            write_file(self._path, text)
            self._saved = text


def _member_for(mechanism: Mechanism) -> Member:
    code, own = mechanism.reference, mechanism.group
    member = Member(own, own, sorted(definitions(code, project_of(mechanism))))
    member.files = _in_project(mechanism, (span.path for span in mechanism.program.excerpt))
    if mechanism.origin:  # an author's own mechanisms may be alike on purpose, and `group:` says so
        member.marks += wordings(mechanism.contract)
        member.sketch = sketch(code)
        if ("group",) not in mechanism.spec_lines:
            member.group = member.own = opaque(own)
    return member


def _in_project(mechanism: Mechanism, paths: Iterable[str]) -> list[str]:
    return sorted({f"{project_of(mechanism)}/{path}" for path in paths})


def _reason(group: str, edited: Sequence[str], size: int) -> str:
    if size == 1:
        return "its `group:` or its code changed"
    return f"shared code or a `group:` ties it to {group}" + (f", since {edited[0]} came or changed" if edited else "")
