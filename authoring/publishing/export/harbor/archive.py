"""check.pyz: our own scorer as one file that Python can run, so that a task gives the verdict that `score` gives."""

import io
import zipfile
from functools import cache
from modulefinder import ModuleFinder

from authoring.resources import PACKAGE

_VERIFIER = "authoring.publishing.export.harbor.verifier"
_MAIN = f"from {_VERIFIER} import main\n\nraise SystemExit(main())\n"


@cache
def scorer_archive() -> bytes:
    files = {name: (PACKAGE.parent / name).read_bytes() for name in _source_files()} | {"__main__.py": _MAIN.encode()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # a bare ZipInfo has a fixed date
    return buffer.getvalue()


def _source_files() -> list[str]:
    """All that the verifier imports, and the modules that workers load by name. None needs another package."""
    finder = ModuleFinder([str(PACKAGE.parent)], excludes=["authoring.api"])
    guests = (f"authoring.sandbox.guest.{path.stem}" for path in (PACKAGE / "sandbox/guest").glob("[!_]*.py"))
    for name in (_VERIFIER, *guests):
        finder.import_hook(name)
    paths = [name.replace(".", "/") for name in finder.modules if name.partition(".")[0] == "authoring"]
    return [f"{path}/__init__.py" if (PACKAGE.parent / path).is_dir() else f"{path}.py" for path in paths]
