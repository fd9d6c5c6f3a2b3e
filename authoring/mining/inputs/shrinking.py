"""Simpler versions of an input, boldest first. The same passes serve values and Hypothesis's choices."""

from collections.abc import Iterator
from typing import Any

from authoring.values import entries, leaves, replaced

_LONGEST_WINDOW = 6
_PAIRED_NUMBERS = 8
_PLAINED_CHARACTERS = 40


def smaller(value: Any) -> Iterator[Any]:
    """The value with one part cut out."""
    if type(value) in (list, str, bytes):
        size = len(value)
        while size:
            # Short cuts start anywhere, since an item may span several characters or choices.
            starts = range(0, len(value) - size + 1, size if size > _LONGEST_WINDOW else 1)
            yield from (value[:at] + value[at + size :] for at in starts)
            size = max(size // 2, _LONGEST_WINDOW) if size > _LONGEST_WINDOW else size - 1
    if type(value) is list and len(value) > 1 and all(type(row) in (list, str) for row in value):
        for column in range(min(map(len, value))):
            yield [row[:column] + row[column + 1 :] for row in value]
    if type(value) is dict:
        yield from ({key: item for key, item in value.items() if key != dropped} for dropped in value)
    yield from (item for _, item in entries(value) if type(item) is type(value))
    for key, item in entries(value):
        yield from (replaced(value, (key,), new) for new in smaller(item))
        if type(item) is dict:
            yield replaced(value, (key,), None)  # as where a tree ends


def plainer(value: Any) -> Iterator[Any]:
    """The value with one scalar, or all that are equal, made plainer, or with two numbers lowered together."""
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
    numbers = [(path, leaf) for path, leaf in found if type(leaf) is int and leaf > 1][:_PAIRED_NUMBERS]
    for index, (path, leaf) in enumerate(numbers):
        for other, second in numbers[index + 1 :]:
            step = min(leaf, second)
            while step:
                yield replaced(replaced(value, path, leaf - step), other, second - step)
                step //= 4


def _plainer_scalars(value: Any) -> Iterator[Any]:
    if value is True:
        yield False
    elif type(value) is int:
        sign, size = (-1 if value < 0 else 1), abs(value)
        steps = [size >> shift for shift in range(1, size.bit_length())]
        sizes = dict.fromkeys([0, 1, 2, size // 100, size // 10, *(size - step for step in steps), size - 2])
        yield from (sign * each for each in sizes if 0 <= each < size)
        if value < 0:
            yield size
    elif type(value) is float:
        options = dict.fromkeys([0.0, 1.0, *(round(value, digits) for digits in range(4)), value // 2])
        yield from (each for each in options if each != value)
    elif type(value) is str:
        for at, character in enumerate(value[:_PLAINED_CHARACTERS]):
            plain = "01" if character.isdigit() else "A" if character.isupper() else "ab"
            yield from (value[:at] + new + value[at + 1 :] for new in plain if new < character)
