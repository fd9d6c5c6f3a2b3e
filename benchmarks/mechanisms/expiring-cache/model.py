from hypothesis import strategies as st

KINDS = ["put", "get", "tick"]
KEYS = ["a", "b", "c", "d", "e", "f"]

operation = st.tuples(st.sampled_from(KINDS), st.sampled_from(KEYS), st.integers(0, 300))
inputs = st.tuples(st.integers(1, 4), st.integers(1, 600), st.lists(operation, max_size=14))


def valid(capacity, ttl, operations):
    return (
        1 <= capacity <= 4
        and 1 <= ttl <= 600
        and len(operations) <= 14
        and all(kind in KINDS and key in KEYS and 0 <= value <= 300 for kind, key, value in operations)
    )


def reference(capacity, ttl, operations):
    cache, reads, now = {}, [], 0
    for kind, key, value in operations:
        if kind == "tick":
            now += value
            continue
        cache = {name: entry for name, entry in cache.items() if now - entry[1] < ttl}
        if kind == "put":
            cache.pop(key, None)
            cache[key] = (value, now)
            if len(cache) > capacity:
                del cache[next(iter(cache))]
        elif key in cache:
            cache[key] = cache.pop(key)
            reads.append(cache[key][0])
        else:
            reads.append(None)
    return {"reads": reads, "keys": list(cache)}
