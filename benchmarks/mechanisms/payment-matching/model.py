from hypothesis import strategies as st

inputs = st.tuples(st.lists(st.integers(100, 99_999), max_size=8), st.integers(100, 500_000))


def valid(invoices, payment):
    return len(invoices) <= 8 and all(100 <= amount <= 99_999 for amount in invoices) and 100 <= payment <= 500_000


def reference(invoices, payment):
    for length in range(1, 5):
        for start in range(len(invoices) - length + 1):
            if sum(invoices[start:start + length]) == payment:
                return list(range(start, start + length))
    return []
