"""Problems to report, and the exceptions that carry them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["input", "failure", "warning", "notice"]
_EXIT_CODES: dict[Kind, int] = {"input": 2, "failure": 1, "warning": 0, "notice": 0}


@dataclass(frozen=True)
class Problem:
    """One finding and its place. `input` is bad input; `failure` is a check that did not hold."""

    message: str
    path: str = ""
    line: int | None = None
    kind: Kind = "input"

    @property
    def is_error(self) -> bool:
        return _EXIT_CODES[self.kind] > 0

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place}: {self.message}" if place else self.message


def exit_code(problems: Iterable[Problem]) -> int:
    return max((_EXIT_CODES[problem.kind] for problem in problems), default=0)


@dataclass
class Report:
    """What an operation did. One mechanism's or record's problems don't stop the others."""

    problems: list[Problem] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not any(problem.is_error for problem in self.problems)


class AuthoringError(Exception):
    """Anything that fm-author refuses or cannot do. `problems` says what and where."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class WorkerError(AuthoringError):
    """A worker could not do its job, through no fault of the code that it was given."""


def bad_input(message: str, path: object = "", line: int | None = None) -> AuthoringError:
    return AuthoringError(Problem(message, str(path), line))


def failure(message: str, path: object = "", line: int | None = None) -> AuthoringError:
    return AuthoringError(Problem(message, str(path), line, "failure"))
