title: A queue for several tills
category: Simulation
contract: One queue feeds 1 to 12 tills, numbered from 0. customers has up to 40 [arrival, service, patience], each
  0 to 10**6, in order of arrival. In turn, each takes the till at which they can start soonest, the lowest-numbered
  on a tie. One who would wait longer than their patience leaves, and uses no till. Return [till, finish] for each
  customer, or null for one who left.
relevance: Staffing plans rest on simulated waits.
source: Model-written for the benchmarks.
faults:
  longest-idle:
    title: The wrong till is chosen
    abstract: The wrong till is chosen.
    root_cause: The till that has been idle longest is taken.
    failed_approach: The last of the tied tills is no better.
    repair: Take the first that can start.
    broken:
      replace: starts.index(start)
      with: free.index(min(free))
    attempt:
      replace: starts.index(start)
      with: tills - 1 - starts[::-1].index(start)
  patience:
    title: A customer leaves too soon
    abstract: A customer leaves too soon.
    root_cause: Service counts as waiting.
    failed_approach: A wait equal to the patience is still borne.
    repair: Leave only after a longer wait.
    broken:
      replace: start - arrival > patience
      with: start + service - arrival > patience
    attempt:
      replace: start - arrival > patience
      with: start > arrival and start - arrival >= patience
