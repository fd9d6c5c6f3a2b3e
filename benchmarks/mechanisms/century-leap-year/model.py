import calendar
import datetime

from hypothesis import strategies as st

dates = st.dates(datetime.date(1583, 1, 1), datetime.date(2999, 12, 31))
inputs = st.builds(lambda date, days: (date.year, date.month, date.day, days), dates, st.integers(0, 60))


def valid(year, month, day, days):
    in_range = 1583 <= year <= 2999 and 1 <= month <= 12 and 0 <= days <= 60
    return in_range and 1 <= day <= calendar.monthrange(year, month)[1]


def month_length(year, month):
    if month == 2:
        return 29 if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0) else 28
    return 30 if month in (4, 6, 9, 11) else 31


def reference(year, month, day, days):
    day += days
    while day > month_length(year, month):
        day -= month_length(year, month)
        month += 1
        if month > 12:
            year, month = year + 1, 1
    return [year, month, day]
