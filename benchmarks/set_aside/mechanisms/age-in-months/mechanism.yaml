title: Time since a date
category: Dates
contract: start and end are Gregorian dates as [year, month, day], in the years 1 to 9999, and end is not before
  start. Adding months to start keeps its day, or takes the last day of a month that is too short. Find the most
  months that can be added without passing end. Return [whole years, other months, days left until end].
relevance: Ages and lengths of service decide what people are owed.
source: Model-written for the benchmarks.
faults:
  short-month:
    title: A short month is never completed
    abstract: A short month is never completed.
    root_cause: The day is not fitted to the month.
    failed_approach: Fitting it to 30 forgets February.
    repair: Fit it to the length of the month.
    broken:
      replace: min(start[2], month_length(year, month))
      with: start[2]
    attempt:
      replace: min(start[2], month_length(year, month))
      with: min(start[2], 30)
  borrowed-days:
    title: The days left are wrong
    abstract: The days left are wrong.
    root_cause: Every month lends 30 days.
    failed_approach: The end's own month is the wrong one.
    repair: Use the month before the end.
    broken:
      replace: month_length(year, month - 1) if month > 1 else 31
      with: '30'
    attempt:
      replace: month_length(year, month - 1) if month > 1 else 31
      with: month_length(year, month)
