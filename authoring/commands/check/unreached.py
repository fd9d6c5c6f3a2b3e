"""The lines of the reference that no input reaches. It runs in a worker."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from authoring import limits
from authoring.errors import Problem
from authoring.oracle.oracle import Oracle
from authoring.oracle.runner import Loaded
from authoring.oracle.samples import Sample
from authoring.spec.stages import Model

_TRACING_FRAMES = 20


@contextmanager
def _noting_lines(reached: set[int]) -> Iterator[None]:
    def note(frame: Any, event: str, arg: Any) -> Any:
        if frame.f_code.co_filename != "model.py":
            return None
        reached.add(frame.f_lineno)
        return note

    sys.settrace(note)
    try:
        yield
    finally:
        sys.settrace(None)


def unreached_lines(oracle: Oracle, samples: list[Sample]) -> Iterator[Problem]:
    mechanism, runner, reached = oracle.mechanism, oracle.runner, set[int]()
    model = Model(mechanism.model, mechanism.classes)
    module, code_object = model.module, compile(mechanism.model, "model.py", "exec", dont_inherit=True)
    with _noting_lines(reached):  # a helper may do its work at import
        namespace = runner.execute([code_object], 6 * limits.IMPORT_SECONDS)

    def traced(*args: Any) -> None:
        with _noting_lines(reached):
            mechanism.convention.outcome(namespace["reference"], list(args), namespace)

    program = Loaded(traced)
    # Inputs that ran the same blocks ran the same lines.
    for sample in {sample.blocks: sample for sample in reversed(samples)}.values():
        runner.run(program, sample.frozen, runner.steps, limits.GIVEN_DEPTH + _TRACING_FRAMES)
    for index in module.needed_by(model.root)[0]:
        for statement in _first_unreached(module.nodes[index], reached):
            code = module.source.lines[statement.lineno - 1].strip()
            message = f"no input reaches this line of the reference: {code}"
            yield Problem(message, oracle.mechanism.model_path, statement.lineno, "warning")


def _first_unreached(node: ast.AST, reached: set[int]) -> Iterator[ast.stmt]:
    """The first statement of each block that never ran."""
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        block = getattr(node, field, None)
        for child in block if isinstance(block, list) else ():
            if isinstance(child, ast.stmt) and _never_ran(child, reached):
                yield child
                break
            yield from _first_unreached(child, reached)


def _never_ran(statement: ast.stmt, reached: set[int]) -> bool:
    # Python reports no line for these.
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    is_annotation = isinstance(statement, ast.AnnAssign) and not statement.value
    if is_docstring or is_annotation or isinstance(statement, ast.Global | ast.Nonlocal):
        return False
    return reached.isdisjoint(range(statement.lineno, (statement.end_lineno or statement.lineno) + 1))
