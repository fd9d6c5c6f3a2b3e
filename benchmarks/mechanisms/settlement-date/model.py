from datetime import date, timedelta

from hypothesis import strategies as st

dates = st.dates(date(2024, 1, 1), date(2026, 12, 31)).map(date.isoformat)
inputs = st.tuples(dates, st.integers(0, 90), st.lists(dates, max_size=8, unique=True))


def valid(start, days, holidays):
    return (
        all(date.fromisoformat(text).isoformat() == text and "2024" < text < "2027" for text in [start, *holidays])
        and 0 <= days <= 90
        and len(set(holidays)) == len(holidays) <= 8
    )


def roll(day, step, holidays):
    while day.weekday() >= 5 or day.isoformat() in holidays:
        day += timedelta(days=step)
    return day


def reference(start, days, holidays):
    due = date.fromisoformat(start) + timedelta(days=days)
    settled = roll(due, 1, holidays)
    if settled.month != due.month:
        settled = roll(due, -1, holidays)
    return settled.isoformat()
