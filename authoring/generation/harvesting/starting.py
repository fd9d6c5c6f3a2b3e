"""`new NAME --function`: one function or class as a mechanism that has no faults yet."""

import difflib
from pathlib import Path

from authoring.errors import bad_input, failure
from authoring.files import read_python
from authoring.generation.harvesting import writing
from authoring.generation.harvesting.converting import loaded, modelled
from authoring.generation.harvesting.finding.definitions import SourceModule
from authoring.generation.harvesting.projects.source import CodeSource
from authoring.generation.harvesting.targets import SuiteCalls, Unfit
from authoring.source.text import Definition
from authoring.spec.scaffold import Scaffold, place_mechanism, require_name
from authoring.spec.workspace import SPEC_FILE, Workspace


def start_from_function(root: Path, name: str, function: str) -> Scaffold:
    """`function` is `FILE.py::NAME`."""
    require_name(name)
    place, _, wanted = function.rpartition("::")
    if not place or not wanted:
        raise bad_input(f"--function is `{function}`; write it as FILE.py::FUNCTION")
    path, workspace = Path(place), Workspace(root.absolute())
    read_python(path)  # says why, if it is no Python file
    source = CodeSource(place, (), workspace)
    module = SourceModule(source, source.copy.modules[0])
    nodes = {node.name: node for node in module.file.tree.body if isinstance(node, Definition)}
    if wanted not in nodes:
        hint = "".join(f"; did you mean `{each}`?" for each in difflib.get_close_matches(wanted, nodes, 1))
        raise bad_input(f"defines no function or class `{wanted}` at its top level{hint}", path)
    try:
        target = module.target(nodes[wanted], SuiteCalls(), None, is_copied=True)
        model = modelled(target)
        files = writing.code_files(target, model) | {SPEC_FILE: writing.spec_text(target, model, {})}
        loaded(name, files, target)
    except Unfit as unfit:
        raise failure(
            f"`{wanted}` {unfit.skip.reason}. {unfit.skip.cause.advice}", path, nodes[wanted].lineno
        ) from None
    return place_mechanism(workspace, name, files, f"from {function}")
