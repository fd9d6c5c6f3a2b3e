import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import psutil
import pytest
from live_processes import wait_until

from authoring.errors import AuthoringError, WorkerError, bad_input
from authoring.sandbox import workers
from authoring.sandbox.choosing import available_sandbox
from authoring.sandbox.jobs import run_job
from authoring.sandbox.programs import run_script, run_scripts
from authoring.sandbox.tasks import Executors

SCRIPTS = [
    "print('a'); raise SystemExit(3)",
    "import sys; sys.exit('the reason')",
    "exit()",
    "import sys; print('out', end=''); print('err', end='', file=sys.stderr)",
    "import sys; sys.stdout.reconfigure(encoding='utf-8'); print('\u00e9\u2028\U0001f600')",
    "import sys; print(repr(sys.stdin.read()), sys.stdout.isatty(), sys.stdout.seekable(), __name__, len(sys.argv))",
    "import atexit; atexit.register(print, 'last'); print('first')",
    "import threading; threading.Timer(0.01, print, ['late']).start()",
    "import dataclasses, decimal, fractions\n@dataclasses.dataclass\nclass A: x: int\nprint(A(decimal.Decimal(1) / 3))",
    "print({'a', 'b', 'c', 'd'})",
    "print('x' * 300_000)",
]


@pytest.fixture(autouse=True)
def no_servers_from_other_tests():
    workers.close_workers()


def servers():
    return [psutil.Process(server.process.pid) for server in workers._live]


@pytest.mark.parametrize("source", SCRIPTS)
def test_a_forked_script_does_what_a_new_process_does(tmp_path, source):
    (tmp_path / "script.py").write_text(source, "utf-8")
    new = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env={"PYTHONHASHSEED": "0"}, input=b"", capture_output=True
    )
    for sandbox in {"none", available_sandbox()}:
        forked = run_script(source, sandbox=sandbox)
        assert (forked.exit_code, forked.stdout, forked.stderr) == (new.returncode, new.stdout, new.stderr)


def test_a_script_inherits_nothing_from_the_one_before_it():
    run_script("import builtins, json; builtins.left = 1; json.dumps = None; open('left.txt', 'w')")
    run = run_script("import builtins, json, os; print(hasattr(builtins, 'left'), json.dumps(os.listdir()))")
    assert run.stdout == b"False []\n"
    assert len(servers()) == 1


def test_a_batch_of_scripts_gives_what_a_run_for_each_does():
    def seen(runs):
        return [(run.exit_code, run.stdout, run.stderr) for run in runs]

    look = "import builtins, os; print(hasattr(builtins, 'left'), os.listdir())"
    two_parts = "'doc'\nN = {}\n\n\n'no doc'\nimport sys\nprint(N, __doc__, sys._getframe().f_lineno)"
    sources = [*SCRIPTS, *map(two_parts.format, (1, 2)), "1 / 0", "import builtins; builtins.left = 1", look]
    for spoiler in ("open('left', 'w')", "import os; os.abort()"):
        sources += [spoiler, look]
    batch = run_scripts(sources)
    assert seen(batch) == seen(run_script(each, quiet=True) for each in sources)
    assert not any(run.cpu_seconds for run in batch[:-4]), "these needed no run of their own"
    for sources in (["print(1)", "print("], ["import this"] * 2, ["print('''\n\n\n''')"]):
        assert seen(run_scripts(sources)) == seen(run_script(each, quiet=True) for each in sources)


def test_a_script_can_import_neither_the_tool_nor_installed_packages():
    for module in ("authoring", "hypothesis"):
        assert b"ModuleNotFoundError" in run_script(f"import {module}").stderr


def test_a_server_that_died_while_idle_is_replaced():
    run_script("pass")
    [server] = servers()
    server.kill()
    wait_until(lambda: server.status() == psutil.STATUS_ZOMBIE)
    assert run_script("print(1)").stdout == b"1\n"


def test_runs_leave_no_descriptor_open():
    run_script("pass")
    before = psutil.Process().num_fds()
    for source in ("pass", "1 / 0", "import os; os.abort()"):
        run_script(source)
    assert psutil.Process().num_fds() <= before


def test_threads_get_their_own_results():
    with ThreadPoolExecutor(3) as threads:
        runs = list(threads.map(run_script, [f"print({number})" for number in range(30)]))
    assert [int(run.stdout) for run in runs] == list(range(30))


def test_a_job_that_dies_fails_alone():
    with pytest.raises(WorkerError, match="signal 6"):
        run_job("os:abort")
    assert run_job("os:getpid") != os.getpid()


def test_a_tasks_error_is_its_result_and_the_others_finish():
    def halve(number):
        if number % 2:
            raise bad_input("odd")
        return number // 2

    results = dict(Executors(2).map(halve, range(4)))
    assert (results[0], results[2]) == (0, 1)
    assert isinstance(results[1], AuthoringError) and isinstance(results[3], AuthoringError)


def test_items_are_taken_only_as_there_is_room_for_them():
    endless = count()
    results = Executors(2).map(abs, endless)
    next(results)
    results.close()
    assert next(endless) == 4


def test_giving_up_stops_a_task_that_starts_its_worker_afterwards():
    has_started, ended = threading.Event(), []

    def task(is_quick):
        if is_quick:
            return has_started.wait()
        has_started.set()
        for _ in range(3):
            try:
                run_script("import time; time.sleep(9999)")
            except workers.CalledOff:
                ended.append("interrupted")

    results = Executors(2).map(task, [True, False])
    next(results)
    results.close()
    assert ended == ["interrupted"] * 3
