# yaml-language-server: $schema=../mechanism.schema.json
title: An instant-runoff count
category: Voting and apportionment
contract: >
  candidates is a non-empty list of distinct names, which are any text. ballots is a possibly empty list of [count,
  ranking]: that many voters, any number from 1 up, ranked some of the candidates, or none, best first and without
  repeats. In each round a ballot counts for its best candidate still standing, or for nobody if it has none. A
  candidate wins by being the only one standing or by having more than half of the votes counted in that round.
  Otherwise the one with the fewest votes, which may be 0, is eliminated. A tie for fewest is narrowed to those with
  the fewest in the round before, then in the round before that, and so on; of any still tied, the one latest in
  candidates goes. Return an object with winner, votes (the winner's in the last round) and eliminated (the names in
  order of elimination).
relevance: >
  Close ranked elections turn on exhausted ballots and tie-breaks, the parts of a count that are exercised least.
scope: A stipulated counting rule, not that of any jurisdiction.
source: Model-written.
checks: 10
examples:
  - label: a transfer overturns the first round
    args: [[ash, elm, oak], [[4, [ash]], [3, [elm]], [2, [oak, elm]]]]
    expected: {winner: elm, votes: 5, eliminated: [oak]}
  - label: a tie in every round
    args: [[oak, elm], [[2, [elm]], [2, [oak]]]]
    expected: {winner: oak, votes: 2, eliminated: [elm]}
faults:
  exhausted-ballots:
    title: Ballots that count for nobody raise the bar
    abstract: The count goes on eliminating candidates after one has a majority of the live votes.
    root_cause: The majority is measured against all ballots cast.
    failed_approach: >
      Leaving out blank ballots helps in the first round, but those whose candidates have all been eliminated are
      still included.
    repair: Measure the majority against the sum of the current round's tally.
    broken:
      replace: sum(tally.values())
      with: sum(count for count, _ in ballots)
    attempt:
      replace: sum(tally.values())
      with: sum(count for count, ranking in ballots if ranking)
  half-is-enough:
    title: A candidate wins without a majority
    abstract: A leader with half of the votes, or just under half, is declared the winner.
    root_cause: The leader only has to reach half of the votes, rounded down.
    failed_approach: Rounding the half up mends odd totals, but exactly half of an even total still wins.
    repair: Demand strictly more than half.
    broken:
      replace: 2 * tally[leader] > sum(tally.values())
      with: tally[leader] >= sum(tally.values()) // 2
    attempt:
      replace: 2 * tally[leader] > sum(tally.values())
      with: tally[leader] >= (sum(tally.values()) + 1) // 2
  earlier-rounds:
    title: Ties for last place ignore earlier rounds
    abstract: Of two candidates tied for last, the one who was ahead in the round before can be eliminated.
    root_cause: The loser is picked by the current tally and the list order alone.
    failed_approach: >
      The added tie-break reads the earlier rounds from the first one forwards, which differs when the tied candidates
      have changed places.
    repair: Compare the tallies from the newest round back to the oldest.
    broken:
      replace: key=history.get
      with: 'key=lambda name: history[name][0]'
    attempt:
      replace: key=history.get
      with: 'key=lambda name: (history[name][0], history[name][::-1])'
    examples:
      - label: tied for last after changing places
        args: [["ash", "yew", "fir", "elm", "oak"], [[3, ["yew", "elm", "ash", "fir"]], [3, ["fir"]], [3, ["oak", "fir", "ash"]], [4, ["ash", "elm", "yew", "fir"]], [1, ["yew", "fir"]]]]
        expected: {"winner": "fir", "votes": 14, "eliminated": ["elm", "oak", "yew", "ash"]}
  second-choice-only:
    title: Ballots stop at their second choice
    abstract: A ballot whose first two candidates are out counts for nobody, although it ranks someone still standing.
    root_cause: Only the first two places of a ranking are searched.
    failed_approach: Searching one place further mends third choices, and still loses ballots that need their fourth.
    repair: Search the whole ranking for a candidate who is still standing.
    broken:
      replace: for name in ranking if
      with: for name in ranking[:2] if
    attempt:
      replace: for name in ranking if
      with: for name in ranking[:3] if
  list-order:
    title: A full tie eliminates the candidate listed first
    abstract: When candidates are level in every round, the one nearest the top of the list goes out.
    root_cause: min returns the first of equal candidates, and it is given them in list order.
    failed_approach: Going through the names in reverse alphabetical order works only where the list is alphabetical.
    repair: Scan the standing candidates from the end of the list.
    broken:
      replace: reversed(history)
      with: history
    attempt:
      replace: reversed(history)
      with: sorted(history, reverse=True)
