"""The lines of the reference that no input reaches. It runs in a worker."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from authoring import limits
from authoring.errors import Problem
from authoring.oracle.oracle import Oracle
from authoring.oracle.reach import Reach
from authoring.oracle.runner import Loaded
from authoring.oracle.samples import Sample
from authoring.spec.package_model import model_of

_TRACING_FRAMES = 20
_LINES_SHOWN = 5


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
    return _in_package(oracle, samples) if oracle.mechanism.program.is_package else _in_model(oracle, samples)


def _in_package(oracle: Oracle, samples: list[Sample]) -> Iterator[Problem]:
    """Only in the reference's own definition, since its helpers serve other callers too."""
    mechanism, reach = oracle.mechanism, Reach(oracle.reference, samples)
    if (unit := reach.entry_unit(mechanism.program.entry)) is None:
        return
    lines, blocks = oracle.units[unit].split("\n"), oracle.reference.block_of_line[unit]
    first_lines = {blocks[line]: line for line in sorted(blocks, reverse=True) if blocks[line] not in reach.blocks}
    if code := [lines[line - 1].strip() for line in sorted(first_lines.values())]:
        message = f"no input reaches these lines of `{mechanism.program.entry}`:"
        message += "".join(f"\n    {line}" for line in code[:_LINES_SHOWN])
        if len(code) > _LINES_SHOWN:
            message += f"\n    ... and {len(code) - _LINES_SHOWN} more"
        yield Problem(message, mechanism.model_path, mechanism.model_lines["inputs"], "warning")


def _in_model(oracle: Oracle, samples: list[Sample]) -> Iterator[Problem]:
    mechanism, runner, reached = oracle.mechanism, oracle.runner, set[int]()
    model = model_of(mechanism)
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
