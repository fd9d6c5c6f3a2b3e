"""The text of a fault's reproducer scripts."""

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
    for name in ("script", "script-checks"):
        _template(name)
    plain_runtime(frozenset())


class Options(NamedTuple):
    guarded: bool
    """Steps are counted, as a stage does not return on some check."""
    beyond_ascii: bool
    """The script sets its output's encoding."""
    restores_state: bool
    """What one check leaves behind is undone. A plain script does it only where that changes what a script prints."""


class Scripts:
    """Everything but `N` and the stage's code is decided once, for the whole fault."""

    def __init__(
        self, mechanism: Mechanism, fault: Fault, table: Table, convention: Convention, options: Options
    ) -> None:
        self.options = options
        self.code = {stage: formatted(code) for stage, code in mechanism.stages(fault).items()}
        self.accept = formatted(mechanism.accept) if mechanism.accept else None
        programs = [*self.code.values(), self.accept or ""]
        self._shared: dict[str, Any] = {
            **options._asdict(),
            "convention": convention,
            "is_short": convention.has_short_script,
            "has_python_values": convention.values == "python",
            "class_name": convention.class_name,
            "table": table_literal(table, convention),
            "accept": self.accept and self.accept.rstrip(),
            "steps": mechanism.steps if options.guarded else 0,
        }
        self._shared["checking"] = _checking(self._shared, programs)
        self.restoring_state: Scripts | None = None
        """The same with `restores_state`, if the code may need it."""
        if not options.restores_state and any(map(_SHARED_STATE.search, programs)):
            self.restoring_state = Scripts(mechanism, fault, table, convention, options._replace(restores_state=True))

    def text(self, stage: str, variant: int) -> str:
        return _template("script").render(self._shared, variant=variant, code=self.code[stage].rstrip())


def _checking(settings: dict[str, Any], programs: list[str]) -> str:
    """The body of `run_checks`: what it needs of the runtime, and then the checks."""
    checks = _template("script-checks").render(settings)
    entries = global_names(f"def run_checks():\n{textwrap.indent(checks, _INDENT)}")
    runtime = plain_runtime(entries) if settings["is_short"] else runtime_code(settings["convention"], entries)
    if hidden := sorted(set().union(*map(_rebound_builtins, programs)) & (entries | global_names(runtime))):
        runtime = f"from builtins import {', '.join(hidden)}\n{runtime}"
    return textwrap.indent(f"{runtime}\n{checks}", _INDENT).rstrip()


def _rebound_builtins(code: str) -> set[str]:
    bound = {use.name for node in parse(code).body for use in uses(node) if use.is_global and use.binds}
    return bound & vars(builtins).keys()
