import heapq
import math
from collections import Counter


def solve(votes: dict, seats: int) -> Counter:
    scale = math.lcm(*range(1, seats + 1))
    bids = [
        (-count * scale // divisor, -count, party)
        for party, count in votes.items()
        if 100 * count >= 5 * sum(votes.values())
        for divisor in range(1, seats + 1)
    ]
    return Counter(party for _, _, party in heapq.nsmallest(seats, bids))
