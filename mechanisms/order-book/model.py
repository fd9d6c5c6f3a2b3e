from bisect import insort
from collections import deque
from copy import copy
from heapq import heappop, heappush

from hypothesis import strategies as st

prices = st.sampled_from([10, 11, 12])
passive = st.one_of(st.just({}), st.builds(dict, peak=st.integers(1, 3)), st.just({"mode": "post"}))
stops = st.builds(dict, stop=prices, mode=st.sampled_from(["day", "fok"]))
urgent = st.sampled_from([{"mode": "fok"}, {"mode": "ioc"}, {"mode": "fok", "price": None}])


@st.composite
def sessions(draw):
    """Two orders to trade with, then mostly orders of the other side."""
    home, away = draw(st.permutations(["buy", "sell"]))
    operations, length = [], draw(st.sampled_from([5, 4, 6]))
    for number in range(1, length + 1):
        kind = "new" if number <= 2 else draw(st.sampled_from(["new"] * 4 + ["amend", "cancel"]))
        if kind != "new":
            change = [draw(prices), draw(st.integers(1, 6))] if kind == "amend" else []
            operations.append([kind, draw(st.integers(1, number)), *change])
            continue
        side = home if number <= 2 else draw(st.sampled_from([away, away, away, home]))
        order = {"id": number, "owner": draw(st.sampled_from("ab" if side == home else "cdb")), "side": side}
        order.update({"price": draw(prices), "size": draw(st.sampled_from([3, 1, 2, 5]))})
        order.update(draw(passive if number <= 2 else urgent | passive | stops))
        if draw(st.booleans()):
            order["cancels"] = draw(st.sampled_from([other for other in range(length, 0, -1) if other != number]))
        operations.append([kind, order])
    return operations


def sell(id, size, price=10, owner="a", **options):
    return ["new", {"id": id, "owner": owner, "side": "sell", "price": price, "size": size, **options}]


def buy(id, size, price=10, owner="b", **options):
    return ["new", {"id": id, "owner": owner, "side": "buy", "price": price, "size": size, **options}]


# Corners of the contract that random draws seldom reach.
CORNERS = [
    [sell(1, 2), sell(2, 5, 11), buy(5, 1, 12, stop=11), buy(4, 2, 11, stop=10), buy(3, 1, 11, stop=9), buy(6, 1)],
    [sell(1, 5, peak=3), sell(2, 1), ["amend", 1, 10, 4], ["amend", 1, 10, 2], buy(3, 1)],
    [sell(1, 1, cancels=2), sell(2, 4, owner="b"), sell(3, 2), buy(4, 3, mode="fok")],
    [sell(1, 3, peak=1), sell(2, 3, peak=1), buy(3, 6, mode="fok")],
    [sell(1, 3, peak=1), sell(2, 1, cancels=1), buy(3, 4, mode="fok")],
    [sell(1, 2, cancels=3), buy(3, 2, mode="fok")],
    [sell(1, 1), sell(2, 1), buy(3, 2, mode="fok", cancels=2)],
    [sell(1, 1), sell(2, 1, cancels=3), buy(3, 1, 9, stop=10), buy(4, 2)],
    [sell(1, 3, peak=1, cancels=2), buy(2, 2, cancels=1)],
    [sell(1, 3, cancels=3), buy(2, 1), buy(3, 5)],
    [sell(1, 6, peak=3), sell(2, 1, owner="b"), buy(3, 1, owner="c"), buy(4, 3, mode="fok")],
    [sell(1, 1, cancels=4), sell(2, 2), buy(4, 2, mode="fok")],
    [sell(1, 1, cancels=2), sell(2, 1), sell(3, 1, 11), buy(4, 2, 11, mode="fok")],
    [sell(1, 3, cancels=3), buy(2, 1), ["amend", 1, 10, 4], buy(3, 5)],
    [sell(1, 3), buy(2, 1, stop=10, cancels=3), buy(3, 1, 9, stop=10), buy(4, 1)],
    [buy(1, 1, stop=12), buy(3, 1, stop=10), ["cancel", 1], buy(2, 1, stop=9), sell(4, 2), buy(5, 1)],
]
inputs = st.tuples(st.sampled_from(CORNERS) | sessions())


def is_count(number, most=10**15):
    return type(number) is int and 1 <= number <= most


def is_order(id, owner, side, price, size, mode="day", **options):
    return (
        is_count(id) and isinstance(owner, str) and side in ("buy", "sell") and is_count(size, 1000)
        and mode in ("day", "ioc", "fok", "post")
        and (is_count(price) or price is None and mode in ("ioc", "fok"))
        and all(key in ("peak", "stop", "cancels") and is_count(value) for key, value in options.items())
        and options.get("cancels") != id
    )


def is_operation(kind, *rest):
    if kind == "new":
        return len(rest) == 1 and is_order(**rest[0])
    if kind == "amend":
        return len(rest) == 3 and all(map(is_count, rest)) and rest[2] <= 1000
    return kind == "cancel" and len(rest) == 1 and is_count(rest[0])


def valid(operations):
    ids = [operation[1]["id"] for operation in operations if operation[0] == "new"]
    return all(is_operation(*operation) for operation in operations) and len(set(ids)) == len(ids)


class Order:
    def __init__(self, fields):
        self.id, self.owner, self.side = fields["id"], fields["owner"], fields["side"]
        self.price, self.left = fields["price"], fields["size"]
        self.mode = fields.get("mode", "day")
        self.peak, self.stop, self.cancels = fields.get("peak"), fields.get("stop"), fields.get("cancels")
        self.shown = 0

    def replenish(self):
        self.shown = min(self.peak or self.left, self.left)

    def accepts(self, price):
        if self.price is None:
            return True
        return price <= self.price if self.side == "buy" else price >= self.price

    def is_triggered_by(self, price):
        return price >= self.stop if self.side == "buy" else price <= self.stop


