# yaml-language-server: $schema=../mechanism.schema.json
title: Tap journey pairing
category: Rail and bus operations
contract: >-
  taps lists 0 to 100 items [minute, station, direction], with strictly increasing integer minutes
  from 0 to 1440 and direction 'in' or 'out'. A station is any string of 1 to 50 characters.
  max_minutes is an integer from 10 to 300. links lists 0 to 100 distinct one-way pairs [exit station,
  entry station], each of two different stations. First ignore any tap that has the same station and
  direction as the last tap not ignored and is at most 2 minutes after it. From the remaining taps
  form legs [origin, destination, start, end] in order. An 'in' followed directly by an 'out' at most
  max_minutes later is a complete leg, except that both taps are dropped if they are at one station
  and at most 5 minutes apart. Any other 'in' gives [station, None, minute, None], and any other 'out'
  gives [None, station, None, minute]; taps on either side of a dropped pair do not pair with each
  other. Then take the legs in order. A complete leg joins the journey just before it if that journey
  is complete, [the journey's destination, the leg's origin] is in links, and the leg starts at most
  10 minutes after the journey ends. The journey then takes the leg's destination and end, and may be
  joined again. max_minutes and the same-station rule do not apply to joined journeys. Any other leg
  becomes a journey of its own. Return the list of journeys in order, in the same four-item form, or
  [] if there are none.
relevance: >-
  Smartcard systems pair taps before pricing them, and a mistake charges penalty fares or two fares
  for one trip.
scope: It leaves out fares, bus taps, late-arriving taps and journeys across midnight.
source: Model-written with `fm-author invent`, on rail and bus operations.
checks: 12
examples:
  - label: A repeated tap and an interchange
    args: [[[0, "A", "in"], [1, "A", "in"], [12, "B", "out"], [22, "C", "in"], [30, "A", "out"]], 15, [["B", "C"]]]
    expected: [["A", "A", 0, 30]]
  - label: A change of mind and an overlong trip
    args: [[[0, "A", "in"], [5, "A", "out"], [10, "A", "in"], [26, "B", "out"]], 15, []]
    expected: [["A", null, 10, null], [null, "B", null, 26]]
faults:
  repeat-ignores-direction:
    title: A quick turn at the gates counts as a repeat
    abstract: Passengers who leave and re-enter a station straight away get incomplete journeys.
    root_cause: Any two close taps at one station are treated as the same tap.
    repair: Require the direction as well as the station to match before ignoring a tap.
    failed_approach: >-
      Shortening the repeat window saves some taps, but still loses the quickest turns and lets real
      repeats through.
    broken:
      replace: kept[-1][1:] == tap[1:]
      with: kept[-1][1] == tap[1]
    attempt:
      replace: kept and kept[-1][1:] == tap[1:] and tap[0] - kept[-1][0] <= 2
      with: kept and kept[-1][1] == tap[1] and tap[0] - kept[-1][0] <= 1
  same-station-always-dropped:
    title: Trips ending where they began disappear
    abstract: A passenger who rides out and back without leaving the gates has no journey recorded.
    root_cause: Every exit at the entry station is taken for a change of mind.
    repair: Drop a same-station pair only when its taps are at most 5 minutes apart.
    failed_approach: >-
      Keeping stays longer than the interchange allowance restores long round trips but still loses
      shorter ones.
    broken:
      replace: origin != station or minute - start > 5
      with: origin != station
    attempt:
      replace: minute - start > 5
      with: minute - start > 10
  links-work-both-ways:
    title: Interchanges are honoured in the wrong direction
    abstract: Two separate trips are merged although the walk between them is only allowed the other way.
    root_cause: A link is treated as an unordered pair of stations.
    repair: Look for the exact ordered pair of exit station and entry station.
    failed_approach: >-
      Requiring the station left to be the exit of some link still allows the reverse walk when that
      station has a link to somewhere else.
    broken:
      replace: '[journey[1], leg[0]] in links'
      with: any({journey[1], leg[0]} == set(pair) for pair in links)
    attempt:
      replace: linked = [journey[1], leg[0]] in links
      with: |-
        exits = {pair[0] for pair in links}
            linked = journey[1] in exits and any({journey[1], leg[0]} == set(pair) for pair in links)
  interchange-timed-from-entry:
    title: Riding time uses up the interchange allowance
    abstract: A prompt change between linked stations shows as two journeys unless the first ride was very short.
    root_cause: The interchange clock starts when the passenger first enters the system.
    repair: Measure the 10 minutes from the previous journey's end to the leg's start.
    failed_approach: >-
      A larger allowance covers typical rides, but still splits long ones and now joins slow changes after
      short ones.
    broken:
      replace: journey[3]
      with: journey[2]
    attempt:
      replace: leg[2] - journey[3] <= 10
      with: leg[2] - journey[2] <= 30
  late-exit-lost:
    title: The exit of an overlong trip goes missing
    abstract: After a trip over the time limit, the history shows the entry but no exit.
    root_cause: An unmatched exit is recorded only when no entry was waiting.
    repair: Record every exit that does not pair with an entry as an incomplete leg.
    failed_approach: Recording late exits at other stations still loses a late exit at the station of entry.
    broken:
      replace: |-
        legs.append([origin, station, start, minute])
                else:
      with: |-
        legs.append([origin, station, start, minute])
                elif not inside:
    attempt:
      replace: |-
        legs.append([origin, station, start, minute])
                else:
      with: |-
        legs.append([origin, station, start, minute])
                elif not inside or station != legs[-1][0]:
