title: Leaderboard places
category: Rankings
contract: >
  Each entry has a distinct name, a score and a time in milliseconds. Order by higher score, then by lower time, then
  by name. Return the names of the first places entries.
relevance: A tie-break shows only when two values from a wide range are equal.
source: Model-written for the benchmarks.
examples:
  - label: the best two of three
    args: [[{name: ada, score: 7200, time: 61000}, {name: bo, score: 91000, time: 75500}, {name: cy, score: 480, time: 9000}], 2]
    expected: [bo, ada]
faults:
  time-tie-break:
    title: The slower player wins a tie
    abstract: Of two equal scores, the slower is placed first.
    root_cause: Time is sorted downwards, like the score.
    failed_approach: Sorting time upwards but dropping the name leaves full ties in arrival order.
    repair: Sort by score downwards, then time and name upwards.
    broken:
      replace: entry["time"], entry["name"])
      with: '-entry["time"], entry["name"])'
    attempt:
      replace: entry["time"], entry["name"])
      with: entry["time"])
