title: Gift code
category: Shops
contract: >
  An account's gift code is the account number times 31, modulo 65536, as four upper-case hexadecimal digits. The
  right code takes 40 off the price, but never below 0. Any other code changes nothing. Return what is to pay.
relevance: The input that matters is a text that the code computes.
source: Model-written for the benchmarks.
examples:
  - label: an ordinary input
    args: [1000, "A", 25]
    expected: 25
faults:
  negative-price:
    title: A gift code makes a small price negative
    abstract: With the right code, a price under 40 comes out below 0.
    root_cause: Nothing stops the price at 0.
    failed_approach: Taking the absolute value charges the customer for the rest of the gift.
    repair: Stop at 0.
    broken:
      replace: max(0, price - 40)
      with: price - 40
    attempt:
      replace: max(0, price - 40)
      with: abs(price - 40)
