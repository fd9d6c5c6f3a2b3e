import re
from bisect import bisect_left, bisect_right, insort
from collections import namedtuple
from itertools import takewhile

from hypothesis import strategies as st

keys = st.sampled_from("abc")
marks = st.sampled_from("pq")
spans = st.sampled_from([("a", "d"), ("a", "c"), ("b", "d")])
writes = st.one_of(
    st.tuples(st.sampled_from(["put", "add", "insert"]), keys, st.integers(1, 9)),
    st.tuples(st.just("delete"), keys),
)
steps = st.one_of(
    writes,
    st.tuples(st.just("get"), keys),
    st.builds(lambda span, limit: ("scan", *span, limit), spans, st.sampled_from([1, 2, None, -1])),
    spans.map(lambda span: ("clear", *span)),
    st.tuples(st.sampled_from(["save", "rollback", "release"]), marks),
)
levels = st.sampled_from(["serializable", "snapshot", "latest"])


@st.composite
def histories(draw):
    """One transaction, with a short one in the middle of it."""
    body = draw(st.lists(steps, min_size=1, max_size=4))
    if draw(st.booleans()):
        body[1:] = [("save", "p"), *body[1:], ("rollback", "p"), draw(steps)]
    outer = [("begin", draw(levels)), *body, draw(writes), (draw(st.sampled_from(["commit", "commit", "abort"])),)]
    inner = [("begin", draw(levels)), *draw(st.lists(writes, min_size=1, max_size=2)), ("commit",)]
    at = draw(st.integers(1, len(outer)))
    operations = [(1, *step) for step in outer]
    operations[at:at] = [(2, *step) for step in inner]
    return operations + [(2, *step) for step in draw(st.lists(steps | st.tuples(st.just("begin"), levels), max_size=2))]


def overtaken(steps, *keys):
    """A serializable transaction that commits after another has written the keys."""
    other = [("begin", "latest"), *[("put", key, 7) for key in keys], ("commit",)]
    own = [("begin", "serializable"), *steps]
    return [(1, *step) for step in own] + [(2, *step) for step in other] + [(1, "commit")]


def committed(key):
    return [(2, "begin", "latest"), (2, "put", key, 7), (2, "commit")]


# Corners of the contract that random draws seldom reach.
CORNERS = [
    overtaken([("scan", "a", "z", 1), ("put", "z", 1)], "a", "b", "ba", "c"),
    overtaken([("scan", "a", "z", -1), ("put", "z", 1)], "c", "d", "e"),
    overtaken([("put", "c", 1), ("put", "e", 1), ("scan", "c", "e", 3)], "b", "da"),
    overtaken([("add", "b", 1), ("get", "b"), ("add", "d", 1)], "b", "d"),
    overtaken([("put", "c", 1), ("save", "p"), ("put", "b", 1), ("get", "b"), ("rollback", "p")], "b"),
    overtaken([("save", "p"), ("put", "a", 1), ("put", "c", 1), ("save", "q"), ("put", "a", 2), ("rollback", "q")]),
    overtaken([("put", "a", 1), ("save", "p"), ("put", "a", 2), ("save", "q"), ("put", "a", 3), ("rollback", "p")]),
    overtaken([("save", "p"), ("save", "q"), ("save", "r"), ("rollback", "q"), ("release", "q"), ("release", "p")]),
    overtaken([("save", "p"), ("put", "a", 1), ("rollback", "p"), ("put", "a", 2), ("rollback", "p")]),
    overtaken([("scan", "b", "d", None), ("scan", "c", "a", None), ("put", "z", 1)], "e"),
    overtaken([("get", "b"), ("save", "p"), ("put", "a", 1), ("rollback", "p")], "b"),
    overtaken([("save", "p"), ("save", "q"), ("put", "a", 1), ("save", "r"), ("put", "a", 2), ("release", "q"),
               ("rollback", "p")]),
    [(3, "begin", "snapshot"), *committed("a"), *committed("b"), *overtaken([("put", "a", 1)], "a")],
    overtaken([("scan", "b", "c", None), ("scan", "a", "z", -1), ("scan", "a", "e", None), ("put", "z", 1)], "a", "f"),
    overtaken([("scan", "a", "z", 1), ("put", "z", 1)], "bb"),
]
inputs = st.one_of(
    st.tuples(st.just({"b": 1, "d": 2}), st.sampled_from(CORNERS)),
    st.tuples(st.dictionaries(keys, st.integers(0, 9), min_size=1), histories()),
)


