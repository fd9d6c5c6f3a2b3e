"""Stop emit at each of its writes. An audit hook sees them, so the tests need not know how files are written."""

import errno
import os
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from fee_cases import CASE, EXAMPLES, FAULTS, FIXTURES, LEDGER, emit
from support import Project

from authoring.cases import emitting
from authoring.cases.records import CASE_FILES
from authoring.mining.fixtures import updating
from authoring.spec import loading

WRITES = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.chmod"}
NOTE = f"{CASE}/note.txt"
listeners = []


def hear(event, args):
    if listeners and event in WRITES and (event != "open" or args[2] & (os.O_WRONLY | os.O_RDWR)):
        listener = listeners.pop()  # so that it does not hear its own writes
        try:
            listener(event, str(args[0]))
        finally:
            listeners.append(listener)


sys.addaudithook(hear)


@contextmanager
def before_each_write(project, action):
    def listener(event, path):
        # rmtree's names are relative, and one of a folder's files stands for all.
        if (path.startswith(str(project.root)) or path == "case.json") and not path.endswith(".py"):
            action(event, path)

    listeners.append(listener)
    try:
        yield
    finally:
        listeners.clear()


def contents(project):
    """Each thing that must be wholly old or wholly new."""
    found = {path: project.read(path) for path in (FIXTURES, LEDGER)}
    for folder in project.root.glob("generated/*/*/case-*"):
        found[str(folder.relative_to(project.root))] = {path.name: path.read_bytes() for path in folder.iterdir()}
    return found


class Scenario:
    """One emit that mines, extends the ledger, and rewrites, adds and removes a case."""

    def __init__(self, original, folder):
        self.start = Project(shutil.copytree(original.root, folder / "start"))
        for later_variant in list(self.start.root.glob("generated/*/*/case-0[2-5]")):
            shutil.rmtree(later_variant)
        self.start.write(NOTE, "mine")
        faults = {"free-period": FAULTS["free-period"], "no-cap": (("500, max", "9999, max"), ("500, max", "501, max"))}
        self.start.add(faults=faults, extra=EXAMPLES + "scope: New text.")
        self.work, self.moments = folder / "work", []
        project = self.restored(self.start.root)
        self.old = contents(project)
        with before_each_write(project, lambda *_: self.keep_moment(folder)):
            assert emit(project).ok
        self.new = contents(project)

    def keep_moment(self, folder):
        self.moments.append(shutil.copytree(self.work, folder / str(len(self.moments))))

    def restored(self, source):
        shutil.rmtree(self.work, ignore_errors=True)
        return Project(shutil.copytree(source, self.work))

    def require_whole_and_finishable(self, project):
        for name, content in contents(project).items():
            assert content in (self.old.get(name), self.new.get(name)), name
        assert emit(project).ok
        assert contents(project) == self.new
        assert [path for path in project.root.rglob(".*") if path.suffix in (".new", ".old")] == []


def once(function):
    results = {}

    def remembered(first, *rest, **options):
        if first not in results:
            results[first] = function(first, *rest, **options)
        return results[first]

    return remembered


@pytest.fixture(scope="module")
def scenario(fee_original, tmp_path_factory):
    """Only the writes are of interest, so the work between them is done once, and for first variants alone."""
    run_job, load_each = once(emitting.run_job), once(loading.load_each)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loading, "load_each", load_each)
        patch.setattr(emitting, "expect_jobs", lambda *args, **_: None)
        patch.setattr(updating, "run_job", run_job)
        patch.setattr(
            emitting, "run_job", lambda *args, **_: [each for each in run_job(*args) if each.case.variant == 1]
        )
        yield Scenario(fee_original, tmp_path_factory.mktemp("writes"))


def test_the_scenario_changes_every_kind_of_file(scenario):
    assert all(scenario.new.get(name) != content for name, content in scenario.old.items())
    assert scenario.new[CASE].keys() == {*CASE_FILES, "note.txt"}
    assert len(scenario.moments) > 25


def test_the_files_are_whole_and_the_next_run_finishes_after_a_kill_at_any_write(scenario):
    for moment in scenario.moments:
        scenario.require_whole_and_finishable(scenario.restored(moment))


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()], ids=repr)
def test_the_files_are_whole_and_the_next_run_finishes_after_an_error_at_any_write(scenario, error):
    stops = 0
    for moment in range(len(scenario.moments)):
        project, writes = scenario.restored(scenario.start.root), []

        def fail(event, path, writes=writes, moment=moment):
            writes.append(path)
            # A disk stays full, but Ctrl-C comes once.
            stays_full = isinstance(error, OSError) and len(writes) > moment and event in ("open", "os.mkdir")
            if len(writes) == moment + 1 or stays_full:
                if event == "open":
                    Path(path).write_text("{ half")
                raise error

        try:
            with before_each_write(project, fail):
                emit(project)
        except type(error):
            stops += 1
        scenario.require_whole_and_finishable(project)
    assert stops > 25
