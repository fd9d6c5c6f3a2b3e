from hypothesis import strategies as st

inputs = st.tuples(st.integers(1000, 38_000), st.lists(st.integers(20_000, 60_000), max_size=4))


def valid(user, taken):
    return 1000 <= user <= 38_000 and len(taken) <= 20 and all(20_000 <= port <= 60_000 for port in taken)


def reference(user, taken):
    port, used = 20_000 + user * 7919 % 39_000, set(taken)
    while port in used:
        port += 1
    return port
