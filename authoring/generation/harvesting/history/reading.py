"""The history of one SOURCE, read only as far as a target needs it."""

from functools import cache

from authoring.errors import Problem, bad_input
from authoring.generation.harvesting.history.lineage import Lineage, Place, Revision
from authoring.generation.harvesting.history.repository import Repository
from authoring.generation.harvesting.projects.index import PREFIX
from authoring.generation.harvesting.sources import Code, Dataset
from authoring.generation.harvesting.targets import Target
from authoring.source.placing import binds
from authoring.source.text import Import


class History:
    def __init__(self, source: Code | Dataset) -> None:
        if not isinstance(source, Code) or source.typed.startswith(PREFIX):
            raise bad_input("has no history; give --history a folder or a .py file in a git clone", source.typed)
        self._top, self._repository = source.copy.top, Repository(source.path, source.typed)
        self.head, self._lineage = self._repository.head, cache(self._read)
        if self._repository.is_shallow:
            message = "is in a shallow clone, so bugs that older commits fixed are missed; run `git fetch --unshallow`"
            source.problems.append(Problem(message, source.typed, kind="warning"))

    def revisions(self, target: Target, since: str = "") -> list[Revision]:
        """All that changed the target. None if `since`, the commit that an earlier run got to, has them all."""
        places = self._places(target)
        if since == self.head or (since and not self._lineage(since).revisions(places)):
            return []
        return self._lineage("").revisions(places)

    def _read(self, since: str) -> Lineage:
        return Lineage(self._repository, self._repository.commits(since))

    def _places(self, target: Target) -> list[Place]:
        program, top = target.program, self._repository.top
        imports = self._top / (target.layout.imports if target.layout else "")
        return [
            Place((imports / span.path).relative_to(top).as_posix(), name)
            for span, node in zip(program.excerpt, program.nodes)
            if not isinstance(node, Import) and (imports / span.path).is_relative_to(top)
            for name in sorted(binds(node))[:1]
        ]
