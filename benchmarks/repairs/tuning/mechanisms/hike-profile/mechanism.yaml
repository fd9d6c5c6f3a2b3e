title: Length and time of a hike
category: Navigation
contract: >
  legs has up to 40 pairs [run, rise] of whole metres: the horizontal distance (0 to 20,000) and the change in height
  (-2,000 to 2,000). speed is a number of km/h from 1 to 10. A leg with run 0 is a ladder, and takes one minute for
  each 4 metres up or down. Any other leg takes the time to cover its run at speed, plus one minute for each 10 metres
  of ascent, or, if it descends by more than a fifth of its run, plus one minute for each 30 metres of its whole
  descent. Times are proportional, and nothing is rounded. Return a dictionary with "km", the sum of the legs'
  straight sloping lengths in kilometres, ladders included; "minutes", the total time; and "steepest", the greatest
  100 * abs(rise) / run among legs with a run of at least 10, or None if there is no such leg.
relevance: Walkers plan around daylight, and a wrong estimate leaves them out after dark.
tolerance: 1.0e-9
source: Model-written for the benchmarks.
faults:
  steep-descent:
    title: Steep descents shorten the walk
    abstract: A route down a steep slope is estimated as quicker than a flat one.
    root_cause: The negative change in height is added as time.
    failed_approach: Charging only the descent beyond a fifth of the run adds too little.
    repair: Add time for the size of the whole descent.
    broken:
      replace: minutes += -rise / 30
      with: minutes += rise / 30
    attempt:
      replace: minutes += -rise / 30
      with: minutes += (-rise - run / 5) / 30
