from hypothesis import strategies as st

truck = st.tuples(st.integers(0, 60), st.integers(0, 25), st.booleans()).map(list)
inputs = st.tuples(st.lists(truck, max_size=8), st.integers(0, 8))


def valid(trucks, gap):
    trucks_fit = all(0 <= arrival <= 1440 and 0 <= stay <= 600 and type(cold) is bool for arrival, stay, cold in trucks)
    return trucks_fit and len(trucks) <= 30 and 0 <= gap <= 60


def reference(trucks, gap):
    doors = [None] * len(trucks)
    free_at = []
    for index in sorted(range(len(trucks)), key=lambda i: trucks[i][0]):
        arrival, stay, cold = trucks[index]
        if stay == 0:
            continue
        ready = arrival + stay + (2 * gap if cold else gap)
        for door, time in enumerate(free_at):
            if time <= arrival:
                free_at[door] = ready
                doors[index] = door + 1
                break
        else:
            free_at.append(ready)
            doors[index] = len(free_at)
    return doors


def accept(args, actual, expected):
    trucks, gap = args
    if not isinstance(actual, list) or len(actual) != len(trucks):
        return False
    most = max((door for door in expected if door is not None), default=0)
    busy = []
    for index, (arrival, stay, cold) in enumerate(trucks):
        door = actual[index]
        if stay == 0:
            if door is not None:
                return False
            continue
        if type(door) is not int or not 1 <= door <= most:
            return False
        end = arrival + stay + gap * (2 if cold else 1)
        if any(door == other and arrival < until and since < end for other, since, until in busy):
            return False
        busy.append((door, arrival, end))
    return True
