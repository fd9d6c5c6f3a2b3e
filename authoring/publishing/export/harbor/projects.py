"""The project that a task holds: its source as `checkout` writes it, less the files that show the repair."""

from functools import lru_cache

from authoring.cases.case import Case
from authoring.errors import failure
from authoring.files import shown
from authoring.publishing.catalogue import Entry
from authoring.publishing.journal import is_listable
from authoring.publishing.leaks import Keys, definition_keys, keys_of, line_keys
from authoring.spec.checkouts import checkout_files
from authoring.spec.projects import SUFFIX, Layout, Project
from authoring.spec.trees import is_library_file

_ARCHIVES = (".whl", ".egg", ".pyz", ".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".bundle")


def whole_layout(case: Case) -> Layout:
    """From the project's top, so that the package can be imported even if only a part of it was harvested."""
    assert case.layout
    return case.layout._replace(folder="")


def project_of(entry: Entry, case: Case) -> Project:
    path = entry.home.with_name(whole_layout(case).project + SUFFIX)
    if not path.is_file():
        advice = "run `fm-author emit` if its source was refreshed, or else restore it"
        raise failure(f"is missing, and holds the project of {entry.mechanism}; {advice}", shown(path))
    return Project.read(path.parent, whole_layout(case).project)


def broken_files(case: Case, project: Project) -> dict[str, bytes]:
    broken, layout = case.projects["broken"], whole_layout(case)
    secrets = keys_of(case.projects["fixed"].code) - keys_of(broken.code)
    needed, keys = {layout.imports + path for path in broken.files}, _keys_in(project)
    packages = tuple({layout.imports + path.partition("/")[0] + "/" for path in broken.files})

    def is_safe(path: str) -> bool:
        is_release = path.endswith(_ARCHIVES) and not path.startswith(packages)
        return is_listable(path) and not is_release and secrets.isdisjoint(keys[path])

    files = checkout_files(broken, layout, project)
    return {path: data for path, data in files.items() if path in needed or is_safe(path)}


def repaired_files(case: Case, project: Project) -> dict[str, bytes]:
    """Those that the repair changes."""
    layout = whole_layout(case)
    broken, fixed = (checkout_files(case.projects[name], layout, project) for name in ("broken", "fixed"))
    return {path: data for path, data in fixed.items() if data != broken.get(path)}


@lru_cache(maxsize=2)
def _keys_in(project: Project) -> dict[str, Keys]:
    """A library's modules have many a line in common, so one of those shows a repair only by a whole definition."""
    texts = {path: data.decode(errors="replace") for path, data in project.contents.items()}
    return {path: (definition_keys if is_library_file(path) else line_keys)(text) for path, text in texts.items()}
