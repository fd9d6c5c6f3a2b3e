# yaml-language-server: $schema=../mechanism.schema.json
title: Real-time delay propagation
category: Rail and bus operations
contract: >-
  All numbers are integers, and times are in seconds. schedule lists 1 to 200 strictly increasing stop
  times from 0 to 172800. updates lists, in any order and at most one per stop, dicts with exactly the
  keys 'stop' (an index into schedule, from 0), 'status', 'time' and 'delay'. For status 'scheduled',
  time is None or 0 to 180000, delay is None or -3600 to 21600, and at least one is given. For the
  only other statuses, 'skipped' and 'no_data', both are None. Go through the stops in order with a
  running delay that starts unknown. A scheduled update sets it to time minus the stop's scheduled
  time if time is given, and otherwise to delay. A no_data update makes it unknown. A skipped update,
  or no update, leaves it unchanged. Return a list with one item per stop: 'skipped' for a skipped
  stop; otherwise None if the running delay is unknown after that stop's update, or else the scheduled
  time plus the running delay. Predictions may be early or negative and are not forced to increase.
  With no updates every item is None.
relevance: >-
  Departure boards and journey planners fill in sparse live feeds this way, and a mistake makes
  passengers miss their service.
scope: It leaves out separate arrival and departure times, recovery time and cancelled or added trips.
source: Model-written with `fm-author invent`, on rail and bus operations.
checks: 12
examples:
  - label: A time wins and carries past a skipped stop
    args: [[600, 900, 1200], [{"stop": 0, "status": "scheduled", "time": 660, "delay": 120}, {"stop": 1, "status": "skipped", "time": null, "delay": null}]]
    expected: [660, "skipped", 1260]
  - label: No data ends the predictions
    args: [[600, 900, 1200, 1500], [{"stop": 2, "status": "no_data", "time": null, "delay": null}, {"stop": 1, "status": "scheduled", "time": null, "delay": -60}]]
    expected: [null, 840, null, null]
faults:
  delay-overrides-time:
    title: A reported delay overrides the reported time
    abstract: The board disagrees with the exact time that the vehicle sent.
    root_cause: The absolute time is used only as a fallback for a missing delay.
    repair: Use the time whenever it is given, and the delay only otherwise.
    failed_approach: Taking the later of the two estimates is still wrong when the reported time is the earlier one.
    broken:
      replace: update["time"] is not None
      with: update["delay"] is None
    attempt:
      - replace: 'if update["time"] is not None:'
        with: 'if update["delay"] is None:'
      - replace: return update["delay"]
        with: |-
          if update["time"]:
                  return max(update["delay"], update["time"] - planned)
              return update["delay"]
  skip-clears-delay:
    title: Predictions vanish after a skipped stop
    abstract: Stops beyond a closed stop show no live time.
    root_cause: A skipped stop is treated as a loss of information about the vehicle.
    repair: Leave the running delay unchanged at a skipped stop.
    failed_approach: Falling back to the timetable after the skip is right only for a vehicle that was on time.
    broken:
      replace: predictions.append("skipped")
      with: |-
        running = None
                    predictions.append("skipped")
    attempt:
      replace: predictions.append("skipped")
      with: |-
        running = None if running is None else 0
                    predictions.append("skipped")
  stale-delay-survives:
    title: An old delay reappears after a no-data stop
    abstract: Live times are shown further down the line although the feed has lost the vehicle.
    root_cause: A no-data update blanks only its own stop.
    repair: Make the running delay unknown at a no-data stop.
    failed_approach: Copying a blank from the previous stop works until a skipped stop breaks the run of blanks.
    broken:
      replace: |-
        if status == "no_data":
                    running = None
      with: |-
        if status == "no_data":
                    predictions.append(None)
                    continue
    attempt:
      replace: |-
        if status == "no_data":
                    running = None
      with: |-
        if status == "no_data" or (status is None and predictions[-1:] == [None]):
                    predictions.append(None)
                    continue
  on-time-report-ignored:
    title: An on-time report is treated as no report
    abstract: A vehicle reported exactly on time shows no prediction or keeps its old delay.
    root_cause: A delay of zero is mistaken for a missing value.
    repair: Let every scheduled update replace the running delay, including with zero.
    failed_approach: >-
      Defaulting to the timetable fills in the blanks, but a vehicle that has recovered still keeps its
      earlier delay.
    broken:
      replace: running = stated_delay(update, planned)
      with: running = stated_delay(update, planned) or running
    attempt:
      replace: running = stated_delay(update, planned)
      with: running = stated_delay(update, planned) or running or 0
  early-running-hidden:
    title: Early vehicles are shown as on time
    abstract: Passengers miss a bus that leaves before the time on the board.
    root_cause: The prediction assumes that a vehicle never runs ahead of its timetable.
    repair: Add the running delay to the scheduled time with no lower bound.
    failed_approach: Allowing one minute of early running still misreports vehicles that are further ahead.
    broken:
      replace: planned + running
      with: planned + max(0, running)
    attempt:
      replace: planned + running
      with: planned + max(-60, running)
