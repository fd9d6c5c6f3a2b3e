# yaml-language-server: $schema=../mechanism.schema.json
title: The instalments of a loan, in decimal money
category: Lending and loans
contract: >
  principal, from 0 to 10**15, and rate, a yearly percentage from 0 to 1000, are Decimals in whole hundredths. months is
  an integer of at most 600; raise ValueError if it is below 1. Each month but the last repays principal over months,
  rounded down to 0.01, and the last repays all that is left. A month's interest is exactly what is owed before its
  repayment times rate over 1200, rounded to the nearest 0.01. A half goes up, or to the even hundredth if half_even is
  true. Return a list with one tuple of Decimals, (repaid, interest), for each month.
relevance: Money that passes through a float, or is rounded early, is a cent out just often enough to fail an audit.
scope: A stipulated loan with equal repayments of principal, months of equal length and no fees.
source: Model-written.
values: python
raises: [ValueError]
examples:
  - label: the last month takes the odd cent
    args: "[Decimal('100.00'), Decimal('12'), 3, False]"
    expected: >
      [(Decimal('33.33'), Decimal('1.00')), (Decimal('33.33'), Decimal('0.67')), (Decimal('33.34'), Decimal('0.33'))]
faults:
  float-interest:
    title: Interest is worked out in floats
    abstract: Interest that falls on half a cent can be rounded the wrong way.
    root_cause: The product is taken in binary floating point, which holds most halves of a cent slightly high or low.
    failed_approach: Reading the float back through its shortest text repairs many halves, but not an inexact product.
    repair: Keep the whole calculation in Decimal.
    broken:
      replace: (balance * rate / 1200)
      with: Decimal(float(balance) * float(rate) / 1200)
    attempt:
      replace: (balance * rate / 1200)
      with: Decimal(str(float(balance) * float(rate) / 1200))
    examples:
      - label: half a cent that a float misses
        args: "[Decimal('4.56'), Decimal('25'), 1, False]"
  monthly-rate-first:
    title: The monthly rate is rounded before it is used
    abstract: At some rates, interest of exactly half a cent is rounded the wrong way.
    root_cause: The rate is divided first, and a twelfth is often a repeating decimal that even Decimal must cut short.
    failed_approach: Dividing the balance first only moves the repeating decimal.
    repair: Multiply first and divide last.
    broken:
      replace: (balance * rate / 1200)
      with: (balance * (rate / 1200))
    attempt:
      replace: (balance * rate / 1200)
      with: (balance / 1200 * rate)
    examples:
      - label: a twelfth of four percent
        args: "[Decimal('16.50'), Decimal('4'), 1, False]"
      - label: a twelfth of the balance
        args: "[Decimal('13.00'), Decimal('6'), 1, False]"
  float-repayment:
    title: The repayment is a cent short
    abstract: A principal that divides evenly can still leave extra cents for the last month.
    root_cause: The principal is turned into cents as a float, which can fall just below the whole number.
    failed_approach: Rounding the float quotient to the nearest cent also rounds up repayments that should go down.
    repair: Divide in Decimal and round down.
    broken:
      replace: (principal / months).quantize(CENT, ROUND_DOWN)
      with: int(float(principal) * 100) // months * CENT
    attempt:
      replace: (principal / months).quantize(CENT, ROUND_DOWN)
      with: round(float(principal) * 100 / months) * CENT
    examples:
      - label: an even split that a float misses
        args: "[Decimal('0.58'), Decimal('0'), 2, False]"
