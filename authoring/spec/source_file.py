"""source.json: what `harvest` notes about a mechanism. It is never edited by hand."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from authoring.errors import bad_input
from authoring.files import read_versioned, shown
from authoring.source.program import Program
from authoring.spec.projects import Layout, Project, is_inside
from authoring.spec.workspace import SOURCE_FILE
from authoring.values import json_lines

FORMAT = 1


@dataclass(frozen=True)
class SourceFile:
    digest: str
    """Of the definition as it was harvested, to tell when the source has changed."""
    written: dict[str, str] = field(default_factory=dict)
    """A hash of each file as `harvest` wrote it, to tell when its author has edited it."""
    layout: Layout | None = None
    program: Program | None = None
    """With `layout`, for a mechanism that lives in its package. Its requirements are the spec's."""
    history: str = ""
    """The newest commit that `--history` has looked at for it."""

    @property
    def text(self) -> str:
        stored: dict[str, Any] = {"format": FORMAT, "digest": self.digest, "written": self.written}
        if self.history:
            stored["history"] = self.history
        if self.layout and self.program:
            program = self.program.to_json() | {"files": list(self.program.files)}
            del program["requirements"]
            stored |= {"layout": self.layout._asdict(), "program": program}
        return json_lines(stored, 2) + "\n"


def read_source_file(folder: Path) -> SourceFile | None:
    """`folder` is a mechanism's."""
    if not (path := folder / SOURCE_FILE).exists():
        return None
    stored = read_versioned(path, FORMAT)
    try:
        if "layout" not in stored:
            return SourceFile(stored["digest"], stored["written"])
        layout = Layout(**stored["layout"])
        if not is_inside(layout.project):
            raise ValueError("its project is outside the workspace")
        texts = Project.read(folder.parent, layout.project).library(layout.imports).files
        files = {each: texts[each] for each in stored["program"]["files"]}
        program = Program.from_json(stored["program"] | {"files": files, "requirements": ()})
        _ = program.code  # its lines must be whole statements
    except (LookupError, TypeError, ValueError, SyntaxError) as error:
        raise bad_input(f"is not as `harvest` wrote it: {type(error).__name__}: {error}", shown(path)) from None
    return SourceFile(stored["digest"], stored["written"], layout, program, str(stored.get("history", "")))
