"""Ctrl-C ends a command with exit 130 and no traceback, wherever it lands."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_EXIT_CODE = 128 + signal.SIGINT


@contextmanager
def quiet_ctrl_c() -> Iterator[None]:
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield  # a shell has its background jobs ignore it
        return
    was_pressed = False

    def on_press(number: int, frame: Any) -> None:
        nonlocal was_pressed
        was_pressed = True
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, on_press)
    sys.unraisablehook = _on_unraisable
    try:
        yield
    except BaseException:
        # A library may have wrapped it in an error of its own, as happens in mid-import.
        if was_pressed:
            sys.exit(_EXIT_CODE)
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # only the wait for workers to end is left


def _on_unraisable(unraisable: Any) -> None:
    if unraisable.exc_type is KeyboardInterrupt:
        os._exit(_EXIT_CODE)  # it landed in a finaliser, and would be lost; a sudden end is safe at any moment
    sys.__unraisablehook__(unraisable)
