# yaml-language-server: $schema=../mechanism.schema.json
title: First-in, first-out cost of stock
category: Inventory
contract: >
  Stock starts empty and movements apply in order. ["receive", units, value] adds a separate lot of at least one unit,
  worth value cents in all, which may be 0. ["issue", units] takes at least one unit, from the oldest lots first.
  Taking k of the n units that a lot still has costs its remaining value times k over n, rounded down; the lot loses
  those units and that cost, and is gone once it has no units. An issue of more units than are in stock is refused and
  changes nothing. Return an object with costs (for each issue its total cost, or null if refused) and lots (the
  [units, value] of each remaining lot, oldest first). Either list may be empty. Units and cents are whole numbers of
  any size.
relevance: Cost of sales and closing stock must add up to what was bought, or the ledger and the warehouse drift apart.
scope: A stipulated rule for one item in whole cents, not an accounting standard.
source: Model-written.
checks: 10
examples:
  - label: an issue spans two lots
    args: [[[receive, 2, 100], [receive, 3, 200], [issue, 4]]]
    expected: {costs: [233], lots: [[1, 67]]}
  - label: a refused issue changes nothing
    args: [[[receive, 3, 100], [issue, 4], [issue, 1]]]
    expected: {costs: [null, 33], lots: [[2, 67]]}
faults:
  unit-price:
    title: The unit price is rounded first
    abstract: Issues cost a few cents too little, and value disappears when a lot is used up.
    root_cause: A lot's value is divided into whole cents a unit before it is multiplied by the units taken.
    failed_approach: >
      Charging all that is left when a lot empties balances the books, but partial issues are still too cheap.
    repair: Multiply by the units taken before dividing.
    broken:
      replace: lot.value * taken // lot.units
      with: lot.value // lot.units * taken
    attempt:
      replace: lot.value * taken // lot.units
      with: lot.value if taken == lot.units else lot.value // lot.units * taken
  refused-issue:
    title: A refused issue empties the stock
    abstract: After an issue is refused for lack of units, all the stock is gone.
    root_cause: The shortage is noticed only when the lots have been used up.
    failed_approach: >
      Saving the list of lots and putting it back restores the same objects, which have already been drained to
      nothing.
    repair: Compare the request with the total stock before touching any lot.
    broken:
      - replace: |-
          if wanted > sum(lot.units for lot in lots):
                  return None
              cost = 0
        with: cost = 0
      - replace: lot = lots[0]
        with: |-
          if not lots:
                      return None
                  lot = lots[0]
    attempt:
      - replace: |-
          if wanted > sum(lot.units for lot in lots):
                  return None
              cost = 0
        with: |-
          saved = list(lots)
              cost = 0
      - replace: lot = lots[0]
        with: |-
          if not lots:
                      lots[:] = saved
                      return None
                  lot = lots[0]
  merged-lots:
    title: Receipts at the same price are merged
    abstract: A receipt is folded into an older lot and can jump ahead of stock that came before it.
    root_cause: A receipt is added to the first lot with the same value a unit.
    failed_approach: >
      Merging only with the newest lot keeps the order of prices, but two receipts are still reported as one lot.
    repair: Append every receipt as a lot of its own.
    broken:
      replace: lots.append(Lot(*amounts))
      with: |-
        units, value = amounts
                    for lot in lots:
                        if lot.value * units == value * lot.units:
                            lot.units += units
                            lot.value += value
                            break
                    else:
                        lots.append(Lot(units, value))
    attempt:
      replace: lots.append(Lot(*amounts))
      with: |-
        units, value = amounts
                    if lots and lots[-1].value * units == value * lots[-1].units:
                        lots[-1].units += units
                        lots[-1].value += value
                    else:
                        lots.append(Lot(units, value))
  free-stock:
    title: Free stock vanishes after its first issue
    abstract: Issuing part of a lot worth 0 cents removes the rest of it.
    root_cause: A lot is dropped when its value reaches zero, whatever units it has.
    failed_approach: >
      Dropping it only when something was charged keeps free lots, but now an emptied free lot stays at the front and
      the next issue from it divides by zero.
    repair: Drop a lot exactly when it has no units left.
    broken:
      replace: 'if lot.units == 0:'
      with: 'if lot.value == 0:'
    attempt:
      replace: 'if lot.units == 0:'
      with: 'if lot.value == 0 and part > 0:'
