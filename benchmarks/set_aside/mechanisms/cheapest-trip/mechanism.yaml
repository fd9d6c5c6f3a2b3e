title: The cheapest trip in few legs
category: Graphs
contract: flights has up to 40 one-way [from, to, price], between towns numbered 0 to 19, at prices of 0 to 10**9.
  Several may join the same towns. Return [price, legs] for the cheapest trip from origin to goal in at most limit
  legs (0 to 20), with the fewest legs among equally cheap ones, or null if there is none. Staying put costs nothing.
relevance: Fare searches limit the number of changes.
source: Model-written for the benchmarks.
faults:
  shared-round:
    title: A trip has too many legs
    abstract: A trip has too many legs.
    root_cause: A round reads its own results.
    failed_approach: Keeping only the newest towns by the wrong round loses trips.
    repair: Read a copy from before the round.
    broken:
      replace: before = dict(best)
      with: before = best
    attempt:
      replace: before = dict(best)
      with: 'before = {town: trip for town, trip in best.items() if trip[1] < 2}'
  first-found:
    title: A dearer trip is returned
    abstract: A dearer trip is returned.
    root_cause: A town is never improved.
    failed_approach: Taking ties too adds legs.
    repair: Replace only a dearer trip.
    broken:
      replace: target not in best or cost < best[target][0]
      with: target not in best
    attempt:
      replace: target not in best or cost < best[target][0]
      with: target not in best or cost <= best[target][0]
