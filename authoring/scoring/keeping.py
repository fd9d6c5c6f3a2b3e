"""`score --keep`: save a candidate that only the search caught, so that mining stores a check for it."""

import ast
from pathlib import Path

from authoring.cases.case import Case
from authoring.errors import bad_input
from authoring.files import shown, write_file
from authoring.scoring.harness import Harness
from authoring.scoring.judging import FailedCheck, Trial
from authoring.source.program import Program
from authoring.source.text import parse
from authoring.spec.workspace import Workspace
from authoring.values import sha256, to_json

NOT_ONE_FILE = "its changes to the package don't fit in one file of wrong/; add its input to `examples` instead"


def code_to_keep(harness: Harness, program: Program, *, sandbox: bool) -> str | None:
    """A file of wrong/ is laid over the package, and one that doesn't load there would stop all mining."""
    harness, code = harness.in_project, program.code
    if not harness.fixed.is_package:
        return code
    if not program.is_package and program.entry == harness.fixed.entry:
        code = _in_its_own_scope(code, program.entry)
    try:
        kept = harness.fixed.patched(code, is_whole=False)
    except SyntaxError:
        return None
    return code if Trial(harness, kept, sandbox=sandbox).verdict == "repaired" else None


def _in_its_own_scope(code: str, entry: str) -> str:
    """A lifted copy joins the names of several modules, so its statements can't take the places of theirs."""
    wrapper = parse(f"def _candidate():\n    return {entry}\n{entry} = _candidate()")
    assert isinstance(function := wrapper.body[0], ast.FunctionDef)
    function.body[:0] = [each for each in parse(code).body if getattr(each, "module", "") != "__future__"]
    return ast.unparse(wrapper)


def require_mechanism(workspace: Workspace, case: Case) -> Path:
    [name] = workspace.select([case.provenance.mechanism])
    if not (folder := workspace.mechanisms / name).is_dir():
        raise bad_input(f"is missing, so --keep has nowhere to save a wrong repair of {case.id}", shown(folder))
    return folder


def keep(workspace: Workspace, case: Case, code: str, failure: FailedCheck, model: str = "") -> Path:
    """A file is named for its input, so many candidates that share a mistake add one check.

    Its first line makes the mechanism run in the sandbox from then on, as the candidate did.
    """
    arguments = to_json(failure.args)
    path = require_mechanism(workspace, case) / "wrong" / f"found-{sha256(arguments)[:10]}.py"
    with workspace.locked(lambda message: None):
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            author = " ".join(model.split()) or "a scored candidate"
            write_file(path, f"# written_by: {author}\n# Wrong for the arguments: {arguments}\n{code.rstrip()}\n")
    return path
