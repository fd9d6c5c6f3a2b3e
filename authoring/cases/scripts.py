"""The text of a fault's reproducer scripts."""

import builtins
import json
import re
import textwrap
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, StrictUndefined, Template

from authoring.cases.script_runtime import global_names, package_runtime, plain_runtime, runtime_code
from authoring.cases.tables import table_literal
from authoring.resources import TEMPLATES
from authoring.source.program import Program
from authoring.source.scopes import uses
from authoring.source.text import parse
from authoring.spec.mechanism import Table
from authoring.values.convention import Convention
from authoring.values.showing import literal

_INDENT = " " * 4
_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", "\r": r"\r", "\0": r"\x00"})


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
    steps: int
    """The limit at which a call is stopped, if a stage does not return on some check."""
    beyond_ascii: bool
    """The script sets its output's encoding."""
    restores_state: bool
    """What one check leaves behind is undone. A short script does it only where that changes what it prints."""


class Scripts:
    """Everything but `N` and the stage's code is decided once, for the whole fault."""

    def __init__(
        self,
        programs: Mapping[str, Program],
        accept: str | None,
        table: Table,
        convention: Convention,
        options: Options,
    ) -> None:
        self.options, broken = options, programs["broken"]
        self._code = {stage: _files(each) if each.is_package else each.code for stage, each in programs.items()}
        self._settings: dict[str, Any] = {
            **options._asdict(),
            "convention": convention,
            "package": broken if broken.is_package else None,
            "requirements": json.dumps(broken.requirements) if broken.requirements else "",
            "is_short": convention.has_short_script and not broken.is_package,
            "has_python_values": convention.values == "python",
            "class_name": None if broken.is_package else convention.class_name,
            "table": table_literal(table, convention),
            "accept": accept and accept.rstrip(),
        }
        self._settings["checking"] = _checking(self._settings, [*self._code.values(), accept or ""])

    def text(self, stage: str, variant: int) -> str:
        return _template("script").render(self._settings, variant=variant, code=self._code[stage].rstrip())


def _files(program: Program) -> str:
    """Those that the entry reaches come first, since the fault is there."""
    paths = dict.fromkeys([*(span.path for span in reversed(program.excerpt)), *program.files])
    return "FILES = {\n" + "".join(f"    {literal(path)}: {_quoted(program.files[path])},\n" for path in paths) + "}\n"


def _quoted(text: str) -> str:
    """A literal that can be edited as the file would be."""
    if not re.search(r"'''|[\r\0]|['\\]\Z", text):
        return f"r'''{text}'''"
    return f"'''{text.translate(_ESCAPES)}'''"


def _checking(settings: dict[str, Any], programs: list[str]) -> str:
    """The body of `run_checks`: what it needs of the runtime, and then the checks."""
    checks = _template("script-checks").render(settings)
    entries = global_names(f"def run_checks():\n{textwrap.indent(checks, _INDENT)}")
    runtime = plain_runtime(entries) if settings["is_short"] else runtime_code(settings["convention"], entries)
    if settings["package"]:
        runtime = f"{package_runtime()}\n\n{runtime}"
    if hidden := sorted(set().union(*map(_rebound_builtins, programs)) & (entries | global_names(runtime))):
        runtime = f"from builtins import {', '.join(hidden)}\n{runtime}"
    return textwrap.indent(f"{runtime}\n{checks}", _INDENT).rstrip()


def _rebound_builtins(code: str) -> set[str]:
    bound = {use.name for node in parse(code).body for use in uses(node) if use.is_global and use.binds}
    return bound & vars(builtins).keys()
