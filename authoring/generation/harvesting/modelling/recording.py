"""Note the calls that tests make of functions, and of classes' instances."""

import copy
import functools
import inspect
import operator
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, time, tzinfo
from itertools import islice
from typing import Any
from unittest.mock import NonCallableMock

from authoring import limits
from authoring.generation.harvesting.evidence import OPERATORS, START, Call, Session
from authoring.values import to_json
from authoring.values.calls import as_returned
from authoring.values.convention import Convention, Uncarriable
from authoring.values.wire import is_builtin

PYTHON_VALUES = Convention(values="python")
_MOST_CALLS, _MOST_INDIRECT_CALLS = 200, 6
_MOST_SESSIONS, _LONGEST_SESSION, _LONGEST_ITERATOR, _MOST_INSTANCES = 100, 40, 1000, 5000
Tampering = Callable[[Callable[..., Any], tuple[Any, ...], dict[str, Any]], Any]
"""Makes a call in a function's place."""


def snapshot(value: Any) -> Any:
    """A value's wire form. It is copied first, since encoding would use up an iterator in it."""
    is_short_text = type(value) is str and value.isascii() and len(value) < limits.CHECK_BYTES
    if value is None or type(value) is bool or is_short_text or (type(value) is int and abs(value) < 2**64):
        return value
    copies: dict[int, Any] = {}
    try:
        copied = value if isinstance(value, datetime | time | tzinfo) else copy.deepcopy(value, copies)
    except Exception:
        raise Uncarriable("an iterator" if isinstance(value, Iterator) else f"a `{type(value).__name__}`") from None
    if any(isinstance(each, NonCallableMock) for each in copies.values()):
        raise Uncarriable("a mock")
    if (
        isinstance(copied, range | Iterator)
        and len(copied := list(islice(copied, _LONGEST_ITERATOR + 1))) > _LONGEST_ITERATOR
    ):
        raise Uncarriable("a very long iterator")
    try:
        wire = PYTHON_VALUES.encode(copied)
    except Exception as error:
        raise Uncarriable(str(error)) from None
    if len(to_json(wire)) > limits.RESULT_BYTES:
        raise Uncarriable("a very large value")
    return wire


def _is_a_function(value: Any) -> bool:
    """One that no check can hold. `bool` takes its place, so that the call still shows what the other arguments are."""
    return isinstance(value, functools.partial | operator.itemgetter) or (
        inspect.isroutine(value) and not is_builtin(value)
    )


def interface(cls: type, is_own: Callable[[type], bool]) -> dict[str, tuple[type, Any]]:
    """The public methods, properties and operators that a class has from the source, each with its defining class."""
    members: dict[str, tuple[type, Any]] = {}
    for base in reversed(cls.__mro__):
        members |= {name: (base, member) for name, member in vars(base).items()}
    kinds = staticmethod, classmethod, property, functools.cached_property
    return {
        name: (base, member)
        for name, (base, member) in members.items()
        if is_own(base) and (inspect.isfunction(member) or isinstance(member, kinds))
        if not name.startswith("_") or name in OPERATORS or name == START
    }


@dataclass
class Log:
    """What one test did."""

    sessions: dict[str, list[Session]] = field(default_factory=dict)
    last_called: str = ""
    """By the test itself."""
    is_patched: bool = False
    called: set[str] = field(default_factory=set)
    counts: Counter[tuple[str, bool]] = field(default_factory=Counter)


