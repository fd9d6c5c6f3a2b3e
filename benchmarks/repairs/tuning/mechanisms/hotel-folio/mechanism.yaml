title: Hotel bill
category: Billing
contract: >
  A guest pays for each night from the date arrival up to, but not including, the date departure. Raise ValueError if
  departure is not after arrival. A night whose date is in the set events costs 1.5 times rate; any other Friday or
  Saturday night costs 1.25 times rate; the rest cost rate. Each night's price is rounded to cents. In each complete
  block of seven nights, counted from arrival, the cheapest night is free, the earliest one on a tie. City tax is 5% of
  what is paid for the first ten nights of the stay (free nights count among the ten), rounded once to cents. All
  rounding takes a half upwards. Return the tuple (room total, tax) as Decimals. rate is a Decimal in whole cents from
  0 to 10,000. All dates are in the years 2000 to 2099, arrival and departure are at most 90 days apart, and events
  has at most 20 dates.
relevance: Long-stay offers and local taxes interact, and guests check their bills.
values: python
raises: [ValueError]
source: Model-written for the benchmarks.
faults:
  partial-week:
    title: Short stays get a free night
    abstract: A one-night stay costs nothing.
    root_cause: An unfinished block of nights earns the offer too.
    failed_approach: Stopping seven nights early denies the offer to a stay of exactly a week.
    repair: Visit only blocks that have all seven nights.
    broken:
      replace: range(0, nights - 6, 7)
      with: range(0, nights, 7)
    attempt:
      replace: range(0, nights - 6, 7)
      with: range(0, nights - 7, 7)
