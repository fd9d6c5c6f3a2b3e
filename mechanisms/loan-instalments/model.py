from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

from hypothesis import strategies as st


def hundredths(numbers):
    return numbers.map(lambda number: Decimal(number).scaleb(-2))


principals = hundredths(st.sampled_from([1650, 1300, 1800, 10050, 20100, 0]) | st.integers(1, 90_000))
rates = st.sampled_from(["12", "6", "1", "4", "7.5", "0"]).map(Decimal)
inputs = st.tuples(principals, rates, st.sampled_from([2, 1, 3, 4, 0]), st.booleans())


def is_hundredths(number, most):
    return isinstance(number, Decimal) and number.is_finite() and 0 <= number <= most and number == round(number, 2)


def valid(principal, rate, months, *, half_even=False):
    return is_hundredths(principal, 10**15) and is_hundredths(rate, 1000) and months <= 600


CENT = Decimal("0.01")


def reference(principal, rate, months, *, half_even=False):
    if months < 1:
        raise ValueError("a loan needs at least one month")
    rounding = ROUND_HALF_EVEN if half_even else ROUND_HALF_UP
    part = (principal / months).quantize(CENT, ROUND_DOWN)
    balance, instalments = principal, []
    for month in range(1, months + 1):
        interest = (balance * rate / 1200).quantize(CENT, rounding)
        repaid = balance if month == months else part
        instalments.append((repaid, interest))
        balance -= repaid
    return instalments
