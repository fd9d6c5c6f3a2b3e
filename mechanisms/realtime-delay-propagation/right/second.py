def solve(schedule, updates):
    by_stop = {u["stop"]: u for u in updates}
    delay = None
    result = []
    for i, planned in enumerate(schedule):
        u = by_stop.get(i)
        if u is not None:
            if u["status"] == "skipped":
                result.append("skipped")
                continue
            if u["status"] == "no_data":
                delay = None
            elif u["time"] is not None:
                delay = u["time"] - planned
            else:
                delay = u["delay"]
        result.append(None if delay is None else planned + delay)
    return result
