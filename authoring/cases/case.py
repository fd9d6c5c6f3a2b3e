"""A case: what scoring and publishing take. It reads a record of any format, in either edition, ours or foreign."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from authoring import limits
from authoring.cases.records import Record, checked_record, digest, is_ours, record_text
from authoring.cases.script_parts import our_script_parts, read_table
from authoring.cases.stage_code import stage_code
from authoring.errors import bad_input
from authoring.files import parse_json, read_text, shown
from authoring.source.program import Program
from authoring.source.text import SourceError
from authoring.spec.mechanism import STAGES, Check, Table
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
    credit: str = ""
    dependencies: str = ""
    python: str = ""
    generated_at: str = ""
    seed: int = 0
    draft: bool = False
    machine_made: bool = False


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

    @classmethod
    def read(cls, path: Path) -> "Case":
        return cls.parse(read_text(path, limits.JSON_FILE_BYTES), shown(path))

    @classmethod
    def parse(cls, text: str, path: str = "the record") -> "Case":
        return cls(checked_record(parse_json(text, path), path, text), path)

    @property
    def text(self) -> str:
        """The record as a case.json."""
        return record_text(self.record)

    def whole(self) -> "Case":
        """The case with all of its checks in the record, so that it verifies and scores with no other file."""
        return self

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

    @cached_property
    def accept(self) -> str | None:
        """The code of the mechanism's judge, if it has one."""
        parts = our_script_parts(self._broken_script)
        with self._reading():
            return stage_code(self._broken_script, "accept") if parts and parts.has_accept else None

    @cached_property
    def steps(self) -> int | None:
        """The limit at which the scripts stop a call, if they count steps."""
        parts = our_script_parts(self._broken_script)
        return parts.steps if parts else None

    @cached_property
    def table(self) -> Table:
        """The visible checks of all five variants, in wire forms."""
        with self._reading():
            return read_table(self._broken_script)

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
        if not self.matches_digest:
            raise bad_input("does not match its digest, so its harness cannot be trusted; emit it again", self.path)
        with self._reading():
            stored: Mapping[str, Any] = self.record["harness"]
            if stored["format"] not in (1, 2):
                raise bad_input(f"has harness format {stored['format']!r}, which needs a newer fm-author", self.path)
        return stored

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
            programs = [self.stages[name].program.to_json() for name in ("broken", "fixed")]
            return sha256(to_json([programs, self.convention.to_json(), harness["accept"], checks, parts]))[:32]

    @property
    def _broken_script(self) -> str:
        return str(self.record["implementations"]["broken"]["source"])

    def _stage(self, name: str) -> Stage:
        script, run = self.record["implementations"][name], self.record["verification"][name]
        program = Program.single(stage_code(script["source"], self.convention.entry), self.convention.entry)
        observations = [Observation(*(seen[key] for key in Observation._fields)) for seen in run["observations"]]
        verification = Verification(run["exit_code"], run["passed"], observations, run["stdout"], run["stderr"])
        return Stage(name, script["source"], script["sha256"], program, verification)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except SourceError as error:
            raise bad_input(str(error), self.path) from None
        except (KeyError, TypeError, ValueError) as error:
            raise bad_input(f"is not a whole case record: {type(error).__name__}: {error}", self.path) from None
