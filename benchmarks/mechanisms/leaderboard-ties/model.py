from hypothesis import strategies as st

entry = st.fixed_dictionaries({
    "name": st.text("abcdefghijklmnopqrstuvwxyz", min_size=1, max_size=8),
    "score": st.integers(0, 1_000_000),
    "time": st.integers(1000, 3_600_000),
})
inputs = st.tuples(st.lists(entry, max_size=6, unique_by=lambda entry: entry["name"]), st.integers(1, 5))


def valid(entries, places):
    names = [entry["name"] for entry in entries]
    return (
        len(set(names)) == len(names) <= 6
        and all(name.isascii() and name.isalpha() and name.islower() and len(name) <= 8 for name in names)
        and all(0 <= entry["score"] <= 1_000_000 and 1000 <= entry["time"] <= 3_600_000 for entry in entries)
        and 1 <= places <= 5
    )


def reference(entries, places):
    ranked = sorted(entries, key=lambda entry: (-entry["score"], entry["time"], entry["name"]))
    return [entry["name"] for entry in ranked[:places]]
