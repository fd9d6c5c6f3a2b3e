"""The other solutions of a mechanism, in right/ and wrong/."""

import re
import textwrap
from pathlib import Path

from authoring.errors import bad_input
from authoring.files import read_python, shown
from authoring.source.fingerprint import fingerprint
from authoring.source.module import Module
from authoring.source.program import Program
from authoring.source.text import syntax_error
from authoring.source.versions import why_invalid
from authoring.spec.mechanism import Solution


def read_solution(folder: Path, name: str, entry: str, package: Program | None = None) -> Solution:
    """A bare function or class, or a whole script. `entry` is the name that it must define.

    In a package, it may also be changed definitions under their own names.
    """
    path = folder / name
    code = read_python(path)
    written_by = re.match(r"# written_by: *(\S.*)", code)
    if code.lstrip("\n").startswith((" ", "\t")):
        code = textwrap.dedent(code)
    if error := syntax_error(code):
        raise bad_input(why_invalid(code, error), shown(path), error.lineno)
    module = Module(code)
    if package and module.defines(package.entry):
        code = package.patched(code, is_whole=False).code
    elif not module.defines(entry):
        raise bad_input(f"does not define `{entry}`, as every solution must", shown(path), 1)
    digest = fingerprint("".join(each.text + "\n" for each in module.statements))
    return Solution(name, shown(path), code, digest, written_by[1].strip() if written_by else "")
