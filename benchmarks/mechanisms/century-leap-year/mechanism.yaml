title: A date some days later
category: Calendars
contract: >
  Given a Gregorian date as year, month and day, return [year, month, day] for the date that is days later. A leap
  year is divisible by 4, except a century that is not divisible by 400.
relevance: The century rule matters for a few weeks in a hundred years.
source: Model-written for the benchmarks.
examples:
  - label: across a new year
    args: [2023, 12, 20, 15]
    expected: [2024, 1, 4]
faults:
  century-rule:
    title: Centuries gain a day
    abstract: Dates after February 1900 come out a day early.
    root_cause: Every fourth year is taken as a leap year.
    failed_approach: Leaving out every century also drops 29 February 2000.
    repair: Keep the centuries that are divisible by 400.
    broken:
      replace: year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
      with: year % 4 == 0
    attempt:
      replace: year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
      with: year % 4 == 0 and year % 100 != 0
