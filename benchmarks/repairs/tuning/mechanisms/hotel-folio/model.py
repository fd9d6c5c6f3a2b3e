from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from hypothesis import strategies as st

days = st.dates(date(2024, 12, 15), date(2025, 1, 10))
inputs = st.tuples(days, days, st.decimals(20, 400, places=2), st.sets(days, max_size=5))


def valid(arrival, departure, rate, events):
    dates_fit = all(2000 <= day.year <= 2099 for day in [arrival, departure, *events])
    rate_fits = 0 <= rate <= 10000 and rate == rate.quantize(Decimal("0.01"))
    return dates_fit and rate_fits and abs((departure - arrival).days) <= 90 and len(events) <= 20


def cents(amount):
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def reference(arrival, departure, rate, events):
    nights = (departure - arrival).days
    if nights <= 0:
        raise ValueError("no nights")
    prices = []
    for offset in range(nights):
        night = arrival + timedelta(days=offset)
        if night in events:
            price = rate * Decimal("1.5")
        elif night.weekday() in (4, 5):
            price = rate * Decimal("1.25")
        else:
            price = rate
        prices.append(cents(price))
    for start in range(0, nights - 6, 7):
        week = prices[start:start + 7]
        prices[start + week.index(min(week))] = Decimal(0)
    room = sum(prices, Decimal(0))
    tax = cents(sum(prices[:10], Decimal(0)) * Decimal("0.05"))
    return room, tax
