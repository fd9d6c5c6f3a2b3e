from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 1_000_000), st.integers(1, 100))


def valid(skill, stake):
    return 0 <= skill <= 1_000_000 and 1 <= stake <= 100


def reference(skill, stake):
    if skill * 7 + 3 == 86418:
        return stake * 500
    if (skill * 7 + 3) % 10 == 0:
        return stake * 2
    return 0
