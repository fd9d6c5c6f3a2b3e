"""mechanisms/ids.json: five ids for each fault. An entry is never removed, so no id is used twice."""

import re
from collections.abc import Sequence

from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import line_in, read_versioned, shown, write_file
from authoring.spec.mechanism import VARIANTS, Fault, Settings
from authoring.spec.workspace import Workspace, is_name
from authoring.values import json_lines

FORMAT = 1
ID_PATTERN = re.compile(r"([A-Za-z][A-Za-z0-9]{0,15})-([0-9]{1,15})")


def consecutive_ids(prefix: str, first: int, width: int = 5) -> list[str]:
    return [f"{prefix}-{first + offset:0{width}}" for offset in range(VARIANTS)]


def id_order(case_id: str) -> tuple[str, int, str]:
    """A sort key under which FM-99999 comes before FM-100000."""
    prefix, _, number = case_id.rpartition("-")
    return prefix, len(number), number


def former_family(mechanism: str, fault: Fault) -> str | None:
    """`renamed_from` as MECHANISM/FAULT."""
    former = fault.renamed_from
    return f"{mechanism}/{former}" if former and "/" not in former else former


class Ledger:
    """Keys are MECHANISM/FAULT. Change it only under the workspace's lock."""

    def __init__(self, workspace: Workspace) -> None:
        self.path = workspace.ledger_file
        self.families: dict[str, list[str]] = {}
        self._owners: dict[str, str] = {}
        self._faults: dict[str, dict[str, list[str]]] = {}
        self._highest: dict[str, int] = {}
        self._is_changed = False
        stored = read_versioned(self.path, FORMAT).get("families") if self.path.exists() else {}
        if not isinstance(stored, dict):
            raise bad_input("is damaged: `families` is missing or has the wrong type; restore it", shown(self.path))
        problems = [problem for key, ids in stored.items() if (problem := self._add(key, ids))]
        if problems:
            raise AuthoringError(*problems)

    def _add(self, key: str, ids: Sequence[str]) -> Problem | None:
        mechanism, _, fault = key.partition("/")
        are_ids = isinstance(ids, list) and all(isinstance(each, str) and ID_PATTERN.fullmatch(each) for each in ids)
        if not (is_name(mechanism) and is_name(fault) and are_ids and len(set(ids)) == len(ids) == VARIANTS):
            return self._problem(key, f"`{key}` must be MECHANISM/FAULT with a list of {VARIANTS} different ids")
        if taken := next((each for each in ids if each in self._owners), None):
            return self._problem(
                key,
                f"duplicate id {taken}: both {self._owners[taken]} and {key} have it, as can happen in a merge; "
                "delete the line of the one that is not published, and emit gives it new ids",
            )
        for case_id in ids:
            prefix, _, number = case_id.partition("-")
            self._owners[case_id] = key
            self._highest[prefix] = max(self._highest.get(prefix, 0), int(number))
        self.families[key] = self._faults.setdefault(mechanism, {})[fault] = list(ids)
        return None

    def _problem(self, key: str, message: str) -> Problem:
        return Problem(message, shown(self.path), line_in(self.path, "families", key))

    def faults_of(self, mechanism: str) -> dict[str, list[str]]:
        """The ids of each fault that a mechanism has or had."""
        return self._faults.get(mechanism, {})

    def place_of(self, case_id: str) -> tuple[str, int] | None:
        """The key and the variant that have an id."""
        key = self._owners.get(case_id)
        return (key, self.families[key].index(case_id) + 1) if key else None

    def claim(self, key: str, ids: list[str]) -> None:
        """Give a fault ids that it already has elsewhere."""
        if self.families.get(key) != ids:
            if key in self.families:
                raise bad_input(f"{key} already has the ids from {self.families[key][0]}", shown(self.path))
            if taken := [each for each in ids if each in self._owners]:
                raise bad_input(f"{taken[0]} already belongs to {self._owners[taken[0]]}", shown(self.path))
            if problem := self._add(key, ids):
                raise AuthoringError(problem)
            self._is_changed = True

    def follow_rename(self, mechanism: str, fault: Fault) -> str | None:
        """Move a renamed fault's ids to its new name. Returns the old key if they moved."""
        key, old = f"{mechanism}/{fault.name}", former_family(mechanism, fault)
        if key in self.families or not old or old not in self.families:
            return None
        # In the old entry's place, so that the file's diff is one line.
        self.families = {key if name == old else name: ids for name, ids in self.families.items()}
        old_mechanism, _, old_fault = old.partition("/")
        self._faults.setdefault(mechanism, {})[fault.name] = self._faults[old_mechanism].pop(old_fault)
        self._owners.update(dict.fromkeys(self.families[key], key))
        self._is_changed = True
        return old

    def ids_for(self, key: str, settings: Settings) -> list[str]:
        if key not in self.families:
            first = max(settings.first_id, self._highest.get(settings.id_prefix, 0) + 1)
            # Variant 1 is 1 modulo 5 in the archive, unless the workspace chose another start.
            first += (settings.first_id - first) % VARIANTS
            self.claim(key, consecutive_ids(settings.id_prefix, first))
        return self.families[key]

    def save(self) -> None:
        if self._is_changed:
            write_file(self.path, json_lines({"format": FORMAT, "families": self.families}, 2) + "\n")
            self._is_changed = False
