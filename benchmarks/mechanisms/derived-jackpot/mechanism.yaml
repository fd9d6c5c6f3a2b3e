title: Jackpot ticket
category: Game economy
contract: >
  A player's ticket is skill times 7, plus 3. Ticket 86418 wins 500 times the stake. Any other ticket that is
  divisible by 10 wins twice the stake. The rest win nothing. Return the prize.
relevance: The input that matters appears nowhere in the source.
source: Model-written for the benchmarks.
examples:
  - label: a ticket divisible by ten
    args: [11, 25]
    expected: 50
faults:
  jackpot-prize:
    title: The jackpot pays a tenth
    abstract: The winning ticket gets 50 times its stake.
    root_cause: The multiplier lacks a zero.
    failed_approach: Adding 450 to the prize is right only for a stake of 1.
    repair: Pay 500 times the stake.
    broken:
      replace: stake * 500
      with: stake * 50
    attempt:
      replace: stake * 500
      with: stake * 50 + 450
