import math
from fractions import Fraction


def solve(skill: int, base: int, party: int) -> int:
    reward = math.floor(base * (1 if skill < 50 else Fraction(5, 4)))
    for _ in range(1, party):
        reward -= min(reward, 10)
    return reward
