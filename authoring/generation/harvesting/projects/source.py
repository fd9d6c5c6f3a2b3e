"""A SOURCE of Python code, ready to harvest: its copy, its environment, and a program for each definition."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from importlib.metadata import Distribution, distributions, version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from authoring import limits
from authoring.errors import Problem, WorkerError
from authoring.generation.harvesting.projects import index, on_disk
from authoring.generation.harvesting.projects.copying import copy_of, import_root, is_project
from authoring.generation.harvesting.projects.metadata import Metadata, read_metadata
from authoring.generation.harvesting.targets import Cause, Unfit
from authoring.sandbox.environments import environment, resolve
from authoring.sandbox.jobs import JobEnded, run_job
from authoring.source.library import File, Library
from authoring.source.program import Program, Span
from authoring.spec.projects import Layout, Project
from authoring.spec.workspace import Workspace, slug
from authoring.values.convention import Convention


class CodeSource:
    def __init__(self, typed: str, extra: Sequence[str], workspace: Workspace) -> None:
        """`extra` are the requirements given with `--with`."""
        self.typed, self._extra = typed, extra
        self.problems: list[Problem] = []
        if typed.startswith(index.PREFIX):
            name, self.path = index.fetch(typed)
            self.location, self.public_name = index.PREFIX + name, self.path.name
        else:
            self.path = Path(typed).resolve()
            self.location, self.public_name = location_of(self.path, workspace), public_name(typed)
        self.copy = copy_of(self.path, [workspace.mechanisms.resolve(), workspace.generated.resolve()])
        self._imported: dict[tuple[str, str], on_disk.Imported] = {}

    def shown(self, path: str, start: str | None = None) -> str:
        """One of its files, from the SOURCE as it was typed."""
        start = self.typed if start is None else start
        return str(Path(start, path.removeprefix(self.copy.folder))) if self.path.is_dir() else str(Path(start))

    @cached_property
    def root(self) -> Path:
        """The folder that has the project's metadata, tests and docs."""
        top = self.copy.top
        return top.parent if top.name in ("src", "lib") and is_project(top.parent) else top

    @cached_property
    def metadata(self) -> Metadata:
        if not self.copy.folder and not self.path.is_dir() and not self.root.name.endswith("-packages"):
            return Metadata()  # a lone file is no part of whatever project it was saved in
        return read_metadata(
            self.root,
            self.path.relative_to(self.copy.top).parts[0].removesuffix(".py") if self.path != self.copy.top else "",
        )

    @cached_property
    def project(self) -> Project:
        """With the metadata that an installer would add, where a package may ask for its own version."""
        contents, name = dict(self.copy.contents), canonicalize_name(self.metadata.name).replace("-", "_")
        if name and any(b"metadata" in data for path, data in contents.items() if path.endswith(".py")):
            info = f"{'src/' if any(each.startswith('src/') for each in self.copy.modules) else ''}{name}"
            text = f"Metadata-Version: 2.1\nName: {self.metadata.name}\nVersion: {self.metadata.version}\n"
            contents[f"{info}-{self.metadata.version}.dist-info/METADATA"] = text.encode()
        return Project(contents)

    @cached_property
    def project_name(self) -> str:
        first = next(iter(self.copy.modules), "").partition("/")[0].removesuffix(".py")
        return f"{slug(self.metadata.name or first)[:60] or 'source'}-{self.project.digest}"

    def file(self, path: str) -> tuple[File, Layout]:
        """A module, in the library of whichever folder leaves the fewest of its imports unfound."""
        nearest = import_root(self.copy.top / path).relative_to(self.copy.top).parts
        roots = ["".join(f"{part}/" for part in nearest[:length]) for length in range(len(nearest), -1, -1)]
        if is_project(self.copy.top):  # its packages may have no `__init__.py`
            roots.insert(0, "src/" if path.startswith("src/") else "")
        files = {root: self.project.library(root).file(path.removeprefix(root)) for root in roots}
        best = min(files, key=lambda root: len(files[root].imports.missing))
        return files[best], Layout(self.project_name, self.copy.folder, best)

    @cached_property
    def pins(self) -> tuple[str, ...]:
        """Nothing is fetched for a source that imports nothing."""
        starts: dict[Library, list[str]] = {}
        for file, _ in map(self.file, self.copy.modules):
            starts.setdefault(file.library, []).append(file.path)
        reached = (each for library, paths in starts.items() for each in library.reached_from(paths))
        if not any(each.imports.missing or re.search("import_module|__import__", each.text) for each in reached):
            return ()
        pins = resolve([*self.metadata.needed(), *self._extra])
        if pins:
            environment(pins)
        return pins

    def pins_for_tests(self, imported: Iterable[str]) -> tuple[str, ...]:
        """pytest itself is the one beside fm-author, so a suite that needs nothing else runs offline."""
        wanted = self.metadata.needed_by_tests(imported)
        for choice in ([*wanted, *self._extra], [*self._extra]):
            try:
                pins = resolve([*choice, f"pytest=={version('pytest')}"] if choice else [], beside=self.pins)
                if pins:
                    environment(pins)
                return pins
            except WorkerError as error:
                self.problems.append(Problem(f"its tests may fail: {error}", self.typed, kind="warning"))
        return self.pins

    @cached_property
    def providers(self) -> dict[str, list[Distribution]]:
        """The installed requirements that have each top-level module."""
        found: dict[str, list[Distribution]] = {}
        for each in distributions(path=[str(environment(self.pins))]) if self.pins else ():
            for top in {file.parts[0].partition(".")[0] for file in each.files or ()} - {"bin"}:
                found.setdefault(top, []).append(each)
        return found

    def program(self, file: File, layout: Layout, entry: str, excerpt: tuple[Span, ...]) -> Program:
        """With the files and requirements that importing it may need, and no others."""
        library, imported = file.library, self._try_import(layout.imports, file.name)
        read = [path for path in imported.paths if path in library.files]
        starts = [file.path, *(span.path for span in excerpt), *(path for path in read if path.endswith(".py"))]
        reached = library.reached_from(starts)
        files = {path: library.files[path] for path in sorted({*read, *(each.path for each in reached)})}
        # By any mention, since a module may be imported by a name in a string.
        named = (name for name in self.providers if any(name in each.words for each in reached))
        pins = self._pins_of({*imported.third_party, *named})
        is_lenient = bool(imported.error) or len(read) < len(imported.paths)
        return Program(files, entry, pins, file.name, excerpt, is_lenient)

    def _pins_of(self, modules: set[str]) -> tuple[str, ...]:
        installed = {canonicalize_name(each.name): each for found in self.providers.values() for each in found}
        waiting = [canonicalize_name(each.name) for name in modules for each in self.providers.get(name, ())]
        needed = set()
        while waiting:
            if (name := waiting.pop()) in installed and name not in needed:
                needed.add(name)
                waiting += [canonicalize_name(Requirement(line).name) for line in installed[name].requires or ()]
        if self.metadata.name and canonicalize_name(self.metadata.name) in needed:
            raise Unfit(Cause.THIRD_PARTY, "a package that it needs would install a second copy of the project")
        return tuple(sorted(f"{name}=={installed[name].version}" for name in needed))

    def _try_import(self, imports: str, module: str) -> on_disk.Imported:
        if (imports, module) not in self._imported:
            parent = self._try_import(imports, module.rpartition(".")[0]) if "." in module else None
            stem = module.replace(".", "/")
            if parent and not parent.error and {f"{stem}.py", f"{stem}/__init__.py"} & {*parent.paths}:
                found = parent
            else:
                try:
                    found = self._on_disk("try_import", imports, module, pins=self.pins)
                except JobEnded as error:
                    found = on_disk.Imported(str(error), [], [])
                if found.error and not (parent and parent.error):
                    advice = "; name it with --with" if re.match("ModuleNotFoundError", found.error) else ""
                    message = f"importing {module} raises {found.error}, so statements that fail are passed over"
                    self.problems.append(Problem(message + advice, self.typed, kind="warning"))
            self._imported[imports, module] = found
        return self._imported[imports, module]

    def installed_results(
        self, program: Program, layout: Layout, convention: Convention, inputs: Sequence[list[Any]]
    ) -> list[Any] | None:
        """What the package gives when it is imported from real files. None if it can't be."""
        if self._try_import(layout.imports, program.module).error:
            return None
        found: list[Any] = self._on_disk("results", layout.imports, program, convention, inputs, pins=self.pins)
        return found

    def _on_disk(self, job: str, imports: str, *args: Any, pins: Sequence[str]) -> Any:
        top = Path(self._unpacked.name).resolve()
        options: dict[str, Any] = {"confined": True, "readable": [top], "requirements": pins}
        return run_job(
            f"{on_disk.__name__}:{job}", str(top / imports), *args, cpu_seconds=4 * limits.CPU_SECONDS, **options
        )

    @cached_property
    def _unpacked(self) -> "TemporaryDirectory[str]":
        """The copy, so that no code of the source's can read what lies around it."""
        folder = TemporaryDirectory(prefix="fm-author-")
        for path, data in self.project.contents.items():
            Path(folder.name, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder.name, path).write_bytes(data)
        return folder


def location_of(path: Path, workspace: Workspace) -> str:
    """Tells one SOURCE from another, even after a workspace has moved with its sources."""
    path, root = path.resolve(), workspace.root.resolve()
    return str(path.relative_to(root) if path.is_relative_to(root) else path)


def public_name(typed: str) -> str:
    """A SOURCE as a record may name it: nothing of where this machine keeps it."""
    path = Path(os.path.normpath(typed))
    return path.resolve().name if path.is_absolute() or ".." in path.parts else str(path)
