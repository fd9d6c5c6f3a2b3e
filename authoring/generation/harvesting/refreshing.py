"""Renew a mechanism whose source has changed. Whatever its author has edited, added or deleted stays so."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from authoring import limits
from authoring.files import read_text
from authoring.generation.drafting.proposals import Proposal
from authoring.generation.harvesting.journal import stored_spec
from authoring.source.edits import Edit
from authoring.source.text import SourceError
from authoring.spec.mechanism import Mechanism
from authoring.spec.package_model import model_of
from authoring.spec.projects import SUFFIX
from authoring.spec.schema import FAULT_PROSE
from authoring.spec.source_file import read_source_file
from authoring.spec.workspace import MODEL_FILE, SOURCE_FILE, SPEC_FILE, Workspace, solution_files
from authoring.values import sha256

_KEY, _FAULT = f"{SPEC_FILE}:", f"{SPEC_FILE}:faults/"


def parts_of(files: Mapping[str, str]) -> dict[str, str]:
    """What can be edited apart: each file, but of the spec, each top-level key and each fault."""
    parts = {name: text for name, text in files.items() if name != SPEC_FILE}
    for section in re.split(r"(?m)^(?=\w+:)", files[SPEC_FILE]):
        key = "".join(re.findall(r"\A\w+(?=:)", section))
        head, *faults = re.split(r"(?m)^(?=  [\w-]+:)", section) if key == "faults" else [section]
        parts[_KEY + key] = head
        parts |= {_FAULT + fault.partition(":")[0].strip(): fault for fault in faults}
    return parts


def hashes_of(files: Mapping[str, str]) -> dict[str, str]:
    return {name: _hash(text) for name, text in parts_of(files).items()}


def _hash(text: str) -> str:
    return sha256(text.strip())[:12]


@dataclass(frozen=True)
class Earlier:
    """What is kept of a mechanism that is harvested again. For a new one, it is nothing."""

    edited: dict[str, str] = field(default_factory=dict)
    """The parts that are not as `harvest` wrote them. A deleted one is empty."""
    faults: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The other faults, as the spec has them."""
    used_names: frozenset[str] = frozenset()
    """Those of all the faults that it has had, and so that may have ids."""
    written: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, workspace: Workspace, name: str, numbered: frozenset[str]) -> "Earlier":
        folder = workspace.mechanisms / name
        source = read_source_file(folder)
        written = source.written if source else {}
        names = {SPEC_FILE, MODEL_FILE, *solution_files(folder), *(each for each in written if ":" not in each)}
        files = {each: read_text(folder / each, limits.SOURCE_BYTES) for each in names if (folder / each).is_file()}
        parts = dict.fromkeys(written, "") | parts_of(files)
        edited = {part: text for part, text in parts.items() if _hash(text) != written.get(part)}
        faults = stored_spec(workspace, name).get("faults") or {}
        untouched = {fault: keys for fault, keys in faults.items() if _FAULT + fault not in edited}
        return cls(edited, untouched, numbered | {*faults}, written)

    @property
    def edited_faults(self) -> list[str]:
        return [part.removeprefix(_FAULT) for part, text in self.edited.items() if part.startswith(_FAULT) and text]

    def merged(self, files: Mapping[str, str]) -> dict[str, str]:
        """New files, with the author's parts in the place of ours."""
        if not self.edited:
            return dict(files)
        parts = {name: text for name, text in (parts_of(files) | self.edited).items() if text}
        faults = [text for name, text in parts.items() if name.startswith(_FAULT)]
        heading = parts.pop(_KEY + "faults", "faults:\n")
        keys = [text for name, text in parts.items() if name.startswith(_KEY) and not name.startswith(_FAULT)]
        spec = "".join(text.removesuffix("\n") + "\n" for text in (*keys, *([heading] if faults else []), *faults))
        return {name: text for name, text in parts.items() if not name.startswith(_KEY)} | {SPEC_FILE: spec}

    def hashes(self, files: Mapping[str, str]) -> dict[str, str]:
        """Of our new files. An edited part keeps its old hash, and so goes on counting as edited."""
        own = {part: digest for part, digest in hashes_of(files).items() if part not in self.edited}
        return own | {part: self.written[part] for part in self.edited if part in self.written}

    def proposals(self, mechanism: Mechanism) -> Iterator[Proposal]:
        """The untouched faults whose edits still apply. What quotes a result is written anew."""
        model = model_of(mechanism)

        def stage(edits: Any) -> str:
            with suppress(SourceError, KeyError, TypeError):
                listed = edits if isinstance(edits, list) else [edits]
                return model.edited_stage([Edit(str(each["replace"]), str(each["with"])) for each in listed])
            return ""

        for name, keys in self.faults.items():
            if broken := stage(keys.get("broken")):
                prose: dict[str, str] = {key: keys[key] for key in ("title", "root_cause") if key in keys}
                rest = {
                    key: keys[key] for key in keys if key not in (*FAULT_PROSE, "broken", "attempt", "needs_checks")
                }
                attempts = {key: rest.pop(key) for key in list(rest) if key.startswith(("attempt_", "real_"))}
                is_known = not keys.get("machine_made")
                yield Proposal(broken, stage(keys.get("attempt")), name, prose, rest, attempts, is_known_bug=is_known)

    def combinations(self, kept: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
        """The untouched combined faults whose parts are all still there."""
        there = {*kept, *self.edited_faults}
        return {name: keys for name, keys in self.faults.items() if {*keys.get("combine", [None])} <= there}

    def renamed(self, drafted: Mapping[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        """A new fault must not take the name, and with it the ids, of one that is gone."""
        taken, names = {*self.used_names, *drafted}, {}
        for name in drafted:
            names[name] = name
            if name in self.used_names:
                names[name] = next(each for n in range(2, len(taken) + 3) if (each := f"{name}-{n}") not in taken)
                taken.add(names[name])
        return {names[name]: keys for name, keys in drafted.items()}


def remove_unused_projects(workspace: Workspace) -> None:
    in_use = "".join(path.read_text("utf-8") for path in workspace.mechanisms.glob(f"*/{SOURCE_FILE}"))
    for path in workspace.mechanisms.glob(f"*{SUFFIX}"):
        if f'"{path.name.removesuffix(SUFFIX)}"' not in in_use:
            path.unlink()
