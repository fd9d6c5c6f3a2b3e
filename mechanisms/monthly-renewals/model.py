import calendar
from datetime import date

from hypothesis import strategies as st


def written(year, month, day):
    return date(year, month, min(day, calendar.monthrange(year, month)[1])).isoformat()


years = st.integers(2023, 2028) | st.sampled_from([1899, 1999, 2000, 2099, 2100, 2399, 2400, 2999])
starts = st.builds(written, years, st.integers(1, 12), st.integers(1, 31) | st.integers(28, 31))
inputs = st.tuples(starts, st.integers(1, 3) | st.integers(1, 12), st.integers(0, 5))


def valid(start, every, count):
    first = date.fromisoformat(start)
    last_year = first.year + (first.month - 1 + every * count) // 12
    return first.isoformat() == start and every >= 1 and count >= 0 and 1000 <= first.year <= last_year <= 9998


def month_length(year, month):
    return calendar.monthrange(year, month)[1]


def reference(start, every, count):
    first = date.fromisoformat(start)
    wanted = 31 if first.day == month_length(first.year, first.month) else first.day
    for number in range(1, count + 1):
        years, index = divmod(first.month - 1 + number * every, 12)
        year, month = first.year + years, index + 1
        day = min(wanted, month_length(year, month))
        yield date(year, month, day).isoformat()
