from datetime import date, datetime, timedelta

from hypothesis import strategies as st

MINUTE = timedelta(minutes=1)

days = st.integers(3, 16).map("2025-11-{:02}".format)
times = st.builds("{}T{:02}:{:02}".format, days, st.integers(6, 20), st.sampled_from([0, 0, 1, 30, 59]))
allowances = st.integers(1, 20).map(lambda hours: 60 * hours) | st.integers(1, 1200)
inputs = st.tuples(times, allowances, st.lists(days, max_size=3, unique=True))


def valid(opened, minutes, holidays):
    return (
        datetime.strptime(opened, "%Y-%m-%dT%H:%M").isoformat(timespec="minutes") == opened
        and 1 <= minutes <= 15_000
        and all(date.fromisoformat(day).isoformat() == day for day in holidays)
        and all("1000" <= day[:4] <= "9000" for day in [opened, *holidays])
    )


def reference(opened, minutes, holidays):
    now = datetime.fromisoformat(opened)
    while True:
        if now.weekday() < 5 and now.date().isoformat() not in holidays:
            now = max(now, now.replace(hour=9, minute=0))
            closes = now.replace(hour=15 if now.weekday() == 4 else 17, minute=0)
            available = max(0, (closes - now) // MINUTE)
            if minutes <= available:
                return (now + minutes * MINUTE).isoformat(timespec="minutes")
            minutes -= available
        now = (now + timedelta(days=1)).replace(hour=0, minute=0)
