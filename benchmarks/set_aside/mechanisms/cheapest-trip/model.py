from hypothesis import strategies as st

town = st.integers(0, 4)
flight = st.tuples(town, town, st.integers(0, 50)).map(list)
inputs = st.tuples(st.lists(flight, max_size=10), town, town, st.integers(0, 4))


def valid(flights, origin, goal, limit):
    flights_fit = len(flights) <= 40 and all(0 <= a < 20 and 0 <= b < 20 and 0 <= p <= 10**9 for a, b, p in flights)
    return flights_fit and 0 <= origin < 20 and 0 <= goal < 20 and 0 <= limit <= 20


def reference(flights, origin, goal, limit):
    best = {origin: [0, 0]}
    for legs in range(1, limit + 1):
        before = dict(best)
        for source, target, price in flights:
            if source not in before:
                continue
            cost = before[source][0] + price
            if target not in best or cost < best[target][0]:
                best[target] = [cost, legs]
    return best.get(goal)
