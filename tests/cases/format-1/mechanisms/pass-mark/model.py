from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 9))


def valid(score):
    return 0 <= score <= 9


def reference(score):
    return score >= 5
