from hypothesis import strategies as st

band = st.tuples(st.integers(0, 5000), st.integers(0, 10000)).map(list)
bands = st.lists(band, max_size=4, unique_by=lambda each: each[0]).map(sorted)
inputs = st.tuples(st.integers(0, 8000), st.integers(0, 1000), bands)


def valid(income, allowance, bands):
    starts = [start for start, _ in bands]
    amounts_fit = all(0 <= amount <= 10**12 for amount in [income, allowance, *starts])
    rates_fit = all(0 <= rate <= 10000 for _, rate in bands)
    return amounts_fit and rates_fit and len(bands) <= 8 and starts == sorted(set(starts))


def reference(income, allowance, bands):
    taxable = max(0, income - allowance)
    total = 0
    for index, (start, rate) in enumerate(bands):
        if taxable <= start:
            break
        end = taxable
        if index + 1 < len(bands):
            end = min(taxable, bands[index + 1][0])
        total += (end - start) * rate
    return (total + 5000) // 10000
