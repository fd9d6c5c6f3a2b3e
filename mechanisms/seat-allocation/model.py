from fractions import Fraction

from hypothesis import strategies as st

PARTIES = ["amber", "blue", "green", "red", "teal"]

counts = st.integers(1, 30) | st.sampled_from([7, 14, 15, 25, 30, 35]) | st.integers(1, 500)
inputs = st.tuples(st.dictionaries(st.sampled_from(PARTIES), counts), st.integers(0, 12), st.integers(0, 30))


def valid(votes, seats, threshold):
    return 0 <= seats <= 15 and 0 <= threshold <= 40 and all(
        party in PARTIES and 1 <= count <= 1000 for party, count in votes.items()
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
