import datetime

from hypothesis import strategies as st

dates = st.dates(datetime.date(1990, 1, 1), datetime.date(2030, 12, 31)).map(lambda d: [d.year, d.month, d.day])
inputs = st.tuples(dates, dates).map(lambda pair: tuple(sorted(pair)))


def valid(start, end):
    return datetime.date(*start) <= datetime.date(*end)


def month_length(year, month):
    if month == 2:
        return 29 if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0) else 28
    return 30 if month in (4, 6, 9, 11) else 31


def reference(start, end):
    year, month, day = end
    months = (year - start[0]) * 12 + month - start[1]
    due = min(start[2], month_length(year, month))
    if day >= due:
        days = day - due
    else:
        months -= 1
        before = month_length(year, month - 1) if month > 1 else 31
        days = before - min(start[2], before) + day
    return [months // 12, months % 12, days]