class Ladder:
    def __init__(self, sign):
        self.sign, self.ranks, self.queues = sign, [], {}

    def prices(self):
        return [rank * self.sign for rank in self.ranks]

    def head(self):
        return self.queues[self.ranks[0] * self.sign][0] if self.ranks else None

    def add(self, order):
        if order.price not in self.queues:
            self.queues[order.price] = deque()
            insort(self.ranks, order.price * self.sign)
        self.queues[order.price].append(order)

    def remove(self, order):
        queue = self.queues[order.price]
        queue.remove(order)
        if not queue:
            del self.queues[order.price]
            self.ranks.remove(order.price * self.sign)

    def within_reach(self, order):
        makers = []
        for price in filter(order.accepts, self.prices()):
            makers += self.queues[price]
        return makers

    def depth(self):
        return [[order.id, price, order.shown, order.left] for price in self.prices() for order in self.queues[price]]


class StopBook:
    def __init__(self):
        self.orders, self.heaps, self.arrivals = {}, {"buy": [], "sell": []}, 0

    def add(self, order):
        distance = order.stop if order.side == "buy" else -order.stop
        self.orders[order.id] = order
        self.arrivals += 1
        heappush(self.heaps[order.side], (distance, self.arrivals, order.id))

    def remove(self, order_id):
        return self.orders.pop(order_id, None)

    def release(self, price):
        reached = []
        for side, reach in (("buy", price), ("sell", -price)):
            heap = self.heaps[side]
            while heap and heap[0][0] <= reach:
                reached.append(heappop(heap)[1:])
        return [self.remove(order_id) for _, order_id in sorted(reached) if order_id in self.orders]


class Exchange:
    def __init__(self):
        self.ladders = {"buy": Ladder(-1), "sell": Ladder(1)}
        self.resting, self.waiting, self.triggered = {}, StopBook(), {}
        self.last_price = None
        self.events = []

    def opposite(self, order):
        return self.ladders["sell" if order.side == "buy" else "buy"]

    def enter(self, order):
        self.ladders[order.side].add(order)
        self.resting[order.id] = order

    def rest(self, order):
        order.replenish()
        self.enter(order)

    def lift(self, order):
        self.ladders[order.side].remove(order)
        del self.resting[order.id]

    def drop(self, order, reason):
        self.events.append([reason, order.id, order.left])

    def withdraw(self, order_id, reason):
        if order_id in self.resting:
            order = self.resting[order_id]
            self.lift(order)
        else:
            order = self.waiting.remove(order_id) or self.triggered.pop(order_id, None)
        if order is not None:
            self.drop(order, reason)
        return order is not None

    def can_fill(self, order):
        makers = self.opposite(order).within_reach(order)
        if sum(maker.left for maker in makers) < order.left:
            return False
        trial, probe = Exchange(), copy(order)
        for maker in makers:
            trial.enter(copy(maker))
        probe.mode = "ioc"
        trial.execute(probe)
        return sum(event[-1] for event in trial.events if event[0] == "trade") == order.left

    def trigger_stops(self):
        for order in self.waiting.release(self.last_price):
            self.triggered[order.id] = order

    def trade(self, taker, maker):
        size = min(taker.left, maker.shown)
        taker.left -= size
        maker.left -= size
        maker.shown -= size
        self.last_price = maker.price
        self.events.append(["trade", taker.id, maker.id, maker.price, size])
        if maker.shown == 0:
            self.lift(maker)
            if maker.left:
                self.rest(maker)
        for party in (taker, maker):
            target, party.cancels = party.cancels, None
            if target == taker.id and taker.left:
                self.drop(taker, "linked")
                taker.left = 0
            else:
                self.withdraw(target, "linked")
        self.trigger_stops()

    def crosses(self, order):
        best = self.opposite(order).head()
        return best is not None and order.accepts(best.price)

    def execute(self, order):
        if order.mode == "post" and self.crosses(order):
            return self.drop(order, "crossed")
        if order.mode == "fok" and not self.can_fill(order):
            return self.drop(order, "killed")
        while order.left and self.crosses(order):
            maker = self.opposite(order).head()
            if maker.owner == order.owner:
                return self.drop(order, "self")
            self.trade(order, maker)
        if order.left and order.mode == "ioc":
            self.drop(order, "expired")
        elif order.left:
            self.rest(order)

    def run_triggered(self):
        while self.triggered:
            self.execute(self.triggered.pop(next(iter(self.triggered))))

    def submit(self, fields):
        order = Order(fields)
        if order.stop is None or (self.last_price is not None and order.is_triggered_by(self.last_price)):
            self.execute(order)
        else:
            self.waiting.add(order)

    def amend(self, order_id, price, size):
        order = self.resting.get(order_id)
        if order is None:
            self.events.append(["unknown", order_id])
        elif price == order.price and size <= order.left:
            order.left = size
            order.shown = min(order.shown, size)
        else:
            self.lift(order)
            order.price, order.left = price, size
            self.execute(order)

    def cancel(self, order_id):
        if not self.withdraw(order_id, "cancelled"):
            self.events.append(["unknown", order_id])


def reference(operations):
    exchange = Exchange()
    handlers = {"new": exchange.submit, "amend": exchange.amend, "cancel": exchange.cancel}
    for kind, *operands in operations:
        handlers[kind](*operands)
        exchange.run_triggered()
    return {
        "events": exchange.events,
        "buy": exchange.ladders["buy"].depth(),
        "sell": exchange.ladders["sell"].depth(),
        "waiting": list(exchange.waiting.orders),
    }
