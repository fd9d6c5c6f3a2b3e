"""Model-written from the contract alone, but for `insert`, which the reference's author added."""

from typing import NamedTuple


class Write(NamedTuple):
    absolute: bool
    value: int | None


def apply_writes(data, writes):
    for key, write in writes.items():
        if write.value is None:
            data.pop(key, None)
        else:
            data[key] = write.value if write.absolute else data.get(key, 0) + write.value
    return data


def successor(key):
    """Return the smallest string above key."""
    return key + "\0"


class Transaction:
    def __init__(self, level, committed):
        self.level = level
        self.base = committed if level == "latest" else dict(committed)
        self.writes = {}
        self.read_ranges = []
        self.savepoints = []
        self.changed_by_others = set()

    def view(self):
        return apply_writes(dict(self.base), self.writes)

    def has_absolute_write(self, key):
        return key in self.writes and self.writes[key].absolute

    def has_read(self, key):
        return any(low <= key < high for low, high in self.read_ranges)

    def put(self, key, value):
        self.writes[key] = Write(True, value)

    def delete(self, key):
        self.writes[key] = Write(True, None)

    def add(self, key, amount):
        previous = self.writes.get(key, Write(False, 0))
        self.writes[key] = Write(previous.absolute, (previous.value or 0) + amount)

    def get(self, key):
        if not self.has_absolute_write(key):
            self.read_ranges.append((key, successor(key)))
        return self.view().get(key)

    def insert(self, key, value):
        return "exists" if self.get(key) is not None else self.put(key, value)

    def scan(self, low, high, limit):
        pairs = sorted([key, value] for key, value in self.view().items() if low <= key < high)
        if limit is not None:
            pairs = pairs[:limit] if limit > 0 else pairs[::-1][:-limit]
            if len(pairs) == limit:
                high = successor(pairs[-1][0])
            elif len(pairs) == -limit:
                low = pairs[-1][0]
        self.read_ranges.append((low, high))
        return pairs

    def clear(self, low, high):
        pairs = self.scan(low, high, None)
        for key, _ in pairs:
            self.delete(key)
        return len(pairs)

    def save(self, name):
        self.savepoints.append((name, dict(self.writes)))

    def find_savepoint(self, name):
        return max((index for index, (saved, _) in enumerate(self.savepoints) if saved == name), default=None)

    def rollback(self, name):
        index = self.find_savepoint(name)
        if index is None:
            return "no savepoint"
        self.writes = dict(self.savepoints[index][1])
        del self.savepoints[index + 1 :]
        return None

    def release(self, name):
        index = self.find_savepoint(name)
        if index is None:
            return "no savepoint"
        del self.savepoints[index:]
        return None

    def conflicts(self):
        if self.level == "latest" or not self.writes:
            return []
        return sorted(
            key
            for key in self.changed_by_others
            if self.has_absolute_write(key) or (self.level == "serializable" and self.has_read(key))
        )


def solve(initial, operations):
    committed, transactions, results = dict(initial), {}, []
    for session, kind, *operands in operations:
        result = None
        if kind == "begin":
            if session in transactions:
                result = "already open"
            else:
                transactions[session] = Transaction(operands[0], committed)
        elif session not in transactions:
            result = "not open"
        elif kind == "abort":
            del transactions[session]
        elif kind == "commit":
            transaction = transactions.pop(session)
            result = transaction.conflicts()
            if not result:
                apply_writes(committed, transaction.writes)
                for other in transactions.values():
                    other.changed_by_others.update(transaction.writes)
        else:
            result = getattr(transactions[session], kind)(*operands)
        results.append(result)
    return {"results": results, "rows": sorted([key, value] for key, value in committed.items())}
