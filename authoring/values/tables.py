"""How a script's table of checks describes values without their classes, whose constructors may hold the fault."""

from enum import Enum
from typing import Any

from authoring.values.instances import build_instance, with_attributes
from authoring.values.wire import Described


def instance(name: str, /, **attributes: Any) -> Any:
    return with_attributes(type(name, (), {"__module__": "__main__"})(), attributes)


def named_tuple(name: str, /, **fields: Any) -> Any:
    return build_instance("namedtuple", name, fields, {})


def enum_member(name: str, member: str, value: Any = None) -> Any:
    """`value` is given for a member that is also a number or a text."""
    enum: Any = Enum
    return enum(name, [(member, value)], module="__main__", type=None if value is None else type(value))[member]


def subclass_instance(name: str, content: Any, /, **attributes: Any) -> Any:
    return build_instance("subclass", name, [content, attributes], {})


def dict_items(pairs: Any) -> Any:
    return dict(pairs).items()


class NumpyNames:
    """Reads `np.int64(3)` and `np.array([1, 2], dtype='int64')`."""

    def array(self, items: Any, dtype: str) -> Described:
        return Described(f"ndarray {dtype}", items)

    def __getattr__(self, dtype: str) -> Any:
        return lambda item: Described(f"numpy {dtype.rstrip('_')}", item)


np = NumpyNames()
