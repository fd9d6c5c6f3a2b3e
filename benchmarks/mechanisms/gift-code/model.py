from hypothesis import strategies as st

inputs = st.tuples(
    st.integers(1000, 999_999), st.text("ABCDEFGH0123456789-", min_size=1, max_size=10), st.integers(1, 500)
)


def valid(account, code, price):
    return 1000 <= account <= 999_999 and 1 <= len(code) <= 10 and 1 <= price <= 500


def reference(account, code, price):
    if code == f"{account * 31 % 65536:04X}":
        return max(0, price - 40)
    return price
