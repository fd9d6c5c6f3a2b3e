"""What `harvest` finds in a source, before it models anything."""

from authoring.generation.harvesting.sources import open_source
from authoring.spec.workspace import Workspace


def targets_in(path, tests=None, extra=()):
    source = open_source(str(path), extra, Workspace(path / "workspace"))
    found = list(source.targets(tests, None))
    assert source.count() == len(found)
    return found
