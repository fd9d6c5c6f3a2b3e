from hypothesis import strategies as st

KEYS = ["db", "log", "tls"]


def objects(values, depth):
    inner = values if depth == 1 else st.booleans().flatmap(lambda deep: objects(values, depth - 1) if deep else values)
    return st.dictionaries(st.sampled_from(KEYS), inner, max_size=2)


settings = st.integers(0, 3) | st.booleans() | st.sampled_from(["", "auto"]) | st.lists(st.integers(1, 3), max_size=2)
inputs = st.tuples(objects(settings, 3), st.lists(objects(st.none() | settings, 3), max_size=2))


def allowed(value, depth, nulls):
    if isinstance(value, dict):
        return depth > 0 and all(key in KEYS and allowed(item, depth - 1, nulls) for key, item in value.items())
    if isinstance(value, list):
        return len(value) <= 3 and all(type(item) is int and 0 <= item <= 9 for item in value)
    return nulls if value is None else value in ["", "auto", *range(10)]


def valid(defaults, patches):
    return len(patches) <= 3 and allowed(defaults, 3, False) and all(
        isinstance(patch, dict) and allowed(patch, 3, True) for patch in patches
    )


def merge(old, patch):
    if not isinstance(patch, dict):
        return patch
    merged = dict(old) if isinstance(old, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge(merged.get(key), value)
    return merged


def reference(defaults, patches):
    return [merge(defaults, patch) for patch in patches]
