"""The text of a fault's reproducer scripts."""

import ast
import builtins
import re
import textwrap
from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, StrictUndefined, Template

from authoring.cases.script_runtime import global_names, plain_runtime, runtime_code
from authoring.cases.tables import table_literal
from authoring.resources import TEMPLATES
from authoring.source.formatting import formatted
from authoring.source.scopes import uses
from authoring.source.text import parse
from authoring.spec.mechanism import Fault, Mechanism, Table
from authoring.values.convention import Convention

_INDENT = " " * 4
_SHARED_STATE = re.compile(r"\b([gs]etcontext|random|setrecursionlimit)\b")


@cache
def _template(name: str) -> Template:
    text = (TEMPLATES / f"{name}.py.jinja").read_text(encoding="utf-8")
    return Environment(undefined=StrictUndefined, keep_trailing_newline=True, trim_blocks=True).from_string(text)


def warm_up() -> None:
    """Prepare the usual template and runtime once in a fork server, rather than once in each of its forks."""
    _template("script")
    plain_runtime("outcome_within", "accepted")


def _prints_on_load(code: str) -> bool:
    if not re.search(r"\b(print|stdout|stderr)\b", code):
        return False
    return any(not isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom) for node in parse(code).body)


class Options(NamedTuple):
    guarded: bool
    """Steps are counted, as a stage does not return on some check."""
    beyond_ascii: bool
    """The script sets its output's encoding."""
    restores_state: bool
    """What one check leaves behind is undone. Format 1 does it only where that changes what a script prints."""


class Scripts:
    """Everything but `N` and the stage's code is decided once, for the whole fault."""

    def __init__(
        self, mechanism: Mechanism, fault: Fault, table: Table, convention: Convention, options: Options
    ) -> None:
        self.options = options
        self.code = {stage: formatted(code) for stage, code in mechanism.stages(fault).items()}
        self.accept = formatted(mechanism.accept) if mechanism.accept else None
        programs = [*self.code.values(), self.accept or ""]
        self._template = _template("script" if convention.is_plain else "script-2")
        self._shared: dict[str, Any] = {
            **options._asdict(),
            "table": table_literal(table, convention),
            "accept": self.accept and self.accept.rstrip(),
            "steps": mechanism.steps if options.guarded else 0,
            "prints_on_load": any(map(_prints_on_load, programs)),
        }
        if convention.is_plain:
            entries = ["outcome_within" if options.guarded else "outcome", "accepted" if self.accept else "equal"]
            self._shared["runtime"] = plain_runtime(*entries, *["saved_state"] * options.restores_state)
        else:
            self._shared |= _format_2_parts(self._shared, convention, programs)
        self.restoring_state: Scripts | None = None
        """The same with `restores_state`, if the code may need it."""
        if not options.restores_state and any(map(_SHARED_STATE.search, programs)):
            self.restoring_state = Scripts(mechanism, fault, table, convention, options._replace(restores_state=True))

    def text(self, stage: str, variant: int) -> str:
        return self._template.render(self._shared, variant=variant, code=self.code[stage].rstrip())


def _format_2_parts(shared: dict[str, Any], convention: Convention, programs: list[str]) -> dict[str, Any]:
    check = _template("script-2-check").render(shared, convention=convention)
    entries = global_names(check) | global_names(shared["table"])
    runtime = runtime_code(convention, entries)
    bound = {
        use.name for code in programs for node in parse(code).body for use in uses(node) if use.is_global and use.binds
    }
    if hidden := sorted(bound & vars(builtins).keys() & (entries | global_names(runtime))):
        runtime = f"from builtins import {', '.join(hidden)}\n{runtime}"
    return {
        "runtime": textwrap.indent(runtime, _INDENT).rstrip(),
        "check": textwrap.indent(check, _INDENT).rstrip(),
        "table": textwrap.indent(shared["table"], _INDENT).lstrip(),
        "class_name": convention.class_name,
    }
