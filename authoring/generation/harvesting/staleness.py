"""Whether a mechanism still shows what its source says and does."""

from authoring import limits
from authoring.errors import AuthoringError
from authoring.generation.harvesting.answers import Answers
from authoring.generation.harvesting.targets import Target
from authoring.mining.fixtures.reading import read_fixtures
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.programs import call_each
from authoring.spec.loading import load_mechanism
from authoring.spec.source_file import read_source_file
from authoring.spec.workspace import FIXTURES_FILE, Workspace
from authoring.values import to_json


def staleness(workspace: Workspace, name: str, target: Target) -> str:
    """What has changed, or nothing. Of a mechanism with no source.json, or one that doesn't load, nothing is known."""
    try:
        saved = read_source_file(workspace.mechanisms / name)
        if saved and saved.digest != target.digest:
            return "its code or its description has changed"
        if not saved or not saved.program or saved.program.files == target.program.files:
            return ""
        fixtures = read_fixtures(workspace.mechanisms / name / FIXTURES_FILE)
        answers = Answers.of(load_mechanism(workspace, name), fixtures)
    except AuthoringError:
        return ""
    # Something else in its package has changed, and only running it shows whether that matters.
    results = call_each(
        target.program,
        list(map(to_json, answers.inputs)),
        sandbox=chosen_sandbox(True),
        cpu_seconds=4 * limits.CPU_SECONDS,
        convention=answers.convention,
    )
    return answers.difference(results.values)
