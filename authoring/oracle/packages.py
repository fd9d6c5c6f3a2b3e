"""Load a package with instrumented statements in the place of its excerpt's."""

import __future__

import ast
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import groupby
from types import CodeType
from typing import Any

from authoring.oracle.units import Unit
from authoring.sandbox.guest.packages import PACKAGE_ROOT
from authoring.sandbox.packages import JobPackage
from authoring.source.program import Program, Span, postpones_annotations
from authoring.source.text import parse


class StagedPackage(JobPackage):
    """`codes` are the compiled `units` of a patch. The rest of each file is compiled once for all stages."""

    def __init__(
        self, reference: Program, units: Sequence[Unit], codes: Sequence[CodeType], helpers: dict[str, Any]
    ) -> None:
        statements = list(map(_statement, units))
        program = reference.with_solution("\n".join(units)) if reference.is_solution(statements) else reference
        super().__init__(program, helpers)
        self._codes, self._placement = codes, dict(zip(program.excerpt, program.placement(statements)))

    @property
    def excerpt_namespaces(self) -> list[dict[str, Any]]:
        return [vars(self.modules[name]) for name in self.program.modules]

    def execute(self, path: str, names: dict[str, Any]) -> None:
        names["__builtins__"] = self.builtins
        spans = tuple(span for span in self._placement if span.path == path)
        passed_over = (Exception, SystemExit) if self.lenient else ()
        for span, original in _parts(path, self.files.get(path, ""), spans, self.lenient):
            for index in self._placement[span] if span else [None]:
                with suppress(*passed_over):
                    exec(original if index is None else self._codes[index], names)


@cache
def _statement(unit: Unit) -> ast.stmt:
    return parse(unit).body[0]


@lru_cache(maxsize=4096)
def _parts(path: str, text: str, spans: tuple[Span, ...], one_by_one: bool) -> list[tuple[Span | None, CodeType]]:
    """A file, cut around the statements of the excerpt."""
    flags = __future__.annotations.compiler_flag if postpones_annotations(text) else 0
    span_of_line = {line + 1: span for span in spans for line in range(span.start, span.end)}

    def part_of(node: ast.stmt) -> tuple[Span | None, int]:
        span = span_of_line.get(node.lineno)
        return span, node.lineno if one_by_one and not span else 0

    return [
        (span, compile(ast.Module([*nodes], []), PACKAGE_ROOT + path, "exec", flags, dont_inherit=True))
        for (span, _), nodes in groupby(parse(text).body, part_of)
    ]
