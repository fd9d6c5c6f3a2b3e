from hypothesis import strategies as st


class Machine:
    def __init__(self, each):
        self.box = dict.fromkeys((50, 20, 10, 5), each)
        self.held = []

    def insert(self, coin):
        if coin not in self.box:
            raise ValueError("unknown coin")
        self.held.append(coin)
        return sum(self.held)

    def cancel(self):
        coins, self.held = self.held, []
        return coins

    def buy(self, price):
        owed = sum(self.held) - price
        if owed < 0:
            return "more money"
        box = dict(self.box)
        for coin in self.held:
            box[coin] += 1
        change = []
        for coin in (50, 20, 10, 5):
            count = min(box[coin], owed // coin)
            box[coin] -= count
            owed -= count * coin
            change += [coin] * count
        if owed:
            return "no change"
        self.box, self.held = box, []
        return change

    def takings(self):
        return sum(coin * count for coin, count in self.box.items())


reference = Machine
inputs = st.tuples(st.integers(0, 2))
methods = {
    "insert": st.tuples(st.sampled_from([50, 20, 10, 5, 2])),
    "cancel": st.tuples(),
    "buy": st.tuples(st.integers(1, 14).map(lambda n: 5 * n)),
    "takings": st.tuples(),
}


def valid(args, calls):
    return 0 <= args[0] <= 100 and len(calls) <= 50 and all(1 <= n <= 500 for call in calls for n in call[1:])
