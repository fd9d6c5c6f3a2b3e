"""What the records of a fault in a package say of their project."""

from authoring.cases.projects import edits_between, stage_patch
from authoring.cases.records import Record
from authoring.cases.sharing import SharedFile
from authoring.spec.mechanism import Fault, Mechanism


class ProjectFields:
    """A whole record has the broken files, so that no edition has the repair by accident.

    The shared file has the reference's, which other faults and mechanisms have too.
    """

    def __init__(self, mechanism: Mechanism, fault: Fault, in_scripts: bool) -> None:
        programs, files = mechanism.programs(fault), mechanism.program.files
        broken = programs["broken"]
        self.file = SharedFile.of({"project.files": dict(files)})
        self._place = {**self.file.place(), "edits": edits_between(files, broken.files)}
        self._patches = {stage: stage_patch(broken, program) for stage, program in programs.items()}
        self._project = {key: value for key, value in broken.to_json().items() if key not in ("files", "excerpt")}
        self._project |= {"layout": mechanism.layout and mechanism.layout._asdict(), "in_scripts": in_scripts}

    def added_to(self, record: Record) -> Record:
        stages = {name: each | {"project": self._patches[name]} for name, each in record["implementations"].items()}
        shared = record["shared"] | {"project.files": self._place}
        return record | {"implementations": stages, "project": self._project, "shared": shared}
