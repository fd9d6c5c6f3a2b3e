from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 1_000_000), st.integers(0, 5000), st.integers(1, 6))


def valid(skill, base, party):
    return 0 <= skill <= 1_000_000 and 0 <= base <= 5000 and 1 <= party <= 6


def reference(skill, base, party):
    reward = base
    if skill >= 50:
        reward += base // 4
    return max(0, reward - 10 * (party - 1))
