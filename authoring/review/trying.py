"""`try`: each stage's result for one input."""

from typing import Any

from authoring import limits, runtime
from authoring.errors import bad_input
from authoring.files import parse_json
from authoring.review.yaml_writing import add_to_spec
from authoring.running.programs import call_each
from authoring.source.lifting import lift
from authoring.source.module import Module
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import Workspace
from authoring.values import to_json

_NEVER_EXPECTED = ("did not return", "returned non-JSON")


def try_input(workspace: Workspace, target: str, text: str, keep: str | None) -> dict[str, Any]:
    """`target` is NAME or NAME/FAULT. With `keep`, the input becomes an example of it under that label."""
    name, _, only = target.removeprefix("mechanisms/").rstrip("/").partition("/")
    mechanism = load_mechanism(workspace, *workspace.select([name]))
    faults = [fault for fault in mechanism.faults if only in ("", fault.name)]
    if only and not faults:
        known = ", ".join(fault.name for fault in mechanism.faults) or "none"
        raise bad_input(f"has no fault `{only}`; its faults are {known}", mechanism.spec_path)
    args = _arguments(text, mechanism)
    expected = _result(mechanism, mechanism.reference, args)
    is_valid = _is_valid(mechanism, args)

    def judged(code: str) -> dict[str, Any]:
        actual = _result(mechanism, code, args)
        if not mechanism.accept:
            return {"actual": actual, "passed": runtime.equal(actual, expected)}
        decision = call_each(mechanism.accept, [to_json([args, actual, expected])], entry="accept")
        return {"actual": actual, "passed": decision.values == [True]}

    stages = {fault.name: {"broken": judged(fault.broken), "attempt": judged(fault.attempt)} for fault in faults}
    if keep is not None:
        if expected in _NEVER_EXPECTED or is_valid is False:
            reason = "`valid` rejects it" if is_valid is False else f"the reference {expected}"
            raise bad_input(f"this input cannot be an example: {reason}")
        example = {"label": keep, "args": args, "expected": expected}
        with workspace.locked():
            add_to_spec(workspace, name, ["faults", only, "examples"] if only else ["examples"], [example])
    return {"args": args, "valid": is_valid, "fixed": expected, "faults": stages}


def _arguments(text: str, mechanism: Mechanism) -> list[Any]:
    args = parse_json(text, "the input")
    if not isinstance(args, list) or not isinstance(runtime.outcome(lambda: args, []), list):
        raise bad_input(f"the input must be a JSON list of the arguments [{mechanism.signature}], without NaN")
    return args


def _result(mechanism: Mechanism, code: str, args: list[Any]) -> Any:
    results = call_each(code, [to_json(args)], steps=mechanism.steps, cpu_seconds=limits.cpu_seconds(mechanism.steps))
    if results.timed_out:
        return "did not return"
    if results.problem:
        raise bad_input(f"a stage gave no result: {results.problem}", mechanism.model_path)
    return results.values[0]


def _is_valid(mechanism: Mechanism, args: list[Any]) -> bool | None:
    """None without `valid`, or if it needs more than the standard library."""
    if not mechanism.has_valid:
        return None
    code = lift(Module(mechanism.model), "valid") + "\ndef is_valid_input(*args):\n    return bool(valid(*args))\n"
    values = call_each(code, [to_json(args)], entry="is_valid_input").values
    return values[0] is True if values else None
