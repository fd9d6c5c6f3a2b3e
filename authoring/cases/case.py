"""A case: what scoring and publishing take. It reads a record of any format, in either edition, ours or foreign."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from authoring import limits
from authoring.cases import older_scripts, sharing
from authoring.cases.projects import stage_program
from authoring.cases.records import FORMAT, Record, checked_record, digest, is_ours, record_text, timeless
from authoring.cases.tables import read_table
from authoring.errors import bad_input
from authoring.files import parse_json, read_text, shown
from authoring.source.program import Program
from authoring.source.text import SourceError
from authoring.spec.mechanism import STAGES, Check, Table
from authoring.spec.projects import Layout
from authoring.values import sha256, to_json
from authoring.values.convention import Convention


class Prose(NamedTuple):
    title: str
    category: str
    abstract: str
    contract: str
    contract_signature: str
    relevance: str
    root_cause: str
    failed_approach: str
    repair: str
    """Empty where the edition holds the repair back."""
    method: str
    variant_policy: str
    limitations: str

    @property
    def family_title(self) -> str:
        """`MECHANISM: FAULT`, without the variant's number."""
        return re.sub(r" \u00b7 case \d+$", "", self.title)


class Provenance(NamedTuple):
    """What a record doesn't say is empty, or false."""

    created_by: str = ""
    license: str = ""
    mechanism: str = ""
    fault: str = ""
    source: str = ""
    origin: str = ""
    project: str = ""
    credit: str = ""
    dependencies: str = ""
    python: str = ""
    generated_at: str = ""
    format: int = 0
    seed: int = 0
    draft: bool = False
    machine_made: bool = False
    written_by: Mapping[str, str] = {}
    """The model that wrote the `contract`, `reference`, `inputs`, `broken`, `attempt` or `prose`."""
    real_stages: Sequence[str] = []
    """Those that the source really had."""
    repair_commit: str = ""
    """It leads to the repair, so no prompt has it, and no record that holds the repair back."""
    repair_date: str = ""


class Observation(NamedTuple):
    check: str
    actual: Any
    expected: Any
    passed: bool


class Verification(NamedTuple):
    """What a script did when its record was written."""

    exit_code: int
    passed: bool
    observations: list[Observation]
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Stage:
    """`broken`, `attempt` or `fixed`."""

    name: str
    script: str
    sha256: str
    """The script's hash, as the record states it."""
    program: Program
    verification: Verification

    @property
    def code(self) -> str:
        return self.program.code

    @property
    def around_code(self) -> tuple[str, str] | None:
        """The script before and after `code`. None if the script doesn't hold it in one piece."""
        before, code, after = self.script.partition("\n\n\n" + self.code)
        return (before + "\n\n\n", after) if code else None


