title: Loading dock doors
category: Logistics
contract: >
  trucks has up to 30 entries [arrival, stay, cold] in any order: whole minutes from 0 to 1,440 and from 0 to 600, and a
  boolean. A truck takes a door from its arrival for stay minutes, and the door then needs gap minutes (an integer from
  0 to 60) of cleaning, or twice that after a cold truck. The next truck may arrive at the very minute that cleaning
  ends. Trucks never wait. A truck with stay 0 is cancelled and needs no door or cleaning. Return a list with each
  truck's door, in the order given, and None for a cancelled one. Doors are the integers 1 to k, where k is the
  smallest number of doors that can serve all the trucks. Any such assignment without a clash is right.
relevance: Each open door needs a crew, and a clash leaves a truck standing in the yard.
source: Model-written for the benchmarks.
faults:
  booking-order:
    title: More doors are opened than needed
    abstract: A truck that is listed late but arrives early gets a door of its own.
    root_cause: Trucks are placed in the order of the list.
    failed_approach: Placing them by departure still wastes doors.
    repair: Place the trucks in order of arrival.
    broken:
      replace: 'sorted(range(len(trucks)), key=lambda i: trucks[i][0])'
      with: range(len(trucks))
    attempt:
      replace: trucks[i][0]
      with: trucks[i][0] + trucks[i][1]
