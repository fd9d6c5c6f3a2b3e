from collections import OrderedDict


def solve(capacity: int, ttl: int, operations: list) -> dict:
    values, deadlines, reads, clock = OrderedDict(), {}, [], 0
    for kind, key, value in operations:
        if kind == "tick":
            clock += value
            continue
        for expired in [name for name in values if deadlines[name] <= clock]:
            del values[expired]
        if kind == "put":
            values[key], deadlines[key] = value, clock + ttl
        else:
            reads.append(values.get(key))
        if key in values:
            values.move_to_end(key)
        while len(values) > capacity:
            values.popitem(last=False)
    return {"keys": list(values), "reads": reads}
