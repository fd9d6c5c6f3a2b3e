from hypothesis import strategies as st

name = st.sampled_from(["ann", "bo", "cy", "di"])
expense = st.tuples(name, st.integers(0, 2000), st.lists(name, min_size=1, max_size=4, unique=True)).map(list)
inputs = st.tuples(st.lists(expense, max_size=4))


def valid(expenses):
    return len(expenses) <= 30 and all(
        0 <= cents <= 10**12
        and 1 <= len(set(sharers)) == len(sharers) <= 12
        and all(1 <= len(each) <= 20 for each in [payer, *sharers])
        for payer, cents, sharers in expenses
    )


def reference(expenses):
    balances = {}
    for payer, cents, sharers in expenses:
        balances[payer] = balances.get(payer, 0) + cents
        share, extra = divmod(cents, len(sharers))
        for place, sharer in enumerate(sharers):
            owed = share + 1 if place < extra else share
            balances[sharer] = balances.get(sharer, 0) - owed
    rows = [[person, balance] for person, balance in balances.items() if balance != 0]
    rows.sort(key=lambda row: (-row[1], row[0]))
    return rows
