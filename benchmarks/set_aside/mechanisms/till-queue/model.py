from hypothesis import strategies as st

customer = st.tuples(st.integers(0, 20), st.integers(0, 15), st.integers(0, 10)).map(list)
inputs = st.tuples(st.lists(customer, max_size=7).map(lambda rows: sorted(rows, key=lambda r: r[0])), st.integers(1, 3))


def valid(customers, tills):
    arrivals = [arrival for arrival, _, _ in customers]
    times_fit = all(0 <= time <= 10**6 for customer in customers for time in customer)
    return times_fit and len(customers) <= 40 and arrivals == sorted(arrivals) and 1 <= tills <= 12


def reference(customers, tills):
    free = [0] * tills
    served = []
    for arrival, service, patience in customers:
        starts = [max(arrival, time) for time in free]
        start = min(starts)
        if start - arrival > patience:
            served.append(None)
            continue
        till = starts.index(start)
        free[till] = start + service
        served.append([till, free[till]])
    return served
