"""Call a program whose mechanism goes beyond JSON in and JSON out. It has its own server, to keep the other light."""

from types import SimpleNamespace
from typing import Any

from authoring.sandbox.guest.outcomes import Discarded, as_line
from authoring.sandbox.guest.programs import Caller, call_each
from authoring.values import calls
from authoring.values.convention import Convention

# Scripts copy that module, and have no use for a fuller stream.
vars(calls)["io"] = SimpleNamespace(StringIO=Discarded)


class ConventionCaller(Caller):
    def __init__(self, convention: Convention) -> None:
        self.convention = convention

    def outcome(self, function: Any, args: Any, namespace: dict[str, Any], steps: int) -> bytes:
        def call() -> Any:
            return self.convention.outcome(function, args, namespace)

        return as_line(calls.within_steps(steps, namespace, call) if steps else call())

    def accepted(self, accept: Any, args: Any, actual: Any, expected: Any, namespace: dict[str, Any]) -> bool:
        return self.convention.accepted(accept, args, actual, expected, namespace)


def handle(request: dict[str, Any]) -> int:
    convention = Convention.from_json(request.pop("convention"))
    return call_each(ConventionCaller(convention), **request)
