def solve(taps, max_minutes, links):
    kept = []
    for minute, station, direction in taps:
        if kept:
            m, s, d = kept[-1]
            if s == station and d == direction and minute - m <= 2:
                continue
        kept.append((minute, station, direction))

    legs = []
    i = 0
    while i < len(kept):
        minute, station, direction = kept[i]
        i += 1
        if direction == "out":
            legs.append([None, station, None, minute])
        elif i < len(kept) and kept[i][2] == "out" and kept[i][0] - minute <= max_minutes:
            end, destination, _ = kept[i]
            i += 1
            if destination != station or end - minute > 5:
                legs.append([station, destination, minute, end])
        else:
            legs.append([station, None, minute, None])

    linked = {tuple(pair) for pair in links}
    journeys = []
    for leg in legs:
        if journeys:
            last = journeys[-1]
            if None not in leg and None not in last and (last[1], leg[0]) in linked and leg[2] - last[3] <= 10:
                last[1], last[3] = leg[1], leg[3]
                continue
        journeys.append(leg)
    return journeys
