from hypothesis import strategies as st

frame = st.one_of(
    st.just([10]),
    st.integers(0, 9).map(lambda first: [first, 10 - first]),
    st.lists(st.integers(0, 6), min_size=2, max_size=2),
)
games = st.lists(frame, min_size=8, max_size=12).map(lambda frames: [pins for each in frames for pins in each])
inputs = st.tuples(st.one_of(games, st.lists(st.integers(0, 10), max_size=8)))


def valid(rolls):
    return len(rolls) <= 25 and all(0 <= pins <= 10 for pins in rolls)


def reference(rolls):
    totals = []
    total = 0
    at = 0
    for number in range(1, 11):
        balls = rolls[at:at + 3]
        strike = balls[:1] == [10]
        if not strike and sum(balls[:2]) > 10:
            raise ValueError("too many pins")
        needed = 3 if strike or sum(balls[:2]) == 10 else 2
        if len(balls) < needed:
            return totals
        if strike and balls[1] < 10 and balls[1] + balls[2] > 10:
            raise ValueError("too many pins")
        total += sum(balls[:needed])
        totals.append(total)
        if number == 10:
            at += needed
        else:
            at += 1 if strike else 2
    if at < len(rolls):
        raise ValueError("the game is over")
    return totals