def is_name(text):
    return isinstance(text, str) and re.fullmatch("[a-z]+", text)


def is_integer(number):
    return type(number) is int


SHAPES = {
    "begin": [lambda level: level in ("latest", "snapshot", "serializable")],
    "scan": [is_name, is_name, lambda limit: limit is None or is_integer(limit) and limit != 0],
    "clear": [is_name, is_name],
    **dict.fromkeys(["put", "add", "insert"], [is_name, is_integer]),
    **dict.fromkeys(["get", "delete", "save", "rollback", "release"], [is_name]),
    **dict.fromkeys(["commit", "abort"], []),
}


def valid(initial, operations):
    return all(is_name(key) and is_integer(value) for key, value in initial.items()) and all(
        is_integer(session) and len(rest) == len(SHAPES[kind]) and all(fits(x) for fits, x in zip(SHAPES[kind], rest))
        for session, kind, *rest in operations
    )


Write = namedtuple("Write", "value is_relative")
Savepoint = namedtuple("Savepoint", "name undo")


def applied(write, value):
    return (value or 0) + write.value if write.is_relative else write.value


class Store:
    def __init__(self, initial):
        self.clock = 0
        self.versions = {key: [(0, value)] for key, value in initial.items()}
        self.index = sorted(initial)
        self.changes = {}

    def read(self, key, time):
        for stamp, value in reversed(self.versions.get(key, [])):
            if stamp <= time:
                return value
        return None

    def keys_between(self, low, high):
        return self.index[bisect_left(self.index, low):bisect_left(self.index, high)]

    def changed_since(self, time):
        return set(takewhile(lambda key: self.changes[key] > time, reversed(self.changes)))

    def install(self, writes):
        self.clock += 1
        for key, write in writes.items():
            value = applied(write, self.read(key, self.clock))
            if key not in self.versions:
                insort(self.index, key)
            self.versions.setdefault(key, []).append((self.clock, value))
            self.changes.pop(key, None)
            self.changes[key] = self.clock

    def vacuum(self, snapshots):
        horizon = min(snapshots, default=self.clock)
        self.changes = {key: stamp for key, stamp in self.changes.items() if stamp > horizon}
        for key, chain in list(self.versions.items()):
            spans = zip(chain, chain[1:])
            chain[:-1] = [old for old, new in spans if any(old[0] <= time < new[0] for time in snapshots)]
            while chain and chain[0][1] is None:
                del chain[0]
            if not chain:
                del self.versions[key]
                self.index.remove(key)


class KeyRanges:
    def __init__(self):
        self.bounds = []

    def add(self, low, high):
        if low >= high:
            return
        first, last = bisect_left(self.bounds, low), bisect_right(self.bounds, high)
        opening = [] if first % 2 else [low]
        closing = [] if last % 2 else [high]
        self.bounds[first:last] = opening + closing

    def __contains__(self, key):
        return bisect_right(self.bounds, key) % 2 == 1


class WriteSet:
    def __init__(self):
        self.pending, self.savepoints = {}, []

    def record(self, key, write):
        if self.savepoints:
            self.savepoints[-1].undo.setdefault(key, self.pending.get(key))
        self.pending[key] = write

    def save(self, name):
        self.savepoints.append(Savepoint(name, {}))

    def find(self, name):
        matches = [depth for depth, savepoint in enumerate(self.savepoints) if savepoint.name == name]
        return matches[-1] if matches else None

    def rollback(self, depth):
        for savepoint in reversed(self.savepoints[depth:]):
            self.pending.update(savepoint.undo)
            savepoint.undo.clear()
        self.pending = {key: write for key, write in self.pending.items() if write}
        del self.savepoints[depth + 1:]

    def release(self, depth):
        released = {key: write for mark in reversed(self.savepoints[depth:]) for key, write in mark.undo.items()}
        del self.savepoints[depth:]
        if self.savepoints:
            for key, write in released.items():
                self.savepoints[-1].undo.setdefault(key, write)


