from hypothesis import strategies as st

KEYS = ["db", "log", "tls"]


def objects(values, depth):
    inner = values if depth == 1 else st.booleans().flatmap(lambda deep: objects(values, depth - 1) if deep else values)
    return st.dictionaries(st.sampled_from(KEYS), inner, max_size=2)


settings = st.integers(0, 3) | st.booleans() | st.sampled_from(["", "auto"]) | st.lists(st.integers(1, 3), max_size=2)
inputs = st.tuples(objects(settings, 3), st.lists(objects(st.none() | settings, 3), max_size=2))


def has_null(value):
    if isinstance(value, (dict, list)):
        return any(map(has_null, value.values() if isinstance(value, dict) else value))
    return value is None


def valid(defaults, patches):
    return isinstance(defaults, dict) and not has_null(defaults) and all(isinstance(patch, dict) for patch in patches)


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
