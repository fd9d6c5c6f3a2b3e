"""Mine, emit, verify and score Failure Map debugging cases.

These names are the public API, which docs/api.md describes. Every submodule is private.
"""

# Nothing is imported up front, because each worker's start-up passes through this file.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from authoring.api import (
        AuthoringError,
        EmitReport,
        Mechanism,
        MineReport,
        Problem,
        Reward,
        Score,
        VerifyReport,
        __version__,
        emit,
        load,
        mine,
        prompt,
        score,
        tasks,
        verify,
    )

__all__ = [
    "AuthoringError",
    "EmitReport",
    "Mechanism",
    "MineReport",
    "Problem",
    "Reward",
    "Score",
    "VerifyReport",
    "__version__",
    "emit",
    "load",
    "mine",
    "prompt",
    "score",
    "tasks",
    "verify",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'authoring' has no attribute {name!r}")
    from authoring.sandbox.platforms import require_posix

    require_posix()  # before the imports that would fail
    import authoring.api

    return getattr(authoring.api, name)