class Transaction:
    def __init__(self, store, level):
        self.store, self.level, self.start = store, level, store.clock
        self.writes = WriteSet()
        self.read_keys, self.read_ranges = set(), KeyRanges()

    def visible(self, key):
        value = self.store.read(key, self.store.clock if self.level == "latest" else self.start)
        write = self.writes.pending.get(key)
        return value if write is None else applied(write, value)

    def get(self, key):
        write = self.writes.pending.get(key)
        if write is None or write.is_relative:
            self.read_keys.add(key)
        return self.visible(key)

    def scan(self, low, high, limit):
        own = [key for key in self.writes.pending if low <= key < high and key not in self.store.versions]
        backwards = limit is not None and limit < 0
        rows = []
        for key in sorted(self.store.keys_between(low, high) + own, reverse=backwards):
            value = self.visible(key)
            if value is not None:
                rows.append([key, value])
            if limit is not None and len(rows) == abs(limit):
                low, high = (key, high) if backwards else (low, key + "a")
                break
        self.read_ranges.add(low, high)
        return rows

    def put(self, key, value):
        self.writes.record(key, Write(value, False))

    def insert(self, key, value):
        if self.get(key) is not None:
            return "exists"
        self.put(key, value)
        return None

    def delete(self, key):
        self.put(key, None)

    def add(self, key, amount):
        earlier = self.writes.pending.get(key, Write(0, True))
        self.writes.record(key, Write((earlier.value or 0) + amount, earlier.is_relative))

    def clear(self, low, high):
        rows = self.scan(low, high, None)
        for key, _ in rows:
            self.delete(key)
        return len(rows)

    def save(self, name):
        self.writes.save(name)

    def unwind(self, kind, name):
        depth = self.writes.find(name)
        if depth is None:
            return "no savepoint"
        return self.writes.rollback(depth) if kind == "rollback" else self.writes.release(depth)

    def has_read(self, key):
        return key in self.read_keys or key in self.read_ranges

    def conflicts(self):
        if self.level == "latest" or not self.writes.pending:
            return []
        changed = self.store.changed_since(self.start)
        overwritten = {key for key, write in self.writes.pending.items() if not write.is_relative}
        stale = {key for key in changed if self.level == "serializable" and self.has_read(key)}
        return sorted(changed & overwritten | stale)


class Database:
    def __init__(self, initial):
        self.store, self.open = Store(initial), {}

    def begin(self, session, level):
        if session in self.open:
            return "already open"
        self.open[session] = Transaction(self.store, level)
        return None

    def finish(self, session, commits):
        transaction = self.open.pop(session)
        conflicts = transaction.conflicts() if commits else None
        if commits and not conflicts:
            self.store.install(transaction.writes.pending)
        self.store.vacuum({other.start for other in self.open.values() if other.level != "latest"})
        return conflicts

    def run(self, session, kind, *operands):
        if kind == "begin":
            return self.begin(session, *operands)
        if session not in self.open:
            return "not open"
        if kind in ("commit", "abort"):
            return self.finish(session, kind == "commit")
        if kind in ("rollback", "release"):
            return self.open[session].unwind(kind, *operands)
        return getattr(self.open[session], kind)(*operands)


def reference(initial, operations):
    database = Database(initial)
    results = [database.run(*operation) for operation in operations]
    rows = [[key, database.store.read(key, database.store.clock)] for key in database.store.index]
    return {"results": results, "rows": [row for row in rows if row[1] is not None]}
