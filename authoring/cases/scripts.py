"""The text of a fault's reproducer scripts."""

import ast
import re
from functools import cache

from jinja2 import StrictUndefined, Template

from authoring.cases.literals import table_literal
from authoring.resources import TEMPLATES
from authoring.source.formatting import formatted
from authoring.source.text import parse
from authoring.spec.mechanism import Fault, Mechanism, Table
from authoring.spec.stages import runtime_module

_TEMPLATE: Template = Template(
    (TEMPLATES / "script.py.jinja").read_text(encoding="utf-8"),
    undefined=StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
)


@cache
def _runtime_parts() -> dict[str, str]:
    return {
        statement.node.name: formatted(statement.text + "\n").rstrip()
        for statement in runtime_module().statements
        if isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
    }


def _runtime(*entries: str) -> str:
    names = set().union(*(runtime_module().needed_by(entry)[1] for entry in entries))
    return "\n\n\n".join(code for name, code in _runtime_parts().items() if name in names)


def warm_up() -> None:
    """Format the runtime once in a fork server, rather than once in each of its forks."""
    _runtime_parts()


def _prints_on_load(code: str) -> bool:
    runs_code = any(not isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom) for node in parse(code).body)
    return runs_code and re.search(r"\b(print|stdout|stderr)\b", code) is not None


class Scripts:
    """Everything but `N` and the stage's code is decided once, for the whole fault."""

    def __init__(self, mechanism: Mechanism, fault: Fault, table: Table, *, guarded: bool, beyond_ascii: bool) -> None:
        self.code = {stage: formatted(code) for stage, code in mechanism.stages(fault).items()}
        self.accept = formatted(mechanism.accept) if mechanism.accept else None
        self._shared = {
            "table": table_literal(table),
            "accept": self.accept and self.accept.rstrip(),
            "runtime": _runtime("outcome_within" if guarded else "outcome", "accepted" if self.accept else "equal"),
            "steps": mechanism.steps if guarded else 0,
            "prints_on_load": any(map(_prints_on_load, [*self.code.values(), self.accept or ""])),
            "beyond_ascii": beyond_ascii,
        }

    def text(self, stage: str, variant: int) -> str:
        return _TEMPLATE.render(self._shared, variant=variant, code=self.code[stage].rstrip())
