# yaml-language-server: $schema=../mechanism.schema.json
title: Seats by highest averages with a threshold
category: Voting and apportionment
contract: >
  votes maps party names, of the letters a to z, to positive vote counts of any size. seats is 0 or more, and threshold
  is a whole number from 0 to 100. A party qualifies if it has at least threshold percent of all the votes, compared
  exactly. Raise ValueError if no party qualifies or there are none, even when seats is 0. Otherwise the seats are
  given out one at a time, each to the qualifying party with the highest exact quotient: its votes divided by 1.4 while
  it has no seat, and then by 3, 5, 7 and so on once it has 1, 2, 3 and more. Equal quotients favour the party with
  more votes, and then the name that is first alphabetically. Return an object that maps every party in votes to its
  seats, 0 included.
relevance: >
  The last seat of a district often hangs on a fraction of a vote, or on a party that only just meets the threshold.
scope: A stipulated form of the modified Sainte-Lague method, not any country's electoral law.
source: Model-written.
group: apportionment
checks: 12
examples:
  - label: equal quotients favour the larger party
    args: [{blue: 7, red: 15}, 2, 0]
    expected: {blue: 0, red: 2}
  - label: exactly on the threshold
    args: [{red: 75, green: 20, teal: 5}, 4, 20]
    expected: {red: 3, green: 1, teal: 0}
  - label: a hundredth of a vote short
    args: [{blue: 10, red: 81}, 10, 11]
    expected: {blue: 0, red: 10}
faults:
  whole-quotients:
    title: Quotients lose their fractions
    abstract: A close seat can go to a party whose quotient is not the highest.
    root_cause: Quotients are rounded down, which turns near misses into ties.
    failed_approach: Keeping one decimal place makes the false ties rarer without removing them.
    repair: Compare the quotients as exact fractions.
    broken:
      replace: Fraction(count) / divisor
      with: count // divisor
    attempt:
      replace: Fraction(count) / divisor
      with: 10 * count // divisor
  rounded-share:
    title: A party just under the threshold qualifies
    abstract: A party that misses the threshold by less than half a point can still win seats.
    root_cause: Its share is rounded to a whole percentage before the comparison.
    failed_approach: >
      Turning the threshold into a number of votes rounds that number down, so a party short by part of a vote still
      gets in.
    repair: Cross-multiply, so that neither side of the comparison is rounded.
    broken:
      replace: 100 * votes[party] >= threshold * total
      with: round(100 * votes[party] / total) >= threshold
    attempt:
      replace: 100 * votes[party] >= threshold * total
      with: votes[party] >= threshold * total // 100
    examples:
      - label: 9.6 percent against a threshold of 10
        args: [{blue: 96, red: 904}, 10, 10]
        expected: {blue: 0, red: 10}
  key-order:
    title: A dead heat goes to the party entered first
    abstract: Parties with equal votes can swap a seat when the results are entered in another order.
    root_cause: max keeps the first of equal parties, and they come in the key order of votes.
    failed_approach: >
      Adding the name to the key makes the result steady, but max then favours the name that is last alphabetically.
    repair: Put the parties in alphabetical order before taking the maximum.
    broken:
      replace: sorted(votes)
      with: votes
    attempt:
      - replace: sorted(votes)
        with: votes
      - replace: won[party]), votes[party])
        with: won[party]), votes[party], party)
  first-divisor:
    title: The first seat comes too cheaply
    abstract: Small parties win a first seat that should have gone to a larger one.
    root_cause: The divisors are the plain odd numbers, beginning with 1.
    failed_approach: Starting at 1.4 and going up in twos also raises every later divisor, to 3.4, 5.4 and so on.
    repair: Use 1.4 for a party without a seat, and leave the later odd divisors alone.
    broken:
      replace: Fraction(7, 5) if held == 0 else 2 * held + 1
      with: 2 * held + 1
    attempt:
      replace: Fraction(7, 5) if held == 0 else 2 * held + 1
      with: Fraction(7, 5) + 2 * held
