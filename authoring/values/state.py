"""The interpreter's state that one call could leave for the next."""

import sys
from collections.abc import Callable


def saved_state() -> Callable[[], None]:
    """Call it once a program has loaded. What it returns undoes all that later calls did to that state."""
    context = sys.modules["decimal"].getcontext().copy() if "decimal" in sys.modules else None
    depth = sys.getrecursionlimit()

    def restore() -> None:
        sys.setrecursionlimit(depth)
        if "decimal" in sys.modules:
            sys.modules["decimal"].setcontext(context.copy() if context else sys.modules["decimal"].Context())
        if "random" in sys.modules:
            sys.modules["random"].seed(0)

    return restore
