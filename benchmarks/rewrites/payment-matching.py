from itertools import accumulate, combinations


def solve(invoices: list[int], payment: int) -> list[int]:
    totals = enumerate(accumulate(invoices, initial=0))
    runs = [range(start, end) for (start, low), (end, high) in combinations(totals, 2) if high - low == payment]
    return [*min((run for run in runs if len(run) <= 4), key=len, default=())]
