# yaml-language-server: $schema=../mechanism.schema.json
title: Picking an order from stock, all or nothing
category: Inventory
contract: >
  stock maps items, which are any text, to positive whole counts. order is a list of [item, count] lines, with positive
  whole counts; an item may repeat, or be absent from stock. Serve the lines in order, each from what the earlier ones
  left. A line that cannot be served in full takes what there is if partial is true. Otherwise raise ValueError with the
  message "ITEM: N short", where N is how many that line lacks, and leave stock as it was. On success, change stock in
  place to what is left, without the items that have run out, and return the list of how many each line took. Never
  change order.
relevance: A function that updates its argument must do so completely or not at all, and its result shows neither.
scope: A stipulated single store with no reservations.
source: Model-written.
observe: [arguments, messages]
raises: [ValueError]
examples:
  - label: an item runs out over two lines
    args: [{nut: 3, pin: 1}, [[nut, 2], [nut, 2]], true]
    expected: [2, 1]
faults:
  half-picked:
    title: A refused order still takes stock
    abstract: After an order is refused, the stock of its earlier lines is gone.
    root_cause: Lines are taken from the caller's dict as they are served, before a later one can fail.
    failed_approach: Checking each line against the full stock beforehand misses an item that two lines share.
    repair: Work on a copy, and write it back only on success.
    broken:
      - &in-place
        replace: dict(stock), []
        with: stock, []
      - &prune
        replace: &write-back |
          stock.clear()
          stock.update((item, count) for item, count in left.items() if count)
        with: |
          for item in [item for item, count in left.items() if not count]:
              del stock[item]
    attempt:
      - *in-place
      - *prune
      - replace: 'for item, count in order:'
        with: |
          for item, count in order:
              if count > stock.get(item, 0) and not partial:
                  raise ValueError(f"{item}: {count - stock.get(item, 0)} short")
          for item, count in order:
  rebound-stock:
    title: The caller's stock never goes down
    abstract: The right amounts are returned, but the stock is the same after the call.
    root_cause: What is left is assigned to the parameter's name, which does not touch the caller's dict.
    failed_approach: Updating the dict with the positive counts leaves items that ran out at their old count.
    repair: Replace the contents of the caller's dict.
    broken:
      replace: *write-back
      with: 'stock = {item: count for item, count in left.items() if count}'
    attempt:
      replace: stock.clear()
      with: ''
  consumed-order:
    title: The order is used up
    abstract: The caller's order has lost its lines after the call.
    root_cause: Lines are popped from the caller's list as they are served.
    failed_approach: Putting the lines back at the end does not happen when the order is refused.
    repair: Read the lines without removing them.
    broken:
      replace: 'for item, count in order:'
      with: |
        while order:
            item, count = order.pop(0)
    attempt:
      - replace: 'for item, count in order:'
        with: |
          lines = list(order)
          while order:
              item, count = order.pop(0)
      - replace: return picked
        with: |
          order.extend(lines)
          return picked
  stale-shortfall:
    title: The message gives the wrong shortfall
    abstract: When an item is on several lines, the error can report too small a number.
    root_cause: The shortfall is measured against the opening stock, and not what the earlier lines left.
    failed_approach: Measuring the whole order's demand also counts lines after the one that failed.
    repair: Report the line's count less what it could take.
    broken:
      replace: '{count - taken}'
      with: '{count - stock.get(item, 0)}'
    attempt:
      replace: '{count - taken}'
      with: '{sum(n for name, n in order if name == item) - stock.get(item, 0)}'
