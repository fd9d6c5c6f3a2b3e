"""`score --keep`: save a candidate that only the search caught, so that mining stores a check for it."""

from pathlib import Path

from authoring.cases.case import Case
from authoring.errors import bad_input
from authoring.files import shown, write_file
from authoring.scoring.harness import Harness
from authoring.scoring.judging import FailedCheck, Trial
from authoring.scoring.statements import parsing
from authoring.source.program import Program
from authoring.spec.workspace import Workspace
from authoring.values import sha256, to_json

NOT_ONE_FILE = "its changes to the package don't fit in one file of wrong/; add its input to `examples` instead"


def can_be_kept(harness: Harness, program: Program, *, sandbox: bool) -> bool:
    """A file of wrong/ that does not load would stop all mining of its mechanism."""
    if not program.is_package:
        return True
    harness = harness.in_project
    try:
        with parsing:
            kept = harness.fixed.patched(program.code, is_whole=False)
    except SyntaxError:
        return False
    return Trial(harness, kept, sandbox=sandbox).verdict == "repaired"


def require_mechanism(workspace: Workspace, case: Case) -> Path:
    [name] = workspace.select([case.provenance.mechanism])
    if not (folder := workspace.mechanisms / name).is_dir():
        raise bad_input(f"is missing, so --keep has nowhere to save a wrong repair of {case.id}", shown(folder))
    return folder


def keep(workspace: Workspace, case: Case, program: Program, failure: FailedCheck, model: str = "") -> Path:
    """A file is named for its input, so many candidates that share a mistake add one check.

    Its first line makes the mechanism run in the sandbox from then on, as the candidate did.
    """
    arguments = to_json(failure.args)
    path = require_mechanism(workspace, case) / "wrong" / f"found-{sha256(arguments)[:10]}.py"
    with workspace.locked(lambda message: None):
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            author = " ".join(model.split()) or "a scored candidate"
            write_file(
                path, f"# written_by: {author}\n# Wrong for the arguments: {arguments}\n{program.code.rstrip()}\n"
            )
    return path
