title: Shipping fee of a basket
category: Retail pricing
contract: >
  Each line has a price in cents and a quantity. The subtotal is the sum of price times quantity. Shipping is free
  from a subtotal of 25000 cents; below it, shipping costs 495 cents plus 40 for each item after the third. Return
  subtotal, shipping and total.
relevance: The threshold is on a derived sum, so no single argument sits on the boundary.
source: Model-written for the benchmarks.
examples:
  - label: a small basket
    args: [[{price: 1299, quantity: 2}, {price: 450, quantity: 3}]]
    expected: {subtotal: 3948, shipping: 575, total: 4523}
faults:
  exact-threshold:
    title: A basket at the threshold pays for shipping
    abstract: A basket of exactly 250.00 is charged shipping.
    root_cause: The subtotal must exceed the threshold instead of reaching it.
    failed_approach: Moving the threshold down also frees a basket that is one cent short.
    repair: Ship for free from exactly 25000 cents.
    broken:
      replace: subtotal >= 25000
      with: subtotal > 25000
    attempt:
      replace: subtotal >= 25000
      with: subtotal >= 24999
