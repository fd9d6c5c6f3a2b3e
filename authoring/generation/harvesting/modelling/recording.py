"""Note the calls that tests make of a function, or of a class's instances."""

import copy
import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from authoring import limits
from authoring.generation.harvesting.finding.screening import is_callable_method
from authoring.generation.harvesting.targets import Call, Session
from authoring.values import to_json
from authoring.values.convention import Convention, Uncarriable

PYTHON_VALUES = Convention(values="python")
_MOST_SESSIONS, _LONGEST_SESSION, _LONGEST_RANGE = 300, 40, 1000


def snapshot(value: Any) -> Any:
    """A value's wire form. It is copied first, since encoding would use up an iterator in it."""
    if isinstance(value, range) and len(value[: _LONGEST_RANGE + 1]) <= _LONGEST_RANGE:
        return list(value)
    if hasattr(value, "__next__"):
        raise Uncarriable("an iterator")
    try:
        wire = PYTHON_VALUES.encode(copy.deepcopy(value))
    except Exception as error:
        raise Uncarriable(str(error)) from None
    if len(to_json(wire)) > limits.RESULT_BYTES:
        raise Uncarriable("a very large value")
    return wire


def _argument(value: Any) -> Any:
    """An iterator that can be copied stands for the list of its items."""
    if isinstance(value, Iterator):
        with suppress(Exception):
            items = list(islice(copy.deepcopy(value), _LONGEST_RANGE + 1))
            value = items if len(items) <= _LONGEST_RANGE else value
    return snapshot(value)


class Recorder:
    """Only outermost calls count: what the code asks of itself may be outside its contract."""

    def __init__(self, on_call: Callable[[], object] = lambda: None) -> None:
        self.sessions: list[Session] = []
        self.obstacle = ""
        """An argument that could not be recorded."""
        self._on_call = on_call
        self.is_inside = False
        self._instances: dict[int, tuple[object, Session]] = {}

    def watching(self, subject: Any) -> Any:
        """What tests should use in its place."""
        if not isinstance(subject, type):
            return self._wrapper(subject, "")
        for name in dir(subject):
            member = inspect.getattr_static(subject, name)
            if name == "__init__" or (is_callable_method(name) and inspect.isfunction(member)):
                setattr(subject, name, self._wrapper(member, name))
        return subject

    def _wrapper(self, function: Callable[..., Any], method: str) -> Callable[..., Any]:
        @functools.wraps(function)
        def recorded(*args: Any, **keywords: Any) -> Any:
            if function is object.__init__:  # it refuses arguments once it is no longer the class's own
                args, keywords = args[:1], {}
            if self.is_inside:
                return function(*args, **keywords)
            self._on_call()
            self.is_inside = True
            try:
                call = self._noted(method, args, keywords)
                result = function(*args, **keywords)
                with suppress(Uncarriable):
                    call.result.append(snapshot(result))
                return result
            finally:
                self.is_inside = False

        if hasattr(function, "cache_clear"):
            recorded.__dict__.update(cache_clear=function.cache_clear, cache_info=getattr(function, "cache_info", None))
        return recorded

    def _noted(self, method: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Call:
        owner, args = (args[0], args[1:]) if method and args else (None, args)
        try:
            call = Call(
                method, list(map(_argument, args)), {key: _argument(each) for key, each in keywords.items()}, []
            )
        except Uncarriable as error:
            self.obstacle = str(error)
            self._instances.pop(id(owner), None)  # its later results would hang on this call
            return Call(method, [], {}, [])
        if method not in ("", "__init__"):
            session = self._instances.get(id(owner), (None, []))[1]
            session += [call] * (0 < len(session) < _LONGEST_SESSION)
        elif len(self.sessions) < _MOST_SESSIONS:
            self.sessions.append([call])
            self._instances[id(owner)] = owner, self.sessions[-1]
        return call
