from hypothesis import strategies as st

prices = st.integers(1, 60) | st.integers(1, 2000) | st.sampled_from([50, 90, 150])
line = st.tuples(st.integers(-3, 9), prices, st.sampled_from([0, 5, 7, 10, 20, 25, 35]))
inputs = st.tuples(st.lists(line, max_size=5), st.sampled_from([0, 10, 25, 29, 50]) | st.integers(0, 100))


def valid(lines, discount):
    return 0 <= discount <= 100 and all(price >= 0 and rate >= 0 for _, price, rate in lines)


def percent_of(cents, percent):
    size = (abs(cents) * percent + 50) // 100
    return -size if cents < 0 else size


def reference(lines, discount):
    nets = {}
    for quantity, price, rate in lines:
        amount = quantity * price
        nets.setdefault(rate, []).append(amount - percent_of(amount, discount))
    taxes = [[rate, percent_of(sum(nets[rate]), rate)] for rate in sorted(nets)]
    subtotal = sum(map(sum, nets.values()))
    return {"subtotal": subtotal, "taxes": taxes, "total": subtotal + sum(tax for _, tax in taxes)}
