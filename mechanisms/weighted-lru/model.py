from collections import OrderedDict

from hypothesis import strategies as st

KEYS = ["a", "b", "c", "d"]

keys = st.sampled_from(KEYS)
puts = st.tuples(st.just("put"), keys, st.integers(0, 7))
inputs = st.tuples(st.integers(1, 10), st.lists(puts | st.tuples(st.just("get"), keys), max_size=8))


def valid(capacity, operations):
    return capacity >= 0 and all(
        isinstance(key, str) and (kind, len(rest)) in [("get", 0), ("put", 1)] and all(size >= 0 for size in rest)
        for kind, key, *rest in operations
    )


class Cache:
    def __init__(self, capacity):
        self.capacity, self.used = capacity, 0
        self.sizes, self.evicted = OrderedDict(), []

    def get(self, key):
        if key in self.sizes:
            self.sizes.move_to_end(key)
        return self.sizes.get(key)

    def put(self, key, size):
        self.used -= self.sizes.pop(key, 0)
        if size > self.capacity:
            return
        self.sizes[key] = size
        self.used += size
        while self.used > self.capacity:
            oldest, freed = self.sizes.popitem(last=False)
            self.used -= freed
            self.evicted.append(oldest)


def reference(capacity, operations):
    cache, reads = Cache(capacity), []
    for kind, *arguments in operations:
        if kind == "get":
            reads.append(cache.get(*arguments))
        else:
            cache.put(*arguments)
    return {"reads": reads, "evicted": cache.evicted, "keys": list(cache.sizes)}
