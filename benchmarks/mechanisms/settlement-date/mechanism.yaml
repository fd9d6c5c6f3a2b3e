title: Settlement date of a trade
category: Calendars
contract: >
  Dates are YYYY-MM-DD. A business day is a Monday to Friday that is not in holidays. Add days calendar days to start.
  If that is no business day, move forwards to the next one; but if that lies in another month, move backwards from
  the unmoved date to the previous one instead. Return the date.
relevance: The fault needs a holiday, written as text, next to a weekend at the end of a month.
source: Model-written for the benchmarks.
examples:
  - label: a weekend in mid-month
    args: ["2024-03-06", 10, ["2024-12-25"]]
    expected: "2024-03-18"
faults:
  holiday-going-back:
    title: Moving backwards lands on a holiday
    abstract: A trade at the end of a month settles on a holiday.
    root_cause: The backward search skips weekends only.
    failed_approach: Stepping over one holiday afterwards can land on a weekend or another holiday.
    repair: Search backwards with the same test as forwards.
    broken:
      replace: roll(due, -1, holidays)
      with: roll(due, -1, [])
    attempt:
      replace: roll(due, -1, holidays)
      with: roll(due, -1, []) - timedelta(roll(due, -1, []).isoformat() in holidays)
