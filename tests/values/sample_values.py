"""One value of each kind that `values: python` carries, and the classes that some of them need."""

CLASSES = """
import re
from collections import *
from dataclasses import dataclass
from datetime import *
from decimal import Decimal
from enum import Enum, Flag, IntEnum
from fractions import Fraction
from typing import NamedTuple
from zoneinfo import ZoneInfo

class Node:
    def __init__(self, value, left=None):
        self.value = value
        self.left = left

@dataclass(frozen=True)
class Money:
    amount: Decimal
    currency: str = "EUR"

class Slotted:
    __slots__ = ("x", "unset")
    def __init__(self, x):
        self.x = x

class Point(NamedTuple):
    x: int
    y: int = 0

Pair = namedtuple("Pair", "first second")

class Color(Enum):
    RED = 1
    BLUE = 2

class Level(IntEnum):
    LOW = 1

class Access(Flag):
    W = 2
    R = 1

class Stack(list):
    pass

class Trie(defaultdict):
    pass

class Island(tzinfo):
    def __init__(self, hours):
        self.hours = hours
    def utcoffset(self, moment):
        return timedelta(hours=self.hours) + self.dst(moment)
    def dst(self, moment):
        return timedelta(hours=4 <= moment.month <= 9)

class Birthday(date):
    pass

class Agreeable:
    def __eq__(self, other):
        return True
"""
EXPRESSIONS = r"""
None
[True, 1, -1.5, 'é', {'a': []}]
(1,)
()
{(0, 1), 'b', 'a', 10, 9}
set()
frozenset({frozenset()})
b'\x00\xff'
bytearray(b'ab')
{1: 'a', (2, 3): None}
{'$tuple': [1]}
{'\ud800': '\udfff'}
[float('inf'), float('-inf'), float('nan')]
-7 ** 9000
complex(1.5, float('nan'))
[Decimal('1.50'), Decimal('1E+3'), Decimal('sNaN')]
Fraction(-1, 3)
range(1, 9, 2)
date(2024, 1, 2)
time(1, 2, 3, 4)
datetime(2024, 1, 2, 3, 4, tzinfo=timezone.utc)
datetime(2024, 1, 2, tzinfo=timezone(timedelta(hours=-5)))
datetime(2024, 10, 27, 2, 30, fold=1, tzinfo=ZoneInfo('Europe/Paris'))
datetime(2024, 1, 2, tzinfo=timezone(timedelta(hours=-5), 'EST'))
timedelta(days=-1, seconds=5)
[re.compile('a+'), re.compile(b'[a-z]', 2)]
[len, int, str.lower]
deque([1, 2], maxlen=3)
OrderedDict({'b': 1, 'a': 2})
Counter({'a': 2})
defaultdict(list, {'a': [1]})
ChainMap({'a': 1}, {'a': 2, 3: 4})
[UserDict({'a': 1}), UserList([1]), UserString('a')]
Node(1, Node(2))
{Money(Decimal('1.50'))}
Slotted(1)
[Point(1), Pair(1, second=2)]
{Color.RED: Level.LOW}
[Access.R | Access.W, Access(0)]
Stack([1, 2])
""".strip().split("\n")


def program(source=CLASSES):
    namespace = {"__name__": "__main__"}
    exec(source, namespace)
    return namespace
