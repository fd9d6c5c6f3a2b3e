from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 5_000_000), st.sampled_from([1000, 1024]))


def valid(size, base):
    return 0 <= size <= 10**18 and base in (1000, 1024)


def reference(size, base):
    if size < base:
        return f"{size} B"
    divisor = 1
    for prefix in "KMGTPE":  # noqa: B007
        divisor *= base
        tenths = (size * 20 + divisor) // (divisor * 2)
        if tenths < base * 10:
            break
    unit = f"{prefix}iB" if base == 1024 else f"{prefix.replace('K', 'k')}B"
    whole, tenth = divmod(tenths, 10)
    if tenth == 0:
        return f"{whole} {unit}"
    return f"{whole}.{tenth} {unit}"
