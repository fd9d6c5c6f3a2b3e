"""One loaded copy of the reference, in which changed functions take turns.

Mutants and drafts come in thousands, and nearly all change one function's body. Run here, each costs the compiling of
that function, however large its class or its package is.
"""

import __future__

import ast
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any

from authoring.oracle.blocks import MarkedProgram, Routine
from authoring.oracle.instrument import call_of, count_steps, functions_of
from authoring.oracle.runner import Loaded, Runner
from authoring.oracle.state import class_restorer
from authoring.oracle.units import compiled, compiled_unit
from authoring.source.diffs import hunks
from authoring.source.program import postpones_annotations
from authoring.source.text import Function

_KEEP = "_fm_keep"
# Any `for` but one that opens a line which ends in a colon.
_MAY_HAVE_COMPREHENSIONS = re.compile(r"(?m)\S *\bfor\b|\bfor\b.*[^:\n]$")


class SharedCopy:
    """Its methods may raise one of `LOAD_ERRORS`. `tables` are the units that `with_value` will be asked about."""

    def __init__(self, runner: Runner, reference: MarkedProgram, tables: Sequence[int] = ()) -> None:
        self.runner, self.reference = runner, reference
        self._functions: dict[tuple[int, int], FunctionType] = {}
        self._flags = __future__.annotations.compiler_flag if postpones_annotations(reference.code) else 0

        def keeper(unit: int, line: int) -> Callable[[FunctionType], FunctionType]:
            return lambda function: self._functions.setdefault((unit, line), function)

        codes = []
        for index, unit in enumerate(reference.units):
            # A function that is made beside a table leads to the table's module.
            tree = ast.parse(f"{unit}\n{_KEEP}({index}, 0)(lambda: None)" if index in tables else unit)
            for node in functions_of(tree):
                place = (ast.copy_location(ast.Constant(each), node) for each in (index, node.lineno))
                node.decorator_list.append(call_of(_KEEP, *place, like=node))
            codes.append(compiled(tree))
        self.program = runner.load(reference.units, codes, helpers={_KEEP: keeper})
        self.mend = class_restorer({id(f.__globals__): f.__globals__ for f in self._functions.values()}.values())
        """Undoes what changed code did to the copy's classes, and says whether it did anything."""

    def compiled(self, routine: Routine, text: str) -> tuple[FunctionType, CodeType] | None:
        """A routine's function, and the code of a new text for it, from its `def` on. None if that can't stand in."""
        function = self._functions[routine.unit, routine.lines[0]]
        *outer, name = function.__code__.co_qualname.split(".")
        # Inside its class, a method keeps its private names and `super()`.
        tree = ast.parse(f"class {outer[0]}:\n{text}" if outer else text)
        if len(tree.body) > 1 or (isinstance(tree.body[0], ast.ClassDef) and len(tree.body[0].body) > 1):
            return None
        count_steps(tree, has_comprehensions=bool(_MAY_HAVE_COMPREHENSIONS.search(text)))
        code = compile(tree, "<stage>", "exec", self._flags, dont_inherit=True)
        for part in (*outer, name):
            code = next(each for each in code.co_consts if isinstance(each, CodeType) and each.co_name == part)
        return (function, code) if code.co_freevars == function.__code__.co_freevars else None

    def with_value(self, unit: int, name: str, statement: str) -> Loaded:
        """The program, with another statement assigning that name. What was made from it at import stays as it was."""
        names, code = self._functions[unit, 0].__globals__, compiled_unit(statement)
        changed = dict(names)
        self.runner.patiently(lambda: exec(code, changed), self.runner.call_seconds)
        value = changed[name]

        def call(*args: Any) -> Any:
            original, names[name] = names[name], value
            try:
                return self.program.function(*args)
            finally:
                names[name] = original

        return replace(self.program, function=call)

    def load(self, patch: str) -> Loaded:
        """As `Runner.load`, which it falls back on unless the patch changes only the bodies of functions."""
        found = None
        with suppress(SyntaxError, KeyError):
            found = self._changed_functions(patch)
        if not found:
            return self.runner.load(patch)
        originals = [(function, function.__code__) for function, _ in found]

        def call(*args: Any) -> Any:
            for function, code in found:
                function.__code__ = code
            try:
                return self.program.function(*args)
            finally:
                for function, code in originals:
                    function.__code__ = code
                if self.mend:
                    self.mend()

        return replace(self.program, function=call)

    def _changed_functions(self, patch: str) -> list[tuple[FunctionType, CodeType]] | None:
        new = patch.split("\n")
        left, found, shift = hunks(self._lines, new), [], 0
        for node, routine in self._bodies:
            last = node.end_lineno or 0
            own = [each for each in left if node.body[0].lineno - 1 <= each.start and each.end <= last]
            if own and own[0] is left[0]:
                first, shift, left = node.lineno - 1 + shift, own[-1].new_end - own[-1].end, left[len(own) :]
                text = "\n".join(new[first : last + shift])
                self.runner.expect(text)
                # The copy resets only the state that the reference's own code can change.
                if "global " in text or "context" in text or not (swap := self.compiled(routine, text)):
                    return None
                found.append(swap)
        return None if left else found

    @cached_property
    def _lines(self) -> list[str]:
        return self.reference.code.split("\n")

    @cached_property
    def _bodies(self) -> list[tuple[Function, Routine]]:
        """The functions as written whose bodies have lines of their own, and didn't run at import."""
        pairs = zip(functions_of(ast.parse(self.reference.code)), self.reference.routines)
        return [
            (node, routine)
            for node, routine in pairs
            if not self._lines[node.body[0].lineno - 1][: node.body[0].col_offset].strip()
            and not self.reference.ran_at_import(routine)
        ]