@dataclass(frozen=True, eq=False)
class Case:
    """A record's parts are read when first asked for. One that is damaged raises `AuthoringError`, with the path."""

    record: Record = field(repr=False)
    """As it was read, with any fields that this release doesn't know. Take `whole()` of a case that will travel."""
    path: str = "the record"
    shared_folders: tuple[Path, ...] = ()
    """Where to look for what a slim record leaves out."""

    @classmethod
    def read(cls, path: Path) -> "Case":
        case = cls.parse(read_text(path, limits.JSON_FILE_BYTES), shown(path))
        return replace(case, shared_folders=sharing.folders_above(path))

    @classmethod
    def parse(cls, text: str, path: str = "the record") -> "Case":
        return cls(checked_record(parse_json(text, path), path, text), path)

    @property
    def text(self) -> str:
        """The record as a case.json."""
        return record_text(self.record)

    def whole(self, *, hidden: bool = True, project: bool = True) -> "Case":
        """The case with all that it shares put into its record, so that it verifies and scores with no other file.

        Without `hidden` it has no harness. Without `project` it has none, unless its scripts run in it.
        """
        if "shared" not in self.record:
            return self
        self._require_digest()
        dropped = {"harness": not hidden, "project": not project and not self.carries_files}
        record = {key: value for key, value in self.record.items() if not dropped.get(key)}
        with self._reading():
            fields = {name: self._field(name) for name in record["shared"] if name.partition(".")[0] in record}
            return Case(sharing.with_fields(record, fields), self.path)

    def timeless(self) -> "Case":
        """The case without the times and the Python version that its digest leaves out."""
        return replace(self, record=timeless(self.record))

    @property
    def shared_files(self) -> dict[str, str]:
        """The text of each file that a slim record needs, by its path from the record's folder or one above it."""
        names = sorted(sharing.shared_names(self.record).items())
        files = [sharing.find_shared(name, held, self.shared_folders, self.path) for name, held in names]
        return {f"{sharing.SHARED_FOLDER}/{file.name}": file.text for file in files}

    @property
    def id(self) -> str:
        return str(self.record["id"])

    @property
    def family(self) -> str:
        return str(self.record["family"])

    @property
    def variant(self) -> int:
        return int(self.record["variant"])

    @property
    def evaluation_group(self) -> str:
        return str(self.record["evaluation_group"])

    @property
    def sha256(self) -> str:
        """The digest that the record states."""
        return str(self.record["sha256"])

    def has_digest(self, stated: object) -> bool:
        """Whether that is the digest of this record, or of the whole one that it stands for."""
        return stated == self.sha256 or stated in self._whole_digests

    @cached_property
    def _whole_digests(self) -> list[str]:
        return [self.whole(project=each).sha256 for each in {True, "project" not in self.record}]

    @property
    def is_ours(self) -> bool:
        return is_ours(self.record)

    @cached_property
    def matches_digest(self) -> bool:
        return digest(self.record) == self.sha256

    @property
    def is_open(self) -> bool:
        """Whether the public edition has the repair."""
        if "repair_access" in self.record:
            return bool(self.record["repair_access"] == "open")
        return self.record.get("visibility") == "public" and "repair" in self.record

    @property
    def needs_checks(self) -> bool:
        """Whether only a check tells what is right, so that a prompt must show it."""
        return bool(self.record.get("needs_checks"))

    @property
    def is_library(self) -> bool:
        """Whether its code is a package's. A public record says so too, though it may not say which."""
        return bool(self.record.get("library"))

    @property
    def is_foreign(self) -> bool:
        """Whether it runs other people's code or a model's, and so only in the sandbox."""
        provenance = self.provenance
        return bool(provenance.origin or provenance.written_by or self.requirements or "project" in self.record)

    @property
    def requirements(self) -> tuple[str, ...]:
        with self._reading():
            return tuple(map(str, self.record.get("requirements", ())))

    @property
    def mutation(self) -> Mapping[str, int] | None:
        return self.record.get("mutation")

    @property
    def difficulty(self) -> Mapping[str, int] | None:
        return self.record.get("difficulty")

    @cached_property
    def prose(self) -> Prose:
        return Prose(*(str(self.record.get(name, "")) for name in Prose._fields))

    @cached_property
    def provenance(self) -> Provenance:
        stored, defaults = self.record["provenance"], Provenance._field_defaults
        return Provenance(**{key: stored[key] for key in defaults if type(stored.get(key)) is type(defaults[key])})

    @cached_property
    def convention(self) -> Convention:
        return Convention.of(self.record)

    @cached_property
    def stages(self) -> dict[str, Stage]:
        """`broken`, `attempt` and, unless the edition holds it back, `fixed`."""
        with self._reading():
            return {name: self._stage(name) for name in STAGES if name in self.record["implementations"]}

    @property
    def broken(self) -> Stage:
        return self.stages["broken"]

    @property
    def attempt(self) -> Stage:
        return self.stages["attempt"]

    @property
    def fixed(self) -> Stage | None:
        return self.stages.get("fixed")

    @property
    def carries_files(self) -> bool:
        """Whether its scripts hold a package's files, rather than one program."""
        with self._reading():
            return "project" in self.record and bool(self.record["project"]["in_scripts"])

    @cached_property
    def projects(self) -> dict[str, Program]:
        """Each stage in the package that the case was harvested from. Empty if the record has no project."""
        if "project" not in self.record:
            return {}
        with self._reading():
            project = self.record["project"] | {"files": self._field("project.files")}
            stages = self.record["implementations"]
            return {name: stage_program(project, stage["project"]) for name, stage in stages.items()}

    @cached_property
    def layout(self) -> Layout | None:
        """Where the files of `projects` lie in their source."""
        with self._reading():
            return Layout(**self.record["project"]["layout"]) if "project" in self.record else None

    @cached_property
    def accept(self) -> str | None:
        """The code of the mechanism's judge, if it has one."""
        with self._reading():
            return self.record.get("accept") if self._holds_code else older_scripts.accept_code(self._broken_script)

    @cached_property
    def steps(self) -> int | None:
        """The limit at which the scripts stop a call, if they count steps."""
        if not self._holds_code:
            return older_scripts.step_limit(self._broken_script)
        with self._reading():
            return int(self.record.get("steps", 0)) or None

    @cached_property
    def table(self) -> Table:
        """The visible checks of all five variants, in wire forms."""
        with self._reading():
            return read_table(self._broken_script, self.convention)

    @property
    def checks(self) -> list[Check]:
        """This variant's visible checks."""
        return self.table[self.variant - 1]

    @property
    def has_harness(self) -> bool:
        return "harness" in self.record

    @cached_property
    def harness(self) -> Mapping[str, Any]:
        """The harness with all of its checks, as docs/formats.md has it. It is never given in part, or if changed."""
        if not self.has_harness:
            message = "has no harness, as public records don't; score against the full record, or pass --visible"
            raise bad_input(message, self.path)
        self._require_digest()
        with self._reading():
            stored = self.record["harness"]
            if stored["format"] not in range(1, FORMAT + 1):
                raise bad_input(f"has harness format {stored['format']!r}, which needs a newer fm-author", self.path)
            names = [name for name in self.record.get("shared", ()) if name.startswith("harness.")]
            return {**stored, **{name.removeprefix("harness."): self._field(name) for name in names}}

    @cached_property
    def hidden(self) -> list[Check]:
        """The hidden checks, which have no labels. A public case has none."""
        rows = self.harness["hidden"] if self.has_harness else []
        with self._reading():
            return [Check("", json.loads(row["args"]), json.loads(row["expected"])) for row in rows]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the code and checks that decide a verdict. Prose, labels and the record's format don't count."""
        harness = self.harness
        with self._reading():
            checks = [[[row["args"], row["expected"]] for row in harness[kind]] for kind in ("visible", "hidden")]
            parts = [part["checks"] for part in harness.get("parts", ())]
            code = [self.stages[name].code for name in ("broken", "fixed")]
            # What an author left to the defaults doesn't count, since a release may add to them.
            usual, stored = Convention().to_json(), replace(self.convention, rounding=False).to_json()
            convention = {key: value for key, value in stored.items() if value != usual[key]}
            return sha256(to_json([code, self.requirements, convention, harness["accept"], checks, parts]))[:32]

    @property
    def _holds_code(self) -> bool:
        return self.is_ours and self.provenance.format >= 3

    @property
    def _broken_script(self) -> str:
        return str(self.record["implementations"]["broken"]["source"])

    def _field(self, name: str) -> Any:
        return sharing.field_of(self.record, name, self.shared_folders, self.path)

    def _require_digest(self) -> None:
        if not self.matches_digest:
            raise bad_input("does not match its digest, so its harness cannot be trusted; emit it again", self.path)

    def _stage(self, name: str) -> Stage:
        script, run = self.record["implementations"][name], self.record["verification"][name]
        observations = [Observation(*(seen[key] for key in Observation._fields)) for seen in run["observations"]]
        verification = Verification(run["exit_code"], run["passed"], observations, run["stdout"], run["stderr"])
        return Stage(name, script["source"], script["sha256"], self._program(name), verification)

    def _program(self, name: str) -> Program:
        entry, script = self.convention.entry, self.record["implementations"][name]
        if not self._holds_code:
            return Program.single(older_scripts.stage_code(script["source"], entry), entry)
        if self.carries_files:
            return self.projects[name]
        return Program.single(self._field(f"implementations.{name}.code"), entry, self.requirements)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except SourceError as error:
            raise bad_input(str(error), self.path) from None
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise bad_input(f"is not a whole case record: {type(error).__name__}: {error}", self.path) from None
