import math

from hypothesis import strategies as st

leg = st.tuples(st.integers(0, 400), st.integers(-120, 120)).map(list)
inputs = st.tuples(st.lists(leg, max_size=8), st.floats(2, 7))


def valid(legs, speed):
    legs_fit = all(type(a) is int and type(b) is int and 0 <= a <= 20000 and abs(b) <= 2000 for a, b in legs)
    return legs_fit and len(legs) <= 40 and 1 <= speed <= 10


def reference(legs, speed):
    length = 0.0
    minutes = 0.0
    steepest = None
    for run, rise in legs:
        length += math.hypot(run, rise)
        if run == 0:
            minutes += abs(rise) / 4
            continue
        minutes += run * 0.06 / speed
        if rise > 0:
            minutes += rise / 10
        elif -rise * 5 > run:
            minutes += -rise / 30
        if run >= 10:
            grade = 100 * abs(rise) / run
            if steepest is None or grade > steepest:
                steepest = grade
    return {"km": length / 1000, "minutes": minutes, "steepest": steepest}
