"""Load a program as a module, in spite of the demonstration or the test table that follows its code."""

import ast
from typing import Any

from authoring.sandbox.guest.packages import Package

_FILE = "candidate.py"


def load_program(source: str | dict[str, Any], entry: str, namespace: dict[str, Any]) -> None:
    """Run every statement. Once `entry` is defined, one that raises or exits is passed over.

    No statement is left out, since only running a program shows which ones it needs.
    """
    if not isinstance(source, str):
        Package(source["files"], source["lenient"], namespace).load(source["modules"], source["entry"])
        return
    try:
        exec(compile(source, _FILE, "exec", dont_inherit=True), namespace)
    except BaseException as error:
        module_frame = error.__traceback__ and error.__traceback__.tb_next
        if entry not in namespace or not module_frame:
            raise
        statements = ast.parse(source).body
        failed, *rest = [each for each in statements if (each.end_lineno or 0) >= module_frame.tb_lineno]
        if _binds(failed, entry):
            raise
        futures = [each for each in statements if isinstance(each, ast.ImportFrom) and each.module == "__future__"]
        for statement in rest:
            try:
                exec(compile(ast.Module([*futures, statement], []), _FILE, "exec", dont_inherit=True), namespace)
            except BaseException:
                if _binds(statement, entry):
                    raise


def _binds(statement: ast.stmt, name: str) -> bool:
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return name in (getattr(statement, "name", None), *(getattr(target, "id", None) for target in targets))
