"""A function or class that may become a mechanism, and the reasons why one doesn't."""

import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from authoring.errors import AuthoringError
from authoring.generation.harvesting.evidence import Evidence
from authoring.licensing.attribution import Attribution
from authoring.source.program import Program
from authoring.source.text import SourceError
from authoring.spec.projects import Layout
from authoring.values import sha256


class Cause(Enum):
    """What is wrong, and what a person can do about it."""

    UNREADABLE = "is malformed", "Correct the file or the row."
    NO_DESCRIPTION = "has no description", "Add a docstring that says what it returns; it becomes the contract."
    THIRD_PARTY = "needs a third-party package", "Name it in the project's metadata, or pass --with."
    IMPURE = "uses I/O, the clock or randomness", "Pass what it reads as an argument."
    STATEFUL = "keeps state between calls", "Pass the state as an argument, or hold it in a class."
    UNREPEATABLE = "gives other results outside its tests", "Pass --with for a package that only its tests have."
    NOT_ALONE = "cannot be loaded", "See that its module can be imported, and defines what it uses."
    AMBIGUOUS = "allows several answers", "Start it with `new NAME --function`, and write an `accept`."
    NO_CALLS = "has no usable example", "Add a doctest or annotations, or pass --tests."
    UNCARRIABLE = "takes or gives what a check cannot hold", "Add an example with plain data."
    FAILS_TESTS = "fails its own tests", "Mend the code or the test."
    RUNAWAY = "hangs, crashes or is too slow", "Give it smaller examples."
    TOO_LARGE = "needs more code than a case can show", "Pass its large table as an argument."
    TRIVIAL = "is too trivial to hold a fault", "Nothing, unless more varied examples would reach more of its code."
    NO_BUG = "has no bug in its history", "Nothing. With --faults above 0, it gets machine-made ones."
    DIFFERS = "gives other results when installed", "Pass what it reads from its package's files as an argument."
    REPEATED = "was given twice", "Nothing; the first was used."
    UNMINED = "cannot be mined", "Start it with `new NAME --function`, and edit `inputs` and `valid`."

    @property
    def label(self) -> str:
        return str(self.value[0])

    @property
    def advice(self) -> str:
        return str(self.value[1])


@dataclass(frozen=True)
class Skip:
    cause: Cause
    detail: str = ""

    @property
    def reason(self) -> str:
        return f"{self.cause.label}: {self.detail}" if self.detail else self.cause.label


class Unfit(Exception):
    """Ends the work on one target."""

    def __init__(self, cause: Cause, detail: str = "") -> None:
        super().__init__(cause, detail)
        self.skip = Skip(cause, " ".join(detail.split()))


@contextmanager
def costing_only_itself() -> Iterator[None]:
    """Other people's code is endlessly varied, so a slip of ours with one target must not end the run."""
    try:
        yield
    except (Unfit, AuthoringError, OSError):
        raise
    except (SourceError, SyntaxError, RecursionError) as error:
        raise Unfit(Cause.NOT_ALONE, str(error)) from None
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        detail = f"fm-author itself failed; please report this: {error!r} at {Path(place.filename).name}:{place.lineno}"
        raise Unfit(Cause.UNMINED, detail) from None


class Test(NamedTuple):
    """Code that calls the target, with the names of `Target.code`."""

    source: str
    shown: str
    """As its author wrote it."""
    output: str | None = None
    """What a doctest prints."""
    is_binding: bool = True
    """Whether the target is to blame for a failure even if this doesn't call it."""
    flags: tuple[str, ...] = ()
    """A doctest's directives."""


class SuiteCalls(NamedTuple):
    """What a test suite shows of each definition, under `PATH::NAME` with the path resolved."""

    evidence: Mapping[str, Evidence] = {}
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Target:
    """All that a worker needs, so workers never read the source."""

    origin: str
    stored_origin: str
    """The same, without the place where this machine keeps the source."""
    name: str
    is_class: bool
    stem: str
    """What its mechanism is called, unless that name is taken."""
    category: str
    description: str
    attribution: Attribution
    program: Program
    """Its package, or else one file with all that it uses, where a function is called `reference`."""
    annotations: Mapping[str, Mapping[str, str]]
    """Those of its parameters, under `""`, or those of each documented or annotated method."""
    setup: tuple[str, ...] = ()
    """Further statements of its source that the tests use."""
    tests: tuple[Test, ...] = ()
    evidence: Evidence = Evidence()
    """Recorded from a test suite."""
    bug: str = ""
    """A known wrong version, as a function `given` to go after `code`."""
    layout: Layout | None = None
    standard_origin: str = ""
    is_library: bool = False
    """A solver sees its code and must keep its other behaviour. A dataset's task may be solved from its text alone."""
    precondition: str = ""
    """The source of a function `precondition`, which raises or returns False for arguments that are not valid."""
    precondition_text: str = ""
    """The same, as a sentence for the contract."""
    written_by: Mapping[str, str] = field(default_factory=dict)
    """The model that wrote its contract or its inputs, as the spec has it."""
    source_digest: str = ""
    """Its `digest` from before a model added to it."""

    @property
    def code(self) -> str:
        return self.program.code

    @property
    def entry(self) -> str:
        return self.program.entry

    @property
    def requirements(self) -> tuple[str, ...]:
        return self.program.requirements

    def with_calls(self, calls: Sequence[str]) -> "Target":
        """More example calls, as Python that uses `entry`. They show inputs, and say nothing of results."""
        return replace(self, tests=(*self.tests, *(Test(each, each, is_binding=False) for each in calls)))

    @property
    def digest(self) -> str:
        """The same wherever the source is kept."""
        return self.source_digest or sha256(ascii([self.stem, self.name, self.description, self.code, self.bug]))[:16]

    @property
    def evidence_digest(self) -> str:
        return sha256(ascii([self.annotations, self.setup, self.tests, self.evidence, self.precondition]))[:16]


@dataclass(frozen=True)
class Passed:
    """Something that is not harvested."""

    origin: str
    skip: Skip
