"""`inputs` and `valid` for an imported mechanism, from the checks of its records."""

import ast
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from authoring.generation.inference.clues import Clues
from authoring.generation.inference.domain import Domain, Parameter, infer_domain
from authoring.generation.inference.rendering import class_inputs, function_inputs
from authoring.source.text import parse
from authoring.values.convention import Convention


def published_inputs(arguments: Sequence[Any], convention: Convention, code: str, contract: str) -> str:
    """`arguments` are wire forms, and `code` is the reference as a stage. It is not run."""
    calls, clues = [convention.decode(args, {}) for args in arguments], Clues("", contract, code)
    functions = {node.name: node for node in ast.walk(parse(code)) if isinstance(node, ast.FunctionDef)}
    if not convention.class_name:
        return function_inputs(_domain(functions.get("solve"), calls, clues, skip=0))
    by_method = defaultdict(list)
    for name, *args in (call for _, session in calls for call in session):
        by_method[name].append(args)
    constructor = _domain(functions.get("__init__"), [args for args, _ in calls], clues, skip=1)
    methods = {name: _domain(functions.get(name), each, clues, skip=1) for name, each in by_method.items()}
    return class_inputs(constructor, methods, max(len(session) for _, session in calls))


def _domain(function: ast.FunctionDef | None, calls: Sequence[list[Any]], clues: Clues, *, skip: int) -> Domain:
    """Arguments that not every call has are taken together, as `*rest`."""
    listed = [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs][skip:] if function else []
    count = min(map(len, calls))
    parameters = [Parameter(listed[at].arg if at < len(listed) else f"argument_{at + 1}") for at in range(count)]
    if all(len(call) == count for call in calls):
        return infer_domain(parameters, calls, clues)
    rows = [[*call[:count], call[count:]] for call in calls]
    return infer_domain([*parameters, Parameter("rest", is_variadic=True)], rows, clues)
