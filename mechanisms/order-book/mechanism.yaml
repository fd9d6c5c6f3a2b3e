# yaml-language-server: $schema=../mechanism.schema.json
title: Matching orders in a limit order book
category: Trading
contract: |
  An exchange starts empty and runs well-formed operations in order: ["new", order], ["amend", id, price, size] and
  ["cancel", id]. An order has an id that no other has, an owner (text), a side ("buy" or "sell"), a price and a size,
  and may have a mode ("day" if absent, "ioc", "fok" or "post"), a peak, a stop and cancels (an id other than its own).
  All numbers are positive integers, and sizes are at most 1000. An ioc or fok order's price may be null, for any price.

  Return {"events": [...], "buy": [...], "sell": [...], "waiting": [...]}. Each side lists its resting orders by
  priority, as [id, price, shown, left], where left is the whole size not yet traded. waiting has the ids of the waiting
  stop orders, oldest first. To drop an order is to remove it for good, with the event [reason, id, left].

  Resting. Priority goes to the best price (highest buy, lowest sell), then to the place in that price's queue. An order
  that comes to rest joins the back of the queue and shows left, or its peak if that is smaller.

  Executing. An order crosses if the first resting order of the other side, the maker, has a price equal to or better
  than its own. A post order that crosses is dropped as "crossed". A fok order is dropped as "killed", with no other
  effect, unless executing it as an ioc order would trade its whole size. Then, while the order has size left and
  crosses: if the maker has the same owner, the order is dropped as "self"; otherwise they trade. What remains of an ioc
  order is dropped as "expired", and of a day or post order comes to rest.

  A trade has these steps, in order:
  1. The smaller of the executing order's left and the maker's shown is taken from both orders' left and from that shown,
     with the event ["trade", executing id, maker id, maker's price, size].
  2. A maker that now shows nothing leaves the book, and comes to rest again if it has size left.
  3. For the executing order and then the maker (even if just dropped), if this is its first trade ever: the order that
     its cancels names is dropped as "linked", provided that it has size left and is resting, waiting, triggered or
     executing.
  4. Waiting orders that the trade's price reaches are triggered, oldest first. A price reaches a buy order's stop if it
     is at or above it, and a sell order's if at or below.

  Operations:
  - new executes the order, unless it has a stop that the latest trade's price does not reach, or a stop and there has
    been no trade. Then it waits, outside the book.
  - amend sets a resting order's price and left. If the price is the same and left does not grow, the order keeps its
    place and its shown, cut to left if that is smaller. Otherwise it leaves the book and is executed again, with the
    same mode and peak.
  - cancel drops a resting or waiting order as "cancelled".
  An amend or cancel that finds no such order gives the event ["unknown", id]. After each operation, the triggered
  orders are executed one at a time in the order in which they were triggered, until there are none.
relevance: Order types that are simple alone interact in a matching engine, and a slip trades other people's money.
scope: A stipulated book for one instrument, with no auctions, fees or clock.
source: Model-written.
checks: 12
examples:
  - label: an iceberg order goes to the back of its queue
    args:
      - - [new, {id: 1, owner: a, side: sell, price: 10, size: 5, peak: 2}]
        - [new, {id: 2, owner: b, side: sell, price: 10, size: 2}]
        - [new, {id: 3, owner: c, side: buy, price: 11, size: 3}]
    expected:
      events: [[trade, 3, 1, 10, 2], [trade, 3, 2, 10, 1]]
      buy: []
      sell: [[2, 10, 1, 1], [1, 10, 2, 3]]
      waiting: []
faults:
  stops-after-sweep:
    title: Stop orders miss a price
    abstract: When one order trades at several prices, stop orders can stay waiting or run out of turn.
    root_cause: Stops are compared with the latest price once an execution is over, and not with each trade's.
    failed_approach: Comparing them when a queue runs out misses the trades that leave something in it.
    repair: Trigger stops at the end of every trade.
    broken:
      - replace: self.trigger_stops()
        with: ''
      - replace: |
          while self.triggered:
              self.execute(self.triggered.pop(next(iter(self.triggered))))
        with: |
          while self.last_price is not None:
              self.trigger_stops()
              if not self.triggered:
                  break
              self.execute(self.triggered.pop(next(iter(self.triggered))))
    attempt:
      replace: self.trigger_stops()
      with: |
        if maker.price not in self.ladders[maker.side].queues:
            self.trigger_stops()
    examples:
      - label: a sweep passes a stop's price
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 1}]
            - [new, {id: 2, owner: a, side: sell, price: 11, size: 1}]
            - [new, {id: 3, owner: b, side: sell, price: 12, size: 1, stop: 10}]
            - [new, {id: 4, owner: c, side: buy, price: 11, size: 2}]
  amended-slice:
    title: Reducing an iceberg order changes what it shows
    abstract: A partly traded iceberg order can show more after an amendment than before it.
    root_cause: An amendment that keeps the order's place also gives it a fresh slice.
    failed_approach: Taking the reduction out of the shown size first shrinks a slice that should have stayed.
    repair: Keep the shown size, cut to the new size if that is smaller.
    broken:
      replace: order.shown = min(order.shown, size)
      with: order.replenish()
    attempt:
      replace: |
        order.left = size
        order.shown = min(order.shown, size)
      with: |
        order.shown = max(1, order.shown - (order.left - size))
        order.left = size
    examples:
      - label: a partly traded slice is amended
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 6, peak: 3}]
            - [new, {id: 2, owner: b, side: buy, price: 10, size: 1}]
            - [amend, 1, 10, 4]
  trial-fresh-slices:
    title: A fill-or-kill order misjudges a partly traded slice
    abstract: A fok order can trade in part, or be killed wrongly, when a partly traded iceberg order is in its way.
    root_cause: The trial's copies of the makers come to rest anew, so each shows a whole slice.
    failed_approach: Keeping the first maker's shown size misses a partly traded slice at a later price.
    repair: Put the copies into the trial's book as they are.
    broken:
      - replace: trial.enter(copy(maker))
        with: trial.rest(copy(maker))
      - replace: |
          def enter(self, order):
              self.ladders[order.side].add(order)
              self.resting[order.id] = order

          def rest(self, order):
              order.replenish()
              self.enter(order)
        with: |
          def rest(self, order):
              order.replenish()
              self.ladders[order.side].add(order)
              self.resting[order.id] = order
    attempt:
      replace: trial.enter(copy(maker))
      with: |
        place = trial.enter if maker is makers[0] else trial.rest
        place(copy(maker))
    examples:
      - label: the owner's own order stands behind a partly traded slice
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 6, peak: 3}]
            - [new, {id: 2, owner: b, side: sell, price: 10, size: 1}]
            - [new, {id: 3, owner: c, side: buy, price: 10, size: 1}]
            - [new, {id: 4, owner: a, side: sell, price: 9, size: 1}]
            - [new, {id: 5, owner: b, side: buy, price: 10, size: 4, mode: fok}]
  dropped-as-filled:
    title: A linked fill-or-kill order trades in part
    abstract: A fok order can be dropped as linked after trading only some of its size.
    root_cause: The trial passes if its order has nothing left, which is also how a link stops an executing order.
    failed_approach: Failing a trial that ends in a drop also kills an order whose last trade cancels another.
    repair: Add up the trial's trades.
    broken:
      replace: &verdict sum(event[-1] for event in trial.events if event[0] == "trade") == order.left
      with: probe.left == 0
    attempt:
      replace: *verdict
      with: probe.left == 0 and trial.events[-1][0] == "trade"
    examples:
      - label: the trade that fills the order cancels another
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 1, cancels: 2}]
            - [new, {id: 2, owner: a, side: sell, price: 10, size: 1}]
            - [new, {id: 3, owner: b, side: buy, price: 10, size: 1, mode: fok}]
  shallow-trial:
    title: A fill-or-kill order is killed with enough size in reach
    abstract: A fok order can be killed when a link cancels one maker, although a worse price would have filled it.
    root_cause: The trial gets only as many prices as cover the order's size, but links can take some of that size away.
    failed_approach: Going on until the size is more than covered allows for a small cancelled order only.
    repair: Give the trial every maker whose price the order accepts.
    broken:
      replace: &level makers += self.queues[price]
      with: |
        makers += self.queues[price]
        if sum(maker.left for maker in makers) >= order.left:
            break
    attempt:
      replace: *level
      with: |
        makers += self.queues[price]
        if sum(maker.left for maker in makers) > order.left:
            break
    examples:
      - label: a large maker is cancelled and the next price fills the order
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 1, cancels: 2}]
            - [new, {id: 2, owner: a, side: sell, price: 10, size: 3}]
            - [new, {id: 3, owner: a, side: sell, price: 11, size: 1}]
            - [new, {id: 4, owner: b, side: buy, price: 11, size: 2, mode: fok}]
  rearmed-link:
    title: An amended order cancels one that came later
    abstract: An order can be dropped as linked by one that had traded before, and has been amended since.
    root_cause: An amendment that loses its place builds the order again from its fields, which restores a used link.
    failed_approach: Building it without its link loses the link of an order that has not traded yet.
    repair: Execute the same order again, with its link as it stands.
    broken:
      - &keep-fields
        replace: self.shown = 0
        with: self.fields, self.shown = fields, 0
      - replace: &again |
          order.price, order.left = price, size
          self.execute(order)
        with: self.execute(Order(dict(order.fields, price=price, size=size)))
    attempt:
      - *keep-fields
      - replace: *again
        with: self.execute(Order(dict(order.fields, price=price, size=size, cancels=None)))
    examples:
      - label: a linked order is amended before its first trade
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 1, cancels: 2}]
            - [amend, 1, 10, 2]
            - [new, {id: 2, owner: b, side: buy, price: 10, size: 3}]
  batch-out-of-reach:
    title: A linked stop order runs anyway
    abstract: A stop order can be executed although another that was triggered with it has just cancelled it.
    root_cause: Triggered orders are taken off in batches, and a link cannot find the rest of the running batch.
    failed_approach: A link now finds the order and reports it dropped, but a copy of the batch still runs it.
    repair: Leave each triggered order where links can find it until its turn.
    broken:
      replace: &next self.execute(self.triggered.pop(next(iter(self.triggered))))
      with: |
        due, self.triggered = self.triggered, {}
        for order in due.values():
            self.execute(order)
    attempt:
      replace: *next
      with: |
        for order in list(self.triggered.values()):
            self.triggered.pop(order.id, None)
            self.execute(order)
  reused-turn:
    title: A later stop order runs first
    abstract: After a stop order has left, two others that one trade triggers can run in the wrong order.
    root_cause: A stop order's age is the number then waiting, which falls when one is triggered or cancelled.
    failed_approach: Counting the entries of the heaps allows for cancelled orders, but not for triggered ones.
    repair: Number the stop orders with a counter that never falls.
    broken:
      - &no-counter
        replace: 'self.heaps, self.arrivals = {}, {"buy": [], "sell": []}, 0'
        with: 'self.heaps = {}, {"buy": [], "sell": []}'
      - replace: &push |
          self.arrivals += 1
          heappush(self.heaps[order.side], (distance, self.arrivals, order.id))
        with: heappush(self.heaps[order.side], (distance, len(self.orders), order.id))
    attempt:
      - *no-counter
      - replace: *push
        with: heappush(self.heaps[order.side], (distance, sum(map(len, self.heaps.values())), order.id))
    examples:
      - label: one stop is triggered between the arrivals of two others
        args:
          - - [new, {id: 1, owner: b, side: buy, price: 9, size: 1, stop: 10}]
            - [new, {id: 7, owner: b, side: buy, price: 9, size: 1, stop: 11}]
            - [new, {id: 2, owner: a, side: sell, price: 10, size: 1}]
            - [new, {id: 3, owner: a, side: sell, price: 11, size: 1}]
            - [new, {id: 4, owner: b, side: buy, price: 10, size: 1}]
            - [new, {id: 5, owner: b, side: buy, price: 9, size: 1, stop: 11}]
            - [new, {id: 6, owner: b, side: buy, price: 11, size: 1}]
  icebergs-and-links:
    combine: [dropped-as-filled, trial-fresh-slices, rearmed-link, batch-out-of-reach]
  stops-and-trials:
    combine: [batch-out-of-reach, reused-turn, trial-fresh-slices, shallow-trial]
  all-or-nothing:
    combine: [dropped-as-filled, shallow-trial, trial-fresh-slices, rearmed-link]
