from hypothesis import strategies as st


def stated_delay(update, planned):
    if update["time"] is not None:
        return update["time"] - planned
    return update["delay"]


def reference(schedule, updates):
    by_stop = {update["stop"]: update for update in updates}
    running = None
    predictions = []
    for stop, planned in enumerate(schedule):
        update = by_stop.get(stop)
        status = None if update is None else update["status"]
        if status == "skipped":
            predictions.append("skipped")
            continue
        if status == "no_data":
            running = None
        elif status == "scheduled":
            running = stated_delay(update, planned)
        predictions.append(None if running is None else planned + running)
    return predictions


WORDS = {"s": "scheduled", "k": "skipped", "n": "no_data"}
SHAPES = ["sk-s-", "snk-", "sn-s-", "s-s-", "-skk-s", "s-nk-s"]


@st.composite
def cases(draw):
    free = st.lists(st.sampled_from("ss--kn"), min_size=1, max_size=6)
    shape = draw(st.one_of(free, st.sampled_from(SHAPES)))
    offsets = st.sampled_from([0, 0, -120, -60, 60, 120, 400])
    schedule, items = [], []
    moment = 600
    for position, code in enumerate(shape):
        schedule.append(moment)
        if code != "-":
            item = {"stop": position, "status": WORDS[code], "time": None, "delay": None}
            if code == "s":
                given = draw(st.sampled_from(["time", "delay", "both"]))
                if given != "delay":
                    item["time"] = moment + draw(offsets)
                if given != "time":
                    item["delay"] = draw(offsets)
            items.append(item)
        moment += draw(st.sampled_from([60, 300, 600]))
    return schedule, list(draw(st.permutations(items)))


inputs = cases()


def whole(value, low, high):
    return type(value) is int and low <= value <= high


def valid_item(item, count):
    if set(item) != {"stop", "status", "time", "delay"} or not whole(item["stop"], 0, count - 1):
        return False
    at, late = item["time"], item["delay"]
    if at is None and late is None:
        return item["status"] in ("skipped", "no_data")
    return (
        item["status"] == "scheduled"
        and (at is None or whole(at, 0, 180000))
        and (late is None or whole(late, -3600, 21600))
    )


def valid(schedule, updates):
    return (
        1 <= len(schedule) <= 200
        and all(whole(moment, 0, 172800) for moment in schedule)
        and all(a < b for a, b in zip(schedule, schedule[1:]))
        and all(valid_item(item, len(schedule)) for item in updates)
        and len({item["stop"] for item in updates}) == len(updates)
    )
