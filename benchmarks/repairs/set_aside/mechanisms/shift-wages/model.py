from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal

from hypothesis import strategies as st

starts = st.integers(0, 7 * 96).map(lambda n: datetime(2024, 12, 23) + timedelta(minutes=15 * n))
holiday_sets = st.sets(st.dates(date(2024, 12, 23), date(2024, 12, 31)), max_size=3)
inputs = st.tuples(starts, st.integers(0, 840), st.decimals(8, 60, places=2), holiday_sets)


def valid(start, minutes, rate, holidays):
    start_fits = start.tzinfo is None and start.second == 0 and start.microsecond == 0
    years_fit = all(2000 <= day.year <= 2099 for day in [start, *holidays])
    rate_fits = 0 < rate <= 500 and rate == rate.quantize(Decimal("0.01"))
    return start_fits and years_fit and rate_fits and 0 <= minutes <= 960 and len(holidays) <= 20


def reference(start, minutes, rate, holidays):
    paid = 0
    points = 0
    for offset in range(minutes):
        if minutes > 360 and 240 <= offset < 270:
            continue
        moment = start + timedelta(minutes=offset)
        if moment.date() in holidays:
            percent = 200
        elif paid >= 480 or moment.weekday() == 6:
            percent = 150
        elif moment.hour >= 22 or moment.hour < 6:
            percent = 125
        else:
            percent = 100
        points += percent
        paid += 1
    if 0 < paid < 120:
        points += (120 - paid) * 100
        paid = 120
    wage = (rate * points / 6000).quantize(Decimal("0.01"), ROUND_HALF_UP)
    return timedelta(minutes=paid), wage
