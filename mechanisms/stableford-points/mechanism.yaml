# yaml-language-server: $schema=../mechanism.schema.json
title: Stableford points with a handicap
category: Sports scoring and tiebreakers
contract: >
  Each hole is [par, stroke index from 1 to 18, strokes], with null strokes for a hole that was not finished. A
  handicap H of 0 or more gives H // 18 strokes on every hole, and one more where the index is at most H % 18. A
  negative H takes one stroke back where the index is above 18 + H. Net strokes are strokes less those given. A hole
  scores 2 + par - net strokes, but never below 0, and an unfinished hole scores 0. Return [total, points by hole].
  There is at least one hole, and indexes may repeat. All numbers are whole: par and strokes are at least 1, and H is
  at least -18, with no upper limit.
relevance: Club competitions are ranked on these totals, and a point on one hole can decide a place.
scope: A stipulated rule, not the whole of any governing body's.
source: Model-written from the contract of Failure Map case FA-84161.
repair_access: open
checks: 9
examples:
  - label: two pars without a handicap
    args: [[[4, 1, 4], [3, 18, 3]], 0]
    expected: [4, [2, 2]]
  - label: the last hole that gets a stroke
    args: [[[4, 5, 5], [4, 6, 5]], 5]
    expected: [3, [2, 1]]
  - label: a plus handicap gives a stroke back
    args: [[[4, 18, 4], [4, 17, 4]], -1]
    expected: [3, [1, 2]]
faults:
  floor-stage:
    title: The floor comes before the handicap
    abstract: A very bad hole still earns points for a player who receives strokes on it.
    root_cause: Gross points are raised to 0 first, and the handicap strokes are added afterwards.
    failed_approach: Removing the floor takes those points away, but lets a bad hole score below 0.
    repair: Work out net points first, then raise them to 0.
  second-round:
    title: High handicaps get one stroke a hole at most
    abstract: Players with a handicap above 18 score too little on the hardest holes.
    root_cause: The index is compared with the whole handicap, and no hole is given a second stroke.
    failed_approach: Adding a stroke for each full 18 while still comparing with the whole handicap gives too many.
    repair: Give the full rounds of 18 everywhere, and share out only the remainder by index.
    broken:
      replace: divmod(handicap, 18)
      with: 0, handicap
    attempt:
      replace: divmod(handicap, 18)
      with: handicap // 18, handicap
