import json

from hypothesis import strategies as st

words = st.text("abcdefghijklmnopqrstuvwxyz", min_size=1, max_size=6)
leaves = st.none() | st.booleans() | st.integers(0, 9999) | words
values = st.recursive(
    leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3), max_leaves=6
)
documents = st.dictionaries(words, values, max_size=4)
inputs = st.tuples(documents, documents)


def is_setting(value):
    if isinstance(value, dict):
        return all(is_setting(key) and is_setting(item) for key, item in value.items())
    if isinstance(value, list):
        return all(map(is_setting, value))
    if isinstance(value, str):
        return value.isascii() and value.isalpha() and value.islower() and len(value) <= 6
    return value is None or (isinstance(value, int) and 0 <= value <= 9999)


def valid(target, patch):
    return all(isinstance(part, dict) and is_setting(part) and len(json.dumps(part)) <= 400 for part in (target, patch))


def reference(target, patch):
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = reference(merged.get(key), value)
    return merged
