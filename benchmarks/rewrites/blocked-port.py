from itertools import count


def solve(user, taken):
    return next(port for port in count(20_000 + user * 7919 % 39_000) if port not in taken)
