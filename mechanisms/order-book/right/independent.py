"""Model-written from the contract alone."""

from copy import copy


class Order:
    def __init__(self, fields):
        self.id = fields["id"]
        self.owner = fields["owner"]
        self.side = fields["side"]
        self.price = fields["price"]
        self.left = fields["size"]
        self.mode = fields.get("mode", "day")
        self.peak = fields.get("peak")
        self.stop = fields.get("stop")
        self.cancels = fields.get("cancels")
        self.state = "executing"
        self.shown = 0
        self.place = 0
        self.has_traded = False

    def priority(self):
        return (-self.price if self.side == "buy" else self.price), self.place

    def accepts(self, price):
        return self.price is None or (price <= self.price if self.side == "buy" else price >= self.price)

    def is_reached_by(self, price):
        return price is not None and (price >= self.stop if self.side == "buy" else price <= self.stop)


class Exchange:
    def __init__(self):
        self.live = {}
        self.events = []
        self.last_price = None
        self.places_given = 0

    def in_state(self, state):
        return sorted((order for order in self.live.values() if order.state == state), key=lambda order: order.place)

    def resting(self, side):
        return (order for order in self.live.values() if order.state == "resting" and order.side == side)

    def enqueue(self, order, state):
        self.places_given += 1
        order.state, order.place = state, self.places_given

    def rest(self, order):
        self.enqueue(order, "resting")
        order.shown = min(order.left, order.peak or order.left)

    def drop(self, order, reason):
        del self.live[order.id]
        self.events.append([reason, order.id, order.left])

    def crossing_maker(self, order):
        maker = min(self.resting("sell" if order.side == "buy" else "buy"), key=Order.priority, default=None)
        return maker if maker and order.accepts(maker.price) else None

    def would_fill(self, order):
        trial = Exchange()
        trial.live = {order_id: copy(other) for order_id, other in self.live.items()}
        trial.places_given = self.places_given
        trial.match(trial_order := trial.live[order.id])
        return trial_order.left == 0

    def execute(self, order):
        order.state = "executing"
        if order.mode == "post" and self.crossing_maker(order):
            self.drop(order, "crossed")
        elif order.mode == "fok" and not self.would_fill(order):
            self.drop(order, "killed")
        else:
            self.match(order)
        if order.id in self.live:
            if order.mode == "ioc":
                self.drop(order, "expired")
            else:
                self.rest(order)

    def match(self, order):
        while order.id in self.live and (maker := self.crossing_maker(order)):
            if maker.owner == order.owner:
                self.drop(order, "self")
            else:
                self.trade(order, maker)

    def trade(self, order, maker):
        size = min(order.left, maker.shown)
        maker.shown -= size
        self.last_price = maker.price
        self.events.append(["trade", order.id, maker.id, maker.price, size])
        for party in (order, maker):
            party.left -= size
            if not party.left:
                del self.live[party.id]
        if maker.left and not maker.shown:
            self.rest(maker)
        for party in (order, maker):
            if not party.has_traded and party.cancels in self.live:
                self.drop(self.live[party.cancels], "linked")
            party.has_traded = True
        for waiting in self.in_state("waiting"):
            if waiting.is_reached_by(maker.price):
                self.enqueue(waiting, "triggered")

    def new(self, fields):
        order = self.live[fields["id"]] = Order(fields)
        if order.stop is None or order.is_reached_by(self.last_price):
            self.execute(order)
        else:
            self.enqueue(order, "waiting")

    def amend(self, order_id, price, size):
        order = self.live.get(order_id)
        if order is None or order.state != "resting":
            self.events.append(["unknown", order_id])
        elif price == order.price and size <= order.left:
            order.left, order.shown = size, min(order.shown, size)
        else:
            order.price, order.left = price, size
            self.execute(order)

    def cancel(self, order_id):
        if order_id in self.live:
            self.drop(self.live[order_id], "cancelled")
        else:
            self.events.append(["unknown", order_id])


def solve(operations):
    exchange = Exchange()
    for kind, *operands in operations:
        getattr(exchange, kind)(*operands)
        while triggered := exchange.in_state("triggered"):
            exchange.execute(triggered[0])
    result = {"events": exchange.events}
    for side in ("buy", "sell"):
        orders = sorted(exchange.resting(side), key=Order.priority)
        result[side] = [[order.id, order.price, order.shown, order.left] for order in orders]
    result["waiting"] = [order.id for order in exchange.in_state("waiting")]
    return result
