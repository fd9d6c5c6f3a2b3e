"""Call one function or class of a program on many inputs."""

import json
import os
import sys
from functools import partial
from typing import Any

from authoring.sandbox.guest.discarding import Discarded
from authoring.sandbox.guest.loading import load_program
from authoring.sandbox.guest.scripts import new_module
from authoring.sandbox.guest.timing import calls_begun
from authoring.sandbox.guest.withholding import withhold
from authoring.values import calls
from authoring.values.convention import Convention
from authoring.values.state import saved_state

_encode = json.JSONEncoder(check_circular=False).encode


def handle(request: dict[str, Any]) -> int:
    return _call_each(Convention.from_json(request.pop("convention")), **request)


def _call_each(
    convention: Convention, source: Any, entry: str, inputs: str, steps: int, withheld: str, result_bytes: int
) -> int:
    """Write lines of JSON: why the program did not load, or an empty text and then each input's result."""
    with open(os.dup(1), "wb") as channel:

        def send(value: Any) -> None:
            line = _encode(value).encode()
            channel.write(line + b"\n" if len(line) <= result_bytes else b'"returned non-JSON"\n')
            channel.flush()  # the next call may never end
            calls_begun[0] += 1

        os.dup2(2, 1)  # the caller discards what the program prints
        all_args, namespace = json.loads(inputs), new_module("candidate")
        if withheld:
            withhold(withheld)
        problem = _load(source, entry, namespace)
        send(problem[:500])
        restore_state, discarded = saved_state(), Discarded()
        for args in [] if problem else all_args:
            restore_state()
            sys.stdout = sys.stderr = Discarded() if discarded.closed else discarded
            if entry == "accept":
                send(_decision(convention, args, namespace))
            else:
                call = partial(convention.outcome, namespace[entry], args, namespace)
                send(calls.within_steps(steps, namespace, call) if steps else call())
    return 0


def _load(source: Any, entry: str, namespace: dict[str, Any]) -> str:
    try:
        load_program(source, entry, namespace)
    except BaseException as error:
        return f"loading it raised {type(error).__name__}: {error}"
    kind = "function" if entry in ("solve", "accept") else "class"
    return "" if callable(namespace.get(entry)) else f"it does not define a {kind} `{entry}`"


def _decision(convention: Convention, triple: list[Any], namespace: dict[str, Any]) -> bool | str:
    args, actual, expected = triple
    try:
        return convention.accepted(namespace["accept"], args, actual, expected, namespace)
    except BaseException as error:
        return f"raised {type(error).__name__}: {error}"[:500]
