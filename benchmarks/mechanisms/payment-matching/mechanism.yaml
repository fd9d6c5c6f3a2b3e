title: Matching a payment to invoices
category: Accounting
contract: >
  invoices holds open amounts in cents, oldest first. A payment settles a run of consecutive invoices whose amounts
  add up to it exactly, at most four of them. Take the shortest such run, and of those the oldest. Return its
  positions, or an empty list if there is none.
relevance: Almost no random payment equals a sum of invoices, so nearly every test returns nothing.
source: Model-written for the benchmarks.
examples:
  - label: two invoices paid together
    args: [[12000, 4550, 8025, 990], 12575]
    expected: [1, 2]
faults:
  longest-run:
    title: Four invoices are never matched
    abstract: A payment for four invoices in a row stays unmatched.
    root_cause: The range of run lengths stops at three.
    failed_approach: Trying every length also matches runs of five or more.
    repair: Try runs of one to four invoices.
    broken:
      replace: range(1, 5)
      with: range(1, 4)
    attempt:
      replace: range(1, 5)
      with: range(1, len(invoices) + 1)
