"""Lend fork servers to the threads that need one, and keep them for the next run."""

import atexit
import io
import os
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from authoring.errors import Problem, WorkerError
from authoring.sandbox.runs import Conversation, Limits, Listener, Run, held_open
from authoring.sandbox.servers import Profile, Sandbox, Server, helper_profiles

_idle: dict[Profile, list[Server]] = {}
_live: set[Server] = set()
_helpers: dict[Profile, socket.socket] = {}
_conversations: set[Conversation] = set()
_thread = threading.local()


class Crew:
    """Threads that work on one operation. Calling it off stops their runs, and no other thread's."""

    def __init__(self) -> None:
        self.conversations: set[Conversation] = set()
        self.is_called_off = False

    def join(self) -> None:
        _thread.crew = self

    def call_off(self) -> None:
        """Make the runs in progress, and all later ones, fail at once."""
        self.is_called_off = True
        for conversation in list(self.conversations):
            conversation.stop()


class CalledOff(Exception):
    """Nobody is waiting for this thread's result any more."""


def run_forked(profile: Profile, request: Any, allowed: Limits, listener: Listener | None = None) -> Run:
    """Run one request in a new process. Safe to call from many threads."""
    server = None
    try:
        if helper := _helper_for(profile):
            with _conversation(allowed, listener) as conversation:
                return conversation.hold(helper, request, {})
        server = _idle_server(profile) or _new_server(profile)
        with _conversation(allowed, listener) as conversation:
            run = conversation.hold(server.control, request, server.helpers_to_start())
    except BaseException as error:
        last_words = _close(server) if server else ""
        if isinstance(error, OSError):
            reason = last_words or str(error) or "it was stopped"
            raise WorkerError(Problem(f"a worker failed: {reason}", kind="failure")) from None
        raise
    _idle.setdefault(profile, []).append(server)
    return run


@contextmanager
def dialogue(profile: Profile, request: Any, allowed: Limits) -> Iterator[io.BufferedRWPair]:
    """Inside a job, a run that it can talk to."""
    helper = _helper_for(profile)
    assert helper, "only a job can hold a dialogue"
    with held_open(helper, request, allowed) as channel:
        yield channel


@contextmanager
def _conversation(allowed: Limits, listener: Listener | None) -> Iterator[Conversation]:
    crew: Crew = getattr(_thread, "crew", None) or Crew()
    conversation = Conversation(allowed, listener)
    for group in (crew.conversations, _conversations):
        group.add(conversation)
    try:
        if not crew.is_called_off:
            yield conversation
    finally:
        for group in (crew.conversations, _conversations):
            group.discard(conversation)
        conversation.close()
        if crew.is_called_off:
            raise CalledOff


def _helper_for(profile: Profile) -> socket.socket | None:
    """In a confined job, whatever runs is confined as the job is, and has the job's requirements."""
    sandbox = next((each.sandbox for each in _helpers if each.sandbox != "none"), profile.sandbox)
    return _helpers.get(replace(profile, sandbox=sandbox, requirements=())) if _helpers else None


def adopt_helpers(sandbox: Sandbox, descriptors: Sequence[int]) -> None:
    """A server of jobs calls this with the control sockets of its helpers, in the order of `helper_profiles`."""
    for profile, descriptor in zip(helper_profiles(sandbox), descriptors):
        _helpers[profile] = socket.socket(fileno=descriptor)


def _idle_server(profile: Profile) -> Server | None:
    with suppress(IndexError):  # another thread may take the last one at any moment
        while not (server := _idle.get(profile, []).pop()).is_ready():
            _close(server)
        return server
    return None


def _new_server(profile: Profile) -> Server:
    # Each set of readable paths or of requirements needs servers of its own, which would otherwise pile up.
    for other in list(_idle):
        is_alike = replace(other, readable=profile.readable, requirements=profile.requirements) == profile
        if is_alike and other != profile and (other.readable or other.requirements):
            while outworn := _idle_server(other):
                _close(outworn)
    _live.add(server := Server(profile))
    try:
        server.start()
    except OSError as error:
        _close(server)
        raise WorkerError(Problem(f"a worker could not start: {error}", kind="failure")) from None
    return server


def _close(server: Server) -> str:
    try:
        _live.remove(server)
    except KeyError:
        return ""  # another thread has closed it
    return server.close()


def start_servers(profile: Profile, count: int) -> None:
    """Have `count` servers load their modules while the caller does something else."""
    idle = _idle.setdefault(profile, [])
    idle += [_new_server(profile) for _ in range(count - len(idle))]


@atexit.register
def close_workers() -> None:
    for conversation in list(_conversations):
        conversation.stop()
    _idle.clear()
    for server in list(_live):
        server.hang_up()  # so that they all end at once
    for server in list(_live):
        _close(server)


def _disown_workers() -> None:
    for server in _live:
        server.disown()
    for conversation in _conversations:
        conversation.close()
    for group in (_live, _idle, _conversations):
        group.clear()


os.register_at_fork(after_in_child=_disown_workers)
