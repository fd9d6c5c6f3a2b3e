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
  reserve-behind-own:
    title: A fill-or-kill order trades in part
    abstract: A fok order can trade some of its size and then be dropped, when an iceberg order is in its way.
    root_cause: >
      The trial counts a maker's hidden size at the maker's present place, but that size trades only after the rest of
      the queue, which may end the execution or cancel the maker.
    failed_approach: Counting only what is shown kills orders that the hidden size would have filled.
    repair: Count shown sizes along the queue, and then the hidden sizes of the makers that are still there.
    broken:
      - replace: needed -= maker.shown
        with: needed -= maker.left
      - &no-list
        replace: reached = []
        with: ''
      - &no-reserves
        replace: |-
          reached.append(maker)
                      needed -= sum(maker.left - maker.shown for maker in reached if maker.id not in gone)
                      if needed <= 0:
                          return True
        with: ''
    attempt: [*no-list, *no-reserves]
    examples:
      - label: the owner's own order stands behind an iceberg order
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 5, peak: 2}]
            - [new, {id: 2, owner: b, side: sell, price: 10, size: 1}]
            - [new, {id: 3, owner: b, side: buy, price: 10, size: 4, mode: fok}]
  trial-cancelled-by-maker:
    title: A linked fill-or-kill order trades in part
    abstract: A fok order can be dropped as linked after trading only some of its size.
    root_cause: The trial follows links to other makers, but not a maker's link to the fok order itself.
    failed_approach: Killing the order on meeting such a maker is wrong when that one trade would complete it.
    repair: Fail the trial at a maker that cancels the order, unless the trade with it fills the order.
    broken: &no-self-link
      replace: |
        if maker.cancels == order.id:
            return False
      with: ''
    attempt:
      - *no-self-link
      - replace: |
          if maker.owner == order.owner:
              return False
        with: |
          if maker.owner == order.owner or maker.cancels == order.id:
              return False
    examples:
      - label: the first maker cancels the order that meets it
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 1, cancels: 3}]
            - [new, {id: 2, owner: b, side: sell, price: 10, size: 2}]
            - [new, {id: 3, owner: c, side: buy, price: 10, size: 2, mode: fok}]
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
  triggered-out-of-reach:
    title: A linked stop order runs anyway
    abstract: A stop order can be executed although an order that cancels it has just traded.
    root_cause: Orders that are triggered but not yet executed are not among those that a link can withdraw.
    failed_approach: The triggered order is now removed, but no event says so.
    repair: Look for the linked order among the triggered ones too, and drop it like any other.
    broken:
      replace: &lookup order = self.waiting.pop(order_id, None) or self.triggered.pop(order_id, None)
      with: order = self.waiting.pop(order_id, None)
    attempt:
      replace: *lookup
      with: |
        order = self.waiting.pop(order_id, None)
        self.triggered.pop(order_id, None)
    examples:
      - label: one trade triggers a stop and the next cancels it
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 1}]
            - [new, {id: 2, owner: a, side: sell, price: 10, size: 1, cancels: 3}]
            - [new, {id: 3, owner: b, side: buy, price: 9, size: 1, stop: 10}]
            - [new, {id: 4, owner: c, side: buy, price: 10, size: 2}]
      - label: one triggered order cancels the next
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 3}]
            - [new, {id: 2, owner: b, side: buy, price: 10, size: 1, stop: 10, cancels: 3}]
            - [new, {id: 3, owner: b, side: buy, price: 9, size: 1, stop: 10}]
            - [new, {id: 4, owner: c, side: buy, price: 10, size: 1}]
  link-fires-again:
    title: A link cancels an order that came later
    abstract: An order can be dropped as linked by one that had already traded before it arrived.
    root_cause: A link is never used up, which goes unseen unless its target was absent at the first trade.
    failed_approach: A maker now uses its link up, but an order whose first trade is as the executing one does not.
    repair: Clear an order's link at its first trade, whatever that finds.
    broken:
      replace: target, party.cancels = party.cancels, None
      with: target = party.cancels
    attempt:
      replace: target, party.cancels = party.cancels, None
      with: |
        target = party.cancels
        if party is maker:
            party.cancels = None
    examples:
      - label: the named order arrives after the first trade
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 1}]
            - [new, {id: 2, owner: b, side: buy, price: 10, size: 4, cancels: 3}]
            - [new, {id: 3, owner: c, side: sell, price: 10, size: 5}]
      - label: the named order arrives after a maker's first trade
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 2, cancels: 3}]
            - [new, {id: 2, owner: b, side: buy, price: 10, size: 1}]
            - [new, {id: 3, owner: c, side: buy, price: 10, size: 5}]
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
  trial-own-link:
    title: A fill-or-kill order misjudges the order that it cancels
    abstract: A fok order that is linked to a resting order of the other side can be killed although it would fill.
    root_cause: The trial leaves out the linked order from the start, but the link acts only after the first trade.
    failed_approach: Ignoring the order's own link counts size that is gone by the time it is reached.
    repair: Add the order's own link to the cancelled ids after the first maker is counted.
    broken:
      - replace: order.left, set()
        with: order.left, {order.cancels}
      - &makers-only
        replace: gone.update((order.cancels, maker.cancels))
        with: gone.add(maker.cancels)
    attempt: *makers-only
    examples:
      - label: the linked order is the first maker
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 2}]
            - [new, {id: 2, owner: b, side: buy, price: 10, size: 2, mode: fok, cancels: 1}]
      - label: the linked order is the second maker
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 1}]
            - [new, {id: 2, owner: a, side: sell, price: 10, size: 1}]
            - [new, {id: 3, owner: b, side: buy, price: 10, size: 2, mode: fok, cancels: 2}]
  cancelled-reserve:
    title: A fill-or-kill order counts on size that is cancelled
    abstract: A fok order can trade in part and leave the rest in the book, when linked orders share a queue.
    root_cause: The trial counts the hidden size of every maker that it has met, even one that a later trade cancels.
    failed_approach: Leaving out a maker that is cancelled when it is met misses one cancelled from further back.
    repair: Leave out the hidden size of makers that are cancelled by the end of the queue.
    broken: &all-reserves
      replace: for maker in reached if maker.id not in gone)
      with: for maker in reached)
    attempt:
      - *all-reserves
      - replace: reached.append(maker)
        with: |
          if maker.id not in gone:
              reached.append(maker)
    examples:
      - label: the second maker cancels the iceberg order ahead of it
        args:
          - - [new, {id: 1, owner: a, side: sell, price: 10, size: 5, peak: 1}]
            - [new, {id: 2, owner: a, side: sell, price: 10, size: 1, cancels: 1}]
            - [new, {id: 3, owner: c, side: buy, price: 10, size: 4, mode: fok}]
  icebergs-and-links:
    combine: [amended-slice, reserve-behind-own, triggered-out-of-reach, link-fires-again]
  stops-and-trials:
    combine: [stops-after-sweep, triggered-out-of-reach, trial-cancelled-by-maker, cancelled-reserve]
  all-or-nothing:
    combine: [link-fires-again, trial-own-link, trial-cancelled-by-maker, cancelled-reserve]
