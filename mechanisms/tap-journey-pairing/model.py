from hypothesis import strategies as st


def drop_repeats(taps):
    kept = []
    for tap in taps:
        if kept and kept[-1][1:] == tap[1:] and tap[0] - kept[-1][0] <= 2:
            continue
        kept.append(tap)
    return kept


def build_legs(taps, max_minutes):
    legs = []
    inside = False
    for minute, station, direction in taps:
        if direction == "in":
            legs.append([station, None, minute, None])
        elif inside and minute - legs[-1][2] <= max_minutes:
            origin, _, start, _ = legs.pop()
            if origin != station or minute - start > 5:
                legs.append([origin, station, start, minute])
        else:
            legs.append([None, station, None, minute])
        inside = direction == "in"
    return legs


def can_join(journey, leg, links):
    if None in journey or None in leg:
        return False
    linked = [journey[1], leg[0]] in links
    return linked and leg[2] - journey[3] <= 10


def reference(taps, max_minutes, links):
    journeys = []
    for leg in build_legs(drop_repeats(taps), max_minutes):
        if journeys and can_join(journeys[-1], leg, links):
            journeys[-1][1], journeys[-1][3] = leg[1], leg[3]
        else:
            journeys.append(leg)
    return journeys


@st.composite
def cases(draw):
    longest = draw(st.sampled_from([15, 30, 40]))
    regular = draw(st.booleans())
    count = draw(st.sampled_from([4, 6]) if regular else st.integers(0, 6))
    now = draw(st.integers(0, 10))
    place, way = "A", "out"
    taps = []
    for _ in range(count):
        if regular or draw(st.sampled_from([True, True, False])):
            way = "in" if way == "out" else "out"
        if regular or draw(st.booleans()):
            place = draw(st.sampled_from(["A", "B", "C"]))
        gaps = [1, 2, 3, 5, 10, 11] if way == "in" else [1, 2, 5, 6, 10, 12, longest, longest + 1]
        now += draw(st.sampled_from(gaps))
        taps.append([now, place, way])
    links = [[a, b] for a in "ABC" for b in "ABC" if a != b and draw(st.booleans())]
    return taps, longest, links


inputs = cases()


def whole(value, low, high):
    return type(value) is int and low <= value <= high


def is_name(value):
    return isinstance(value, str) and 1 <= len(value) <= 50


def valid(taps, max_minutes, links):
    return (
        len(taps) <= 100
        and len(links) <= 100
        and whole(max_minutes, 10, 300)
        and all(
            len(t) == 3 and whole(t[0], 0, 1440) and is_name(t[1]) and t[2] in ("in", "out")
            for t in taps
        )
        and all(a[0] < b[0] for a, b in zip(taps, taps[1:]))
        and all(len(p) == 2 and is_name(p[0]) and is_name(p[1]) and p[0] != p[1] for p in links)
        and len({tuple(p) for p in links}) == len(links)
    )
