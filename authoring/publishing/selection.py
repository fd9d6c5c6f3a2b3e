"""The cases that a build publishes. Callers hold the workspace's lock."""

from authoring.cases.editions import Edition
from authoring.errors import Problem
from authoring.publishing.catalogue import Entry, read_catalogue, without_siblings
from authoring.publishing.cautions import cautions
from authoring.publishing.gaps import missing_cases
from authoring.sandbox.tasks import Progress
from authoring.spec.workspace import Workspace


def chosen_cases(
    workspace: Workspace, progress: Progress, *, one_per_mechanism: bool
) -> tuple[list[Entry], list[Problem]]:
    """The cases, and a warning for each fault that lacks some."""
    entries = read_catalogue(workspace, progress)
    return without_siblings(entries) if one_per_mechanism else entries, list(missing_cases(workspace, entries))


def published_cases(
    workspace: Workspace, edition: Edition, progress: Progress, *, one_per_mechanism: bool = False
) -> tuple[list[Entry], list[Problem]]:
    """The cases, and all that their publisher should hear."""
    entries, problems = chosen_cases(workspace, progress, one_per_mechanism=one_per_mechanism)
    return entries, problems + cautions(workspace, entries, edition)
