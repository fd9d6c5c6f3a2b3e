from hypothesis import strategies as st

items = st.sampled_from(["nut", "bolt", "pin"])
lines = st.lists(st.tuples(items, st.integers(1, 4)), max_size=4)
inputs = st.tuples(st.dictionaries(items, st.integers(1, 8), min_size=1), lines, st.booleans())


def valid(stock, order, *, partial=False):
    return all(count >= 1 for count in stock.values()) and all(count >= 1 for _, count in order)


def reference(stock, order, *, partial=False):
    left, picked = dict(stock), []
    for item, count in order:
        taken = min(count, left.get(item, 0))
        if taken < count and not partial:
            raise ValueError(f"{item}: {count - taken} short")
        left[item] = left.get(item, 0) - taken
        picked.append(taken)
    stock.clear()
    stock.update((item, count) for item, count in left.items() if count)
    return picked
