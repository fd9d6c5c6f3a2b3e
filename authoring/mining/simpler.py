"""Simpler versions of a JSON value, boldest first."""

from collections.abc import Iterator
from typing import Any

from authoring.values import entries, leaves, replaced


def smaller(value: Any) -> Iterator[Any]:
    """The value with one part cut out."""
    if type(value) in (list, str):
        size = len(value)
        while size:
            yield from (value[:at] + value[at + size :] for at in range(0, len(value) - size + 1, size))
            size = min(size // 2, 8) if size > 3 else size - 1
    if isinstance(value, list) and len(value) > 1 and all(isinstance(row, list | str) for row in value):
        for column in range(min(map(len, value))):
            yield [row[:column] + row[column + 1 :] for row in value]
    if isinstance(value, dict):
        yield from ({key: item for key, item in value.items() if key != dropped} for dropped in value)
    if isinstance(value, list | dict):
        children = list(entries(value))
        yield from (item for _, item in children if type(item) is type(value))
        for key, item in children:
            yield from (replaced(value, (key,), new) for new in smaller(item))


def plainer(value: Any) -> Iterator[Any]:
    """The value with one scalar, or all that are equal, made plainer."""
    found = leaves(value)
    for index, (path, leaf) in enumerate(found):
        twins = [other for other, each in found[index + 1 :] if each == leaf and type(each) is type(leaf)]
        for new in _plainer_scalars(leaf):
            changed = replaced(value, path, new)
            yield changed
            for twin in twins:
                changed = replaced(changed, twin, new)
            if twins:
                yield changed
    numbers = [(path, leaf) for path, leaf in found if type(leaf) is int and leaf > 1][:8]
    for index, (path, leaf) in enumerate(numbers):
        for other, second in numbers[index + 1 :]:
            step = min(leaf, second)
            while step:
                yield replaced(replaced(value, path, leaf - step), other, second - step)
                step //= 4


def _plainer_scalars(value: Any) -> Iterator[Any]:
    if type(value) is bool:
        yield from [False] * value
    elif type(value) is int:
        sign, size = (-1 if value < 0 else 1), abs(value)
        steps = [size >> shift for shift in range(1, size.bit_length())]
        sizes = dict.fromkeys([0, 1, 2, size // 100, size // 10, *(size - step for step in steps), size - 2])
        yield from (sign * each for each in sizes if 0 <= each < size)
        yield from [size] * (value < 0)
    elif type(value) is float:
        options = dict.fromkeys([0.0, 1.0, *(round(value, digits) for digits in range(4)), float(value // 2)])
        yield from (each for each in options if each != value)
    elif type(value) is str:
        for at, character in enumerate(value[:40]):
            plain = "01" if character.isdigit() else "A" if character.isupper() else "a"
            yield from (value[:at] + new + value[at + 1 :] for new in plain if new < character)
