title: Seats by highest averages
category: Elections
contract: >
  votes maps each party to its votes. A party qualifies with at least 5% of all votes. Each seat in turn goes to the
  qualified party with the highest votes divided by one more than its seats so far; a tie goes to the party with more
  votes, then to the first name in the alphabet. Return the seats of each party that won any.
relevance: A tie between quotients needs one count to be an exact multiple of another.
source: Model-written for the benchmarks.
examples:
  - label: three parties
    args: [{red: 5300, blue: 3100, green: 400}, 4]
    expected: {red: 3, blue: 1}
faults:
  quotient-tie:
    title: A tied seat goes by name
    abstract: The smaller party takes a last seat whose quotients are equal.
    root_cause: The tie-break on votes is missing.
    failed_approach: A tie-break on seats is added, but the quotients are rounded down, which makes false ties.
    repair: Compare exact quotients, then votes, then names.
    broken:
      replace: '-votes[name], name)'
      with: name)
    attempt:
      replace: '(-Fraction(votes[name], won.get(name, 0) + 1), -votes[name], name)'
      with: '(-(votes[name] // (won.get(name, 0) + 1)), -won.get(name, 0), name)'
