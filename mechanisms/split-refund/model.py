import re

from hypothesis import strategies as st

METHODS = ["bank", "card", "cash", "points", "voucher"]


def with_amount(paid):
    return st.tuples(st.integers(0, sum(paid.values()) + 1), st.just(paid))


cents = st.integers(1, 9) | st.sampled_from([100, 300, 500]) | st.integers(1, 9000)
inputs = st.dictionaries(st.sampled_from(METHODS), cents, max_size=5).flatmap(with_amount)


def valid(amount, paid):
    return amount >= 0 and all(re.fullmatch("[a-z]+", name) and cents >= 1 for name, cents in paid.items())


def reference(amount, paid):
    total = sum(paid.values())
    if amount > total:
        raise ValueError("the refund exceeds what was paid")
    shares, fractions = {}, {}
    for name, cents in paid.items():
        shares[name], fractions[name] = divmod(amount * cents, total)
    spare = amount - sum(shares.values())
    queue = sorted(paid, key=lambda name: (-fractions[name], -paid[name], name))
    for name in queue[:spare]:
        shares[name] += 1
    return shares


def rounded_shares(amount, paid):
    total = sum(paid.values())
    if amount > total:
        raise ValueError("the refund exceeds what was paid")
    return {name: (2 * amount * cents + total) // (2 * total) for name, cents in paid.items()}


def balanced_shares(amount, paid):
    total = sum(paid.values())
    if amount > total:
        raise ValueError("the refund exceeds what was paid")
    shares = {name: (2 * amount * cents + total) // (2 * total) for name, cents in paid.items()}
    if shares:
        largest = min(paid, key=lambda name: (-paid[name], name))
        shares[largest] += amount - sum(shares.values())
    return shares
