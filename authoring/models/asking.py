"""Ask a model, through a provider or through batch files, and never for a reply that the workspace has.

Work that needs a model is a `Dialogue`: a generator that yields requests and is sent their replies. Many advance
together, so that one round asks for all that can be asked. One whose replies are missing is dropped, and the next run
brings it to the same point from the kept replies. That is all there is to resuming.
"""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import shown
from authoring.models.batch_files import REQUESTS_FILE, RESULTS_FILE, read_results, write_requests
from authoring.models.kept import KeptReplies
from authoring.models.keys import without_keys
from authoring.models.messages import Failure, Reply, Request
from authoring.sandbox.tasks import Executors, Progress

if TYPE_CHECKING:
    from authoring.models.providers import Providers

Result = TypeVar("Result")
Dialogue = Generator[Sequence[Request], Sequence[Reply], Result]

_REASONS_SHOWN, _REASON_LENGTH = 3, 300


class Asker:
    """One command's requests. Use it in a `with`, after which `problems` says what is still unanswered."""

    def __init__(
        self, folder: Path, progress: Progress, *, batch: Path | None = None, max_requests: int | None = None
    ) -> None:
        self._kept, self._progress = KeptReplies(folder), progress
        self._batch, self._max_requests = batch, max_requests
        self._providers: Providers | None = None
        self._results, self.problems = read_results(batch) if batch else ({}, [])
        self._sent = 0
        self._unanswered: dict[str, Request] = {}
        self._failures: dict[str, str] = {}
        self._used: set[str] = set()
        self.new: list[Reply] = []
        self.written = 0
        """How many requests were left in the batch folder."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if self._providers:
            self._providers.close()
        for key, result in self._results.items():
            if isinstance(result, Reply):  # asked under other options, and the folder may be deleted now
                self._kept.add(key, _safe(result))
        if error is None and self._unanswered:
            self._report_unanswered()

    @property
    def reused(self) -> int:
        return len(self._used) - len(self.new)

    @property
    def is_waiting(self) -> bool:
        return bool(self._unanswered)

    def replies(self, requests: Iterable[Request]) -> dict[str, Reply]:
        """By key, those that could be had."""
        wanted = {request.key: request for request in requests if request.key not in self._unanswered}
        found = {key: reply for key in wanted if (reply := self._kept.get(key))}
        missing = [request for key, request in wanted.items() if key not in found]

        def note(request: Request, result: Reply | Failure) -> None:
            if isinstance(result, Failure):
                self._failures[request.key] = without_keys(result.reason)[:_REASON_LENGTH]
            else:
                self._kept.add(request.key, _safe(result), request)
                found[request.key] = self._kept.get(request.key) or result
                self.new.append(result)

        if self._batch:
            for request in missing:
                if result := self._results.pop(request.key, None):
                    note(request, result)
        elif due := missing[: None if self._max_requests is None else self._max_requests - self._sent]:
            providers = self._providers = self._providers or _providers()
            self._progress.start("Asking", len(due))

            def note_sent(request: Request, result: Reply | Failure) -> None:
                self._sent += 1
                note(request, result)
                self._progress.advance()

            providers.ask(due, note_sent)
        self._unanswered |= {request.key: request for request in missing if request.key not in found}
        self._used.update(found)
        return found

    def result(self, dialogue: Dialogue[Result]) -> Result | None:
        """None while a reply is missing."""
        try:
            requests = next(dialogue)
            while len(found := self.replies(requests)) == len({request.key for request in requests}):
                requests = dialogue.send([found[request.key] for request in requests])
        except StopIteration as end:
            result: Result = end.value
            return result
        return None

    def results(
        self, dialogues: Sequence[Dialogue[Result]], executors: Executors, activity: str
    ) -> Iterator[tuple[int, Result | AuthoringError]]:
        """The index and the result of each dialogue that comes to its end, by round and then in order."""

        def step(turn: tuple[int, Sequence[Reply] | None]) -> Sequence[Request] | StopIteration:
            index, replies = turn
            try:
                return next(dialogues[index]) if replies is None else dialogues[index].send(replies)
            except StopIteration as end:
                return end

        turns: list[tuple[int, Sequence[Reply] | None]] = [(index, None) for index in range(len(dialogues))]
        while turns:
            steps, asked = {}, {}
            self._progress.start(activity, len(turns))
            for (index, _), outcome in replace(executors, scheduler=None).map(step, turns):
                steps[index] = outcome
                self._progress.advance()
            for index, outcome in sorted(steps.items()):
                if isinstance(outcome, StopIteration | AuthoringError):
                    yield index, outcome.value if isinstance(outcome, StopIteration) else outcome
                else:
                    asked[index] = outcome
            found = self.replies(request for requests in asked.values() for request in requests)
            turns = [
                (index, [found[request.key] for request in requests])
                for index, requests in asked.items()
                if all(request.key in found for request in requests)
            ]

    def _report_unanswered(self) -> None:
        waiting = list(self._unanswered.values())
        for reason, count in Counter(self._failures.values()).most_common(_REASONS_SHOWN):
            self.problems.append(Problem(f"{count:,} of the requests failed: {reason}", kind="warning"))
        if self._batch and self._max_requests != 0:
            # A batch service takes one model in a file.
            due = [request for request in waiting if request.model == waiting[0].model][: self._max_requests]
            write_requests(self._batch, due)
            self.written = len(due)
            message = f"has {len(due):,} of the {len(waiting):,} unanswered requests"
            advice = f"put the replies in {shown(self._batch / RESULTS_FILE)}, and run this command again"
            self.problems.append(Problem(f"{message}; {advice}", shown(self._batch / REQUESTS_FILE), kind="notice"))
        else:
            stop = f"stopped at --max-requests {self._max_requests}, and " if self._sent == self._max_requests else ""
            message = f"{stop}{len(waiting):,} of the requests went unanswered; run this command again to ask for them"
            self.problems.append(Problem(message, kind="failure"))


def _safe(reply: Reply) -> Reply:
    """A refusal may be a server's error message."""
    return reply._replace(text=without_keys(reply.text)) if reply.ending == "refused" else reply


def _providers() -> "Providers":
    if not find_spec("inspect_ai"):
        raise bad_input("--model needs Inspect AI: pip install 'fm-author[inspect]', or pass --batch DIR")
    from authoring.models.providers import Providers

    return Providers()
