from hypothesis import strategies as st

hole = st.tuples(st.integers(3, 5), st.integers(1, 18), st.integers(1, 10) | st.integers(2, 7) | st.none())
inputs = st.tuples(st.lists(hole, min_size=1, max_size=6), st.integers(-6, 54))


def valid(holes, handicap):
    return len(holes) >= 1 and handicap >= -18 and all(
        par >= 1 and 1 <= index <= 18 and (strokes is None or strokes >= 1) for par, index, strokes in holes
    )


def allowance(handicap, index):
    # Floor division covers plus handicaps too: -1 is -1 everywhere, then one more on 17 holes.
    everywhere, extra = divmod(handicap, 18)
    return everywhere + (1 if index <= extra else 0)


def reference(holes, handicap):
    card = []
    for par, index, strokes in holes:
        if strokes is None:
            card.append(0)
        else:
            card.append(max(0, 2 + par - strokes + allowance(handicap, index)))
    return [sum(card), card]


def broken(holes, handicap):
    card = []
    for par, index, strokes in holes:
        if strokes is None:
            card.append(0)
        else:
            card.append(max(0, 2 + par - strokes) + allowance(handicap, index))
    return [sum(card), card]


def attempt(holes, handicap):
    card = []
    for par, index, strokes in holes:
        if strokes is None:
            card.append(0)
        else:
            card.append(2 + par - strokes + allowance(handicap, index))
    return [sum(card), card]
