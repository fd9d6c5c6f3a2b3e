import re
from fractions import Fraction

from hypothesis import strategies as st

PARTIES = ["amber", "blue", "green", "red", "teal"]

counts = st.integers(1, 30) | st.sampled_from([7, 14, 15, 25, 30, 35]) | st.integers(1, 500)


def at_threshold(threshold, scale, short):
    """A party with exactly the share that qualifies, or one vote less."""
    return {"blue": threshold * scale - short, "red": (100 - threshold) * scale + short}, 5, threshold


inputs = st.one_of(
    st.tuples(st.dictionaries(st.sampled_from(PARTIES), counts), st.integers(0, 12), st.integers(0, 30)),
    st.builds(at_threshold, st.sampled_from([29, 20, 57]), st.sampled_from([1, 1000]), st.integers(0, 1)),
)


def valid(votes, seats, threshold):
    return seats >= 0 and 0 <= threshold <= 100 and all(
        re.fullmatch("[a-z]+", party) and count >= 1 for party, count in votes.items()
    )


def quotient(count, held):
    divisor = Fraction(7, 5) if held == 0 else 2 * held + 1
    return Fraction(count) / divisor


def reference(votes, seats, threshold):
    total = sum(votes.values())
    qualified = [party for party in sorted(votes) if 100 * votes[party] >= threshold * total]
    if not qualified:
        raise ValueError("no party qualifies")
    won = dict.fromkeys(votes, 0)
    for _ in range(seats):
        best = max(qualified, key=lambda party: (quotient(votes[party], won[party]), votes[party]))
        won[best] += 1
    return won
