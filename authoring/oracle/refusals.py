"""Why an input cannot be used. Each reason names the one limit that was passed."""

from authoring import limits
from authoring.oracle.outcome import Stop
from authoring.values.wire import NotPlain, Uncarriable

INVALID = "`valid` rejects the input"
FILTERED = "the filters in `inputs` reject the draw"
LARGE = "the check would be larger than 2 KB"
STOPS = {
    Stop.RUNAWAY: "the reference runs more lines than its share of `steps:`",
    Stop.TOO_DEEP: f"the reference recurses too near Python's limit of {limits.RECURSION:,} frames",
    Stop.LIMIT: "the reference crashes, or passes the limit on time or memory for one call",
}


def uncarriable(error: Uncarriable) -> str:
    if isinstance(error, NotPlain):
        return f"{error}, which is not JSON; add `values: python` to mechanism.yaml"
    return f"{error}, which a check cannot hold"
