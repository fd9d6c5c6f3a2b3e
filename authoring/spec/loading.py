"""Read a workspace's settings and a mechanism's files, reporting every problem at once."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TypeVar

from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import read_python, shown
from authoring.source.module import Module
from authoring.source.text import SourceError
from authoring.spec.assembly import Assembly
from authoring.spec.imported import read_imported
from authoring.spec.mechanism import Mechanism, Settings
from authoring.spec.package_model import model_for
from authoring.spec.schema import MechanismSpec, SettingsSpec, validated
from authoring.spec.solutions import read_solution
from authoring.spec.source_file import SourceFile, read_source_file
from authoring.spec.workspace import IMPORTED_FILE, MODEL_FILE, NAME_RULE, SPEC_FILE, Workspace, is_name, solution_files
from authoring.spec.yaml_values import Document, read_document

Result = TypeVar("Result")


def load_settings(workspace: Workspace) -> Settings:
    path = workspace.settings_file
    _refuse_other_spelling(path)
    document = read_document(path) if path.exists() else None
    spec = validated(document, SettingsSpec) if document and document.value is not None else SettingsSpec()
    return Settings(**spec.model_dump(exclude={"format"}))


def load_mechanism(
    workspace: Workspace,
    name: str,
    *,
    spec_text: str | None = None,
    unfinished: bool = False,
    source: SourceFile | None = None,
) -> Mechanism:
    """`spec_text` stands in for mechanism.yaml and `source` for source.json, to try a change before it is saved.

    With `unfinished`, any fault may lack its attempt, as a draft may.
    """
    folder = workspace.mechanisms / name
    if not is_name(name):
        raise bad_input(f"cannot name a mechanism: {NAME_RULE}", shown(folder))
    problems: list[Problem] = []
    model_path = shown(folder / MODEL_FILE)
    tried = partial(_tried, problems, model_path)
    source = source or read_source_file(folder)
    program, layout = (source.program, source.layout) if source else (None, None)
    model = tried(lambda: model_for(read_python(folder / MODEL_FILE), program))
    document = tried(lambda: _spec_document(folder / SPEC_FILE, spec_text, model.definitions if model else None))
    spec = document and tried(lambda: validated(document, MechanismSpec))
    settings = tried(lambda: load_settings(workspace))
    tables = tried(lambda: read_imported(folder / IMPORTED_FILE))
    read = [
        tried(partial(read_solution, folder, file, model.entry, program)) for file in solution_files(folder) if model
    ]
    solutions = [solution for solution in read if solution]
    if document and model and (assembly := tried(lambda: Assembly(document, model, model_path, unfinished=unfinished))):
        if spec and settings and tables is not None:
            mechanism = tried(lambda: assembly.mechanism(name, spec, settings, tables, solutions, layout))
            if mechanism and not problems:
                return mechanism
        else:
            tried(assembly.check_stages)
            problems += assembly.problems
    raise AuthoringError(*sorted(dict.fromkeys(problems), key=lambda problem: (problem.path, problem.line or 0)))


def load_each(workspace: Workspace, names: Iterable[str]) -> tuple[list[Mechanism], list[Problem]]:
    """The mechanisms that load, and the problems of all."""
    load_settings(workspace)  # a fault here is reported once, not for each mechanism
    mechanisms, problems = [], list[Problem]()
    for name in names:
        try:
            mechanisms.append(load_mechanism(workspace, name))
            problems += mechanisms[-1].warnings
        except AuthoringError as error:
            problems += error.problems
    return mechanisms, problems


def _tried(problems: list[Problem], model_path: str, step: Callable[[], Result]) -> Result | None:
    """A step's result, or None once its problems are added to the list."""
    try:
        return step()
    except AuthoringError as error:
        problems += error.problems
    except SourceError as error:
        problems.append(Problem(str(error), model_path, error.line))
    except RecursionError:
        problems.append(Problem("is nested too deeply; split its longest expression or `elif` chain", model_path))
    return None


def _spec_document(path: Path, text: str | None, model: Module | None) -> Document:
    _refuse_other_spelling(path)
    document = read_document(path, model) if text is None else Document(text, shown(path), model)
    if document.value is None:
        raise bad_input("is empty", document.path, 1)
    return document


def _refuse_other_spelling(path: Path) -> None:
    if not path.exists() and (other := path.with_suffix(".yml")).exists():
        raise bad_input(f"is not read; rename it to {path.name}", shown(other))
