from dataclasses import dataclass
from decimal import Decimal

from hypothesis import strategies as st


@dataclass(frozen=True)
class Item:
    name: str
    price: Decimal


class Till:
    def __init__(self, items):
        self.items = list(items)

    def add(self, item, *, count):
        if count < 1:
            raise ValueError(f"cannot add {count}")
        self.items += [item] * count

    def summary(self):
        return {item.name for item in self.items}, sum(item.price for item in self.items)


items = st.builds(Item, st.sampled_from(["jam", "tea"]), st.sampled_from([Decimal("0.10"), Decimal("1.50")]))
reference = Till
inputs = st.tuples(st.lists(items, max_size=1))
methods = {"add": st.tuples(items, st.integers(0, 2)), "summary": st.tuples()}
