# yaml-language-server: $schema=../mechanism.schema.json
title: Renewal dates of a monthly plan
category: Calendars and deadlines
contract: >
  start is a Gregorian date written YYYY-MM-DD. Renewal k falls in the month that is k times every months after start's
  month. If start is the last day of its month, each renewal is on the last day of its own month. Otherwise it is on
  start's day of the month, or on the last day of a month too short for that. Return the dates of renewals 1 to count
  as a list of YYYY-MM-DD strings, which is empty when count is 0. every is at least 1, and start and all the renewals
  are in the years 1000 to 9998.
relevance: A renewal on the wrong day charges a customer early or lets a service lapse.
scope: A stipulated rule for whole dates, without time zones or working days.
source: Model-written.
repair_access: open
checks: 10
examples:
  - label: the 30th comes back after February
    args: ['2024-01-30', 1, 2]
    expected: ['2024-02-29', '2024-03-30']
  - label: a quarterly plan from a month's end
    args: ['2023-09-30', 3, 2]
    expected: ['2023-12-31', '2024-03-31']
faults:
  day-drift:
    title: A short month shortens all later ones
    abstract: After passing through a short month, a plan keeps renewing on the earlier day.
    root_cause: The day cut to fit one month is stored as the day wanted for the next.
    failed_approach: >
      Jumping to month ends once a date has been cut suits plans that began on a last day, but a plan from January 30
      then renews on March 31.
    repair: Leave the wanted day untouched and fit it to each month afresh.
    broken:
      replace: day = min(wanted,
      with: day = wanted = min(wanted,
    attempt:
      replace: yield date(
      with: |-
        if day < wanted:
                    wanted = 31
                yield date(
  december:
    title: December renewals raise an error
    abstract: Any schedule that reaches a December fails with IllegalMonthError.
    root_cause: Months numbered from 1 are divided by 12, which turns December into month 0 of the next year.
    failed_approach: >
      Reading month 0 as 12 stops the error, but the year has already been carried, so December is a year late.
    repair: Count months from 0 for the division, and add 1 to the remainder.
    broken:
      - replace: first.month - 1 +
        with: first.month +
      - replace: index + 1
        with: index
    attempt:
      - replace: first.month - 1 +
        with: first.month +
      - replace: index + 1
        with: index or 12
  century-leap:
    title: Every fourth year is taken for a leap year
    abstract: Plans that touch the end of February 2100 raise ValueError or lose their month-end dates.
    root_cause: The table of month lengths gives February 29 days in every year that 4 divides.
    failed_approach: Leaving out all century years mends 2100, but takes February 29 away from 2000.
    repair: Use the full Gregorian rule, under which a century is a leap year only if 400 divides it.
    broken:
      replace: return calendar.monthrange(year, month)[1]
      with: |-
        leap = year % 4 == 0
            return (31, 29 if leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[month - 1]
    attempt:
      replace: return calendar.monthrange(year, month)[1]
      with: |-
        leap = year % 4 == 0 and year % 100 != 0
            return (31, 29 if leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[month - 1]
  month-end-start:
    title: Only the 31st counts as a month's end
    abstract: A plan begun on April 30 renews on May 30, not on May 31.
    root_cause: The start's day number is used as it is, with no test of whether it closes its month.
    failed_approach: >
      Treating the 30th as a month's end mends April, but catches the 30th of long months and misses the end of
      February.
    repair: Compare the start's day with the length of its own month.
    broken:
      replace: 31 if first.day == month_length(first.year, first.month) else first.day
      with: first.day
    attempt:
      replace: first.day == month_length(first.year, first.month)
      with: first.day >= 30
