"""`try`: each stage's result for one input."""

import json
from contextlib import suppress
from typing import Any

from authoring import limits, runtime
from authoring.errors import bad_input
from authoring.files import parse_json
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.jobs import run_job
from authoring.sandbox.programs import Results, call_each
from authoring.source.program import Program
from authoring.spec.examples import with_calls_as_lists
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.package_model import model_of
from authoring.spec.python_values import wire_of
from authoring.spec.workspace import Workspace
from authoring.spec.yaml_writing import add_to_spec, example_entry
from authoring.values import to_json
from authoring.values.wire import split_tag

_NEVER_EXPECTED = ("did not return", "returned non-JSON")


def try_input(workspace: Workspace, target: str, text: str, keep: str | None) -> dict[str, Any]:
    """`target` is NAME or NAME/FAULT. With `keep`, the input becomes an example of it under that label."""
    name, _, only = target.removeprefix("mechanisms/").rstrip("/").partition("/")
    mechanism = load_mechanism(workspace, *workspace.select([name]))
    faults = [fault for fault in mechanism.faults if only in ("", fault.name)]
    if only and not faults:
        known = ", ".join(fault.name for fault in mechanism.faults) or "none"
        raise bad_input(f"has no fault `{only}`; its faults are {known}", mechanism.spec_path)
    convention = mechanism.convention
    args = _arguments(text, mechanism)
    expected = _result(mechanism, mechanism.reference, args)
    is_valid, doubt = run_job("authoring.oracle.standing:standing", mechanism, args, confined=mechanism.is_foreign)

    def judged(code: str) -> dict[str, Any]:
        actual = _result(mechanism, code, args)
        return {"actual": actual, "passed": _passes(mechanism, args, actual, expected)}

    stages = {
        fault.name: {"broken": judged(fault.broken)} | ({"attempt": judged(fault.attempt)} if fault.attempt else {})
        for fault in faults
    }
    if keep is not None:
        if expected in _NEVER_EXPECTED or is_valid is False:
            reason = "`valid` rejects it" if is_valid is False else f"the reference {expected}"
            raise bad_input(f"this input cannot be an example: {reason}")
        if doubt:
            raise bad_input(f"no check may demand {doubt}")
        example = example_entry(convention, keep, args, expected)
        with workspace.locked():
            add_to_spec(workspace, name, ["faults", only, "examples"] if only else ["examples"], [example])
    tried = {"args": args, "valid": is_valid, "fixed": expected, "faults": stages} | ({"doubt": doubt} if doubt else {})
    convention = convention.needed_for([expected])
    return tried if convention.is_plain else tried | {"convention": convention.to_json()}


def _arguments(text: str, mechanism: Mechanism) -> list[Any]:
    convention, signature = mechanism.convention, mechanism.signature
    is_python = convention.values == "python"
    args = _python_value(text, mechanism) if is_python else runtime.as_result(parse_json(text, "the input"))
    if convention.class_name and not _are_calls(args):
        example = '[[3], [["add", "a"], ["top"]]]'
        raise bad_input(f"the input must be the arguments [{signature}] and a list of calls, as in {example}")
    if not isinstance(args, list):
        wanted = "a list of the arguments [{}]" if is_python else "a JSON list of the arguments [{}], without NaN"
        raise bad_input(f"the input must be {wanted.format(signature)}")
    return args


def _python_value(text: str, mechanism: Mechanism) -> Any:
    with suppress(ValueError, RecursionError):  # Python reads some of JSON's escapes otherwise
        return mechanism.convention.encode(json.loads(text))
    try:
        wire = wire_of(text, model_of(mechanism).definitions)
    except ValueError as error:
        raise bad_input(f"the input cannot be read: {error}") from None
    tag, _, items = split_tag(wire)
    args = items if tag == "tuple" else wire
    return with_calls_as_lists(args) if mechanism.convention.class_name and isinstance(args, list) else args


def _are_calls(args: Any) -> bool:
    match args:
        case [[*_] | None, [*calls]]:
            return all(isinstance(call, list) and call and isinstance(call[0], str) for call in calls)
    return False


def _call(mechanism: Mechanism, program: Program, args: list[Any], **options: Any) -> Results:
    sandbox = chosen_sandbox(mechanism.is_foreign)
    return call_each(program, [to_json(args)], sandbox=sandbox, convention=mechanism.convention, **options)


def _result(mechanism: Mechanism, code: str, args: list[Any]) -> Any:
    program, steps = mechanism.program.patched(code), mechanism.steps
    results = _call(mechanism, program, args, steps=steps, cpu_seconds=limits.cpu_seconds(steps))
    if results.timed_out:
        return "did not return"
    if results.problem:
        raise bad_input(f"a stage gave no result: {results.problem}", mechanism.model_path)
    return results.values[0]


def _passes(mechanism: Mechanism, args: list[Any], actual: Any, expected: Any) -> bool:
    if not mechanism.accept:
        return mechanism.convention.equal(actual, expected)
    judge = Program.single(mechanism.accept, "accept", mechanism.requirements)
    results = _call(mechanism, judge, [args, actual, expected], entry="accept")
    decision = results.problem or results.values[0]
    if not isinstance(decision, bool):
        message = f"`accept` gave no decision on {mechanism.convention.brief(actual)}: {decision}"
        raise bad_input(message, mechanism.model_path, mechanism.model_lines["accept"])
    return decision
