"""The cases that a build publishes."""

from authoring.cases.editions import Edition
from authoring.errors import Problem
from authoring.publishing.catalogue import Entry, read_catalogue, without_siblings
from authoring.publishing.cautions import cautions
from authoring.running.tasks import Progress
from authoring.spec.workspace import Workspace


def published_cases(
    workspace: Workspace, edition: Edition, progress: Progress, *, one_per_mechanism: bool = False
) -> tuple[list[Entry], list[Problem]]:
    """The cases, and what their publisher should hear. The caller holds the workspace's lock."""
    entries = read_catalogue(workspace, progress)
    if one_per_mechanism:
        entries = without_siblings(entries)
    return entries, cautions(workspace, entries, edition, has_splits=False)
