from collections.abc import Iterator
from operator import itemgetter


def solve(entries: list, places: int) -> Iterator[str]:
    for field in ("name", "time", "score"):
        entries.sort(key=itemgetter(field), reverse=field == "score")
    for entry in entries[:places]:
        yield entry["name"]
