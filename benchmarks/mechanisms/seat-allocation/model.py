from fractions import Fraction

from hypothesis import strategies as st

PARTIES = ["amber", "blue", "green", "grey", "red", "teal"]

inputs = st.tuples(st.dictionaries(st.sampled_from(PARTIES), st.integers(100, 500_000), min_size=1), st.integers(1, 12))


def valid(votes, seats):
    known = all(name in PARTIES and 100 <= count <= 500_000 for name, count in votes.items())
    return bool(votes) and known and 1 <= seats <= 12


def reference(votes, seats):
    total = sum(votes.values())
    qualified = [name for name in votes if votes[name] * 20 >= total]
    won = {}
    for _ in range(seats):
        winner = min(qualified, key=lambda name: (-Fraction(votes[name], won.get(name, 0) + 1), -votes[name], name))
        won[winner] = won.get(winner, 0) + 1
    return won
