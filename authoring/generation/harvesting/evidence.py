"""What a source's tests show of one function or class."""

from collections.abc import Mapping, Sequence
from enum import Enum, IntEnum, auto
from typing import Any, NamedTuple

START = "__init__"
BINARY_OPERATORS = {
    f"__{name}__"
    for names in (
        "eq ne lt le gt ge add sub mul truediv floordiv mod and or xor lshift rshift",
        "radd rsub rmul rtruediv rand ror rxor",
    )
    for name in names.split()
}
OPERATORS = BINARY_OPERATORS | {
    f"__{name}__"
    for names in (
        "neg pos abs invert bool int float str repr",
        "len iter reversed contains getitem setitem delitem call",
    )
    for name in names.split()
}


class Call(NamedTuple):
    """In wire form. For a class, `method` is `__init__` first, and then each method or `.property` that was asked."""

    method: str
    args: list[Any]
    keywords: dict[str, Any]
    result: list[Any]
    """What it returned or raised, if that is known; else empty."""
    is_direct: bool = True
    """A test made it, and not other code of the source."""
    is_alone: bool = True
    """Nothing in its test is known to have changed the source's state, so it must give the same result again."""
    is_checked: bool = True
    """Its test passed, which says nothing of a call that is only written in a description, or has a stand-in."""

    @property
    def has_raised(self) -> bool:
        return any(type(each) is str and each.startswith("raised ") for each in self.result)


Session = list[Call]


class Aspect(Enum):
    """A side of a result that tests may leave free."""

    ORDER = auto()
    INNER_ORDER = auto()
    REPEATS = auto()
    TRUTH = auto()
    NUMBER_FOR_BOOLEAN = auto()
    TUPLE = auto()
    KEY_ORDER = auto()
    CHANGED_ARGUMENTS = auto()
    MESSAGE = auto()


class Stance(IntEnum):
    """What tests make of results that are changed in one aspect. Of two stances, the greater holds."""

    UNKNOWN = 0
    FREE = 1
    PARTLY_FREE = 2
    SHOWN = 3
    """A doctest refuses them, but it could print only one."""
    DEMANDED = 4


class Leeway(NamedTuple):
    stances: Mapping[Aspect, Stance] = {}
    tolerance: float | None = None
    """How far floats may be off, or None if no test looks at one."""

    def on(self, aspect: Aspect) -> Stance:
        return self.stances.get(aspect, Stance.UNKNOWN)

    def joined(self, other: "Leeway") -> "Leeway":
        tolerance = min((each for each in (self.tolerance, other.tolerance) if each is not None), default=None)
        return Leeway({aspect: max(self.on(aspect), other.on(aspect)) for aspect in Aspect}, tolerance)


class Evidence(NamedTuple):
    sessions: Sequence[Session] = ()
    """A function's has one call."""
    leeway: Leeway = Leeway()
    failure: str = ""
    """A test that shows it to be wrong."""
    obstacle: str = ""
    """What kept some calls from being recorded."""
    names: Sequence[str] = ()
    """The attributes that a class's tests mention."""
    doctest_flags: Sequence[str] = ()
    """The project's own."""

    def joined(self, other: "Evidence") -> "Evidence":
        sessions, names = [*self.sessions, *other.sessions], [*self.names, *other.names]
        return Evidence(
            sessions, self.leeway.joined(other.leeway), obstacle=self.obstacle or other.obstacle, names=names
        )
