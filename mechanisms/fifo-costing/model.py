from dataclasses import dataclass

from hypothesis import strategies as st

receipts = st.tuples(st.just("receive"), st.integers(1, 6), st.sampled_from([0, 100, 200, 600]) | st.integers(0, 900))
inputs = st.tuples(st.lists(receipts | st.tuples(st.just("issue"), st.integers(1, 7)), max_size=7))


def valid(movements):
    return all(
        (kind, len(rest)) in [("issue", 0), ("receive", 1)] and units >= 1 and all(value >= 0 for value in rest)
        for kind, units, *rest in movements
    )


@dataclass
class Lot:
    units: int
    value: int


def issue(lots, wanted):
    if wanted > sum(lot.units for lot in lots):
        return None
    cost = 0
    while wanted > 0:
        lot = lots[0]
        taken = min(wanted, lot.units)
        part = lot.value * taken // lot.units
        lot.units -= taken
        lot.value -= part
        wanted -= taken
        cost += part
        if lot.units == 0:
            del lots[0]
    return cost


def reference(movements):
    lots, costs = [], []
    for kind, *amounts in movements:
        if kind == "receive":
            lots.append(Lot(*amounts))
        else:
            costs.append(issue(lots, *amounts))
    return {"costs": costs, "lots": [[lot.units, lot.value] for lot in lots]}
