title: Till
category: Shops
contract: >-
  A till starts with a list of items, which it leaves as it is. add(item, count=N) adds N of an item, or raises
  ValueError("cannot add N") if N is below 1. summary() returns the set of names and the total price.
relevance: A caller may use its list again.
values: python
observe: [arguments, messages]
checks: 4
examples:
  - label: one tea
    args: ([[]], [["add", Item("tea", Decimal("1.50")), 1], ["summary"]])
    expected: [None, ({"tea"}, Decimal("1.50"))]
faults:
  shared-list:
    title: The caller's list grows
    abstract: Adding to the till changes the list that it was made from.
    root_cause: The till keeps the list itself.
    failed_approach: Starting from an empty list loses the first items.
    repair: Copy the list.
    broken: {replace: list(items), with: items}
    attempt: {replace: list(items), with: "[]"}
