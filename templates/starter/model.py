from hypothesis import strategies as st

# One tuple of arguments for the reference. For tuples, sets, Decimal or your own classes,
# set `values: python` in mechanism.yaml.
inputs = st.tuples(st.integers(0, 30_000), st.booleans())


# The contract's precondition. With it, the search can go far beyond the draws.
def valid(grams, express):
    return 0 <= grams <= 30_000


def reference(grams, express):
    started_kilos = (grams + 999) // 1000
    price = 300 + 120 * max(0, started_kilos - 2)
    return price * 2 if express else price