class Recorder:
    """Definitions are known by a key. What one asks of itself isn't noted, since that may be outside its contract."""

    def __init__(self) -> None:
        self.log = Log()
        self.obstacles: dict[str, str] = {}
        self.tamperings: dict[tuple[str, str], Tampering] = {}
        """By a function's key and the `identity` of a call."""
        self._running: list[str] = []
        self._is_copying = False
        self._keys: dict[type, str] = {}
        self._wrapped: set[tuple[type, str]] = set()
        self._instances: dict[int, tuple[object, Session]] = {}

    def watching_function(self, key: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def recorded(*args: Any, **keywords: Any) -> Any:
            if not (call := self._begun(key, "", args, keywords)):
                return self._run(key, None, function, args, keywords)
            self._keep(key, [call])
            tampering = self.tamperings.get((key, identity(call))) if self.tamperings and call.is_direct else None
            if tampering:
                return self._run(key, None, tampering, (function, args, keywords), {})
            return self._run(key, call, function, args, keywords)

        for name in ("cache_clear", "cache_info"):
            if hasattr(function, name):
                setattr(recorded, name, getattr(function, name))
        return recorded

    def watch_class(self, key: str, cls: type, is_own: Callable[[type], bool]) -> None:
        """A member is replaced once, where it is defined, so that a subclass still shares it with its base."""
        self._keys[cls] = key
        members = interface(cls, is_own)
        members.setdefault(START, (cls, cls.__init__))  # type: ignore[misc]
        for name, (base, member) in members.items():
            if (base, name) not in self._wrapped and not isinstance(member, functools.cached_property):
                self._wrapped.add((base, name))
                setattr(base, name, self._member(base, name, member))

    def _member(self, base: type, name: str, member: Any) -> Any:
        if isinstance(member, property):
            return member.getter(self._method(f".{name}", member.fget)) if member.fget else member
        if not isinstance(member, staticmethod | classmethod):
            return self._method(name, member)
        function, skip = member.__func__, int(isinstance(member, classmethod))

        @functools.wraps(function)
        def recorded(*args: Any, **keywords: Any) -> Any:
            key = self._keys.get(args[0] if skip and args else base, "")
            if call := self._begun(key, name, args[skip:], keywords):
                self._keep(key, [call])
            return self._run(key, call, function, args, keywords)

        return type(member)(recorded)

    def _method(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def recorded(owner: Any, /, *args: Any, **keywords: Any) -> Any:
            key = self._keys.get(type(owner), "")
            session = self._instances.get(id(owner), (None, []))[1]
            if name == START and not session:  # a factory's call counts too, if its instance is used later
                if call := self._begun(key, name, args, keywords, even_inside=True):
                    self._remember(owner, session := [call])
            elif call := self._begun(key, name, args, keywords):
                if not session:  # its making wasn't seen, but the call still shows what the method takes
                    self._keep(key, [call])
                elif len(session) < _LONGEST_SESSION:
                    session.append(call)
            elif key not in self._running and not self._is_copying:
                self._instances.pop(id(owner), None)  # its later results would depend on this call
            if call and session and key not in self._running:
                self._keep(key, session)
            if function is object.__init__:  # it refuses arguments once it is no longer the class's own
                args, keywords = (), {}
            return self._run(key, call, function, (owner, *args), keywords)

        return recorded

    def _remember(self, owner: object, session: Session) -> None:
        if len(self._instances) >= _MOST_INSTANCES:
            del self._instances[next(iter(self._instances))]
        self._instances[id(owner)] = owner, session

    def _keep(self, key: str, session: Session) -> None:
        kept = self.log.sessions.setdefault(key, [])
        if len(kept) < _MOST_SESSIONS and not any(each is session for each in kept):
            kept.append(session)

    def _begun(
        self, key: str, method: str, args: tuple[Any, ...], keywords: dict[str, Any], *, even_inside: bool = False
    ) -> Call | None:
        is_elsewhere = self._is_copying or threading.current_thread() is not threading.main_thread()
        if not key or is_elsewhere or (key in self._running and not even_inside):
            return None
        log, is_direct = self.log, not self._running
        if is_direct:
            log.last_called = key
            log.called.add(key)
        log.counts[key, is_direct] += 1
        if log.counts[key, is_direct] > (_MOST_CALLS if is_direct else _MOST_INDIRECT_CALLS):
            return None
        passed = (*args, *keywords.values())
        try:
            if any(isinstance(each, Exception) for each in passed):
                raise Uncarriable("an exception")  # only its class would arrive
            given = tuple(bool if _is_a_function(each) else each for each in passed)
            copies = self._copied(given)
        except Uncarriable as error:
            if is_direct:
                self.obstacles[key] = str(error)
            return None
        is_exact = all(map(operator.is_, given, passed))
        if is_direct and not is_exact:
            self.obstacles[key] = "a function"
        is_alone, named = log.called == {key} and not log.is_patched, dict(zip(keywords, copies[len(args) :]))
        return Call(method, copies[: len(args)], named, [], is_direct, is_alone, is_exact)

    def _copied(self, values: tuple[Any, ...]) -> list[Any]:
        self._is_copying = True
        try:
            return list(map(snapshot, values))
        finally:
            self._is_copying = False

    def _run(
        self, key: str, call: Call | None, function: Callable[..., Any], args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any:
        if threading.current_thread() is not threading.main_thread():
            return function(*args, **keywords)
        call = call if call and call.is_checked else None
        self._running.append(key)
        try:
            result = function(*args, **keywords)
        except Exception as error:
            if call:
                call.result.append(f"raised {type(error).__name__}")
            raise
        finally:
            self._running.pop()
        if call and not isinstance(result, Iterator):
            with suppress(Uncarriable):
                [wire] = self._copied((result,))
                call.result.append(as_returned(wire, PYTHON_VALUES) if type(wire) is str else wire)
        return result


def identity(call: Call) -> str:
    return to_json([call.method, call.args, call.keywords])
