"""Everything that a job reaches for here was made by the test."""

import os
import pickle
import socket
import textwrap
from dataclasses import dataclass

import pytest

from authoring.errors import AuthoringError, Problem, WorkerError
from authoring.resources import BUNDLED_MECHANISMS
from authoring.sandbox import replies
from authoring.sandbox.choosing import SANDBOX_VARIABLE
from authoring.sandbox.guest.forks import MOST_PROCESSES
from authoring.sandbox.jobs import run_job
from authoring.spec.mechanism import Check


def confined(body, **options):
    """What the body of a function returns in a confined job, or "denied"."""
    indented = textwrap.indent(textwrap.dedent(body), "  ")
    code = f"import os, sys\ndef job():\n try:\n{indented}\n except OSError: return 'denied'"
    return run_job(
        "builtins:eval", "exec(code, scope) or scope['job']()", {"code": code, "scope": {}}, confined=True, **options
    )


def test_a_job_cannot_reach_files_programs_processes_or_listeners(sandbox, tmp_path):
    (secret := tmp_path / "secret").write_text("answer")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for action in (
            f"open({str(secret)!r}).read()",
            f"open({str(tmp_path / 'new')!r}, 'w')",
            "open('here', 'w')",
            f"os.kill({os.getpid()}, 0)",
            "import subprocess; subprocess.run([sys.executable, '-c', ''])",
            f"import socket; socket.create_connection({listener.getsockname()!r})",
            "import socket; socket.socketpair(type=socket.SOCK_DGRAM)",
            "os.setsid()",
        ):
            assert confined(action) == "denied", action


def test_a_job_has_only_so_many_processes_at_a_time_orphans_included(sandbox):
    body = """
    import time
    for _ in range(80):
        os.waitpid(os.fork() or os._exit(0), 0)
    for orphans in range(100):
        if not (child := os.fork()):
            try:
                os.fork() or time.sleep(20)
            except BlockingIOError:
                os._exit(1)
            os._exit(0)
        if os.waitpid(child, 0)[1]:
            return orphans
    """
    assert confined(body) == MOST_PROCESSES - 2


def test_a_job_cannot_read_the_catalogue_that_a_wheel_puts_among_what_it_may_read(sandbox):
    home = BUNDLED_MECHANISMS.parent
    model = next(BUNDLED_MECHANISMS.glob("*/model.py"))
    assert confined(f"return open({str(model)!r}).read()", readable=[home]) == "denied"
    assert "fm-author" in confined(f"return open({str(home / 'pyproject.toml')!r}).read()", readable=[home])


def test_a_job_can_fork_and_what_it_runs_is_confined_too(sandbox, tmp_path):
    (secret := tmp_path / "secret").write_text("answer")
    found = confined(f"""
        from authoring.sandbox.programs import call_each
        from authoring.values.convention import Convention
        def run(body, seed=0):
            source = "import os\\ndef solve(): return " + body
            convention = Convention("python" if seed else "json")
            return call_each(source, ["[]"], hash_seed=seed, convention=convention).values[0]
        reader, writer = os.pipe()
        for _ in range(2):
            if not os.fork():
                os.write(writer, b"%d " % run("os.getppid()", 1))
                os._exit(0)
            os.wait()
        return os.read(reader, 99).split(), {{run("hash('a')", seed) for seed in range(3)}}, run('open("{secret}")')
    """)
    (first_server, second_server), hashes, reading = found
    assert first_server == second_server
    assert len(hashes) == 3
    assert reading in ("raised PermissionError", "raised FileNotFoundError")


def test_a_job_runs_a_suite_from_a_readable_folder_and_writes_only_in_its_scratch(sandbox, tmp_path):
    (suite := tmp_path / "test_it.py").write_text("def test_it(tmp_path):\n    (tmp_path / 'a').write_text('b')\n")
    options = {"readable": [tmp_path], "scratch": True}
    arguments = [
        str(suite),
        "-pno:cacheprovider",
        f"--rootdir={tmp_path}",
        f"--confcutdir={tmp_path}",
        "-c",
        os.devnull,
    ]
    run = f"os.environ['PYTEST_DISABLE_PLUGIN_AUTOLOAD'] = '1'; import pytest; return int(pytest.main({arguments}))"
    assert confined(run, **options) == 0
    assert confined("return os.listdir()", **options) == []
    for action in ("open({!r}, 'a')", "os.remove({!r})", "os.rename({!r}, 'mine')", "os.open({!r}, os.O_TRUNC)"):
        assert confined(action.format(str(suite)), **options) == "denied", action


@pytest.mark.parametrize(
    "body", ["while True: pass", "import time; time.sleep(999)", "os.fork(); os.read(os.pipe()[0], 1)"]
)
def test_a_job_that_hangs_costs_only_itself(sandbox, body):
    with pytest.raises(WorkerError, match="limit on time"):
        confined(body, cpu_seconds=0.05)
    assert confined("return 1") == 1


def test_a_job_knows_its_own_memory(sandbox):
    growth = confined("""
        from authoring.sandbox.memory import address_space_in_use
        before, block = address_space_in_use(), bytes(50 << 20)
        return address_space_in_use() - before
    """)
    assert growth >> 20 in range(49, 53)


def test_without_a_sandbox_a_confined_job_needs_the_waiver(monkeypatch):
    monkeypatch.setenv(SANDBOX_VARIABLE, "none")
    with pytest.raises(AuthoringError, match="FM_AUTHOR_SANDBOX=waived"):
        confined("return 1")
    monkeypatch.setenv(SANDBOX_VARIABLE, "waived")
    assert confined("return 1") == 1


def test_a_reply_carries_plain_data_and_our_records():
    reply = [{1, 2}, (b"a", None), {"a": 1.5}, Problem("no", line=3), Check("label", [1], 2)]
    carried = replies.decoded(replies.encoded(reply))
    assert carried == reply and list(map(type, carried)) == list(map(type, reply))


@dataclass
class Call:
    function: object
    args: tuple

    def __reduce__(self):
        return self.function, self.args


def test_a_reply_cannot_call_anything(tmp_path):
    made = str(tmp_path / "made")
    for call in (
        Call(os.mkdir, (made,)),
        Call(replies._rebuilt, ("os", "mkdir", made)),
        Call(replies._rebuilt, ("authoring.files", "write_file", [made, ""])),
        Call(replies._rebuilt, ("authoring.__main__", "main", [])),
        Call(replies._rebuilt, ("authoring.cases.ledger", "Ledger", [])),
    ):
        with pytest.raises(ValueError, match="a reply"):
            replies.decoded(pickle.dumps(call))
    assert not os.path.exists(made)
