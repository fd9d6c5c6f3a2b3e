title: Wages for one shift
category: Payroll
contract: >
  A shift begins at start, a naive datetime on a whole minute, and lasts minutes (an integer from 0 to 960). If it lasts
  more than 6 hours, the 30 minutes that begin 4 hours in are an unpaid break. Every other minute is paid at the highest
  percentage of the hourly rate that applies when that minute begins: 200 on a date in the set holidays; 150 on a
  Sunday, or once 480 minutes have already been paid; 125 from 22:00 until 06:00; otherwise 100. A shift of 1 to 119
  minutes is topped up to 120 paid minutes, the added ones at 100 percent; a shift of 0 minutes pays nothing. Return the
  tuple (paid time as a timedelta, wage as a Decimal), with the exact wage rounded once to cents, a half upwards. rate
  is a Decimal in whole cents from 0.01 to 500, holidays has at most 20 dates, and start and the holidays are in the
  years 2000 to 2099.
relevance: Premiums that overlap or cross midnight are a common cause of wrong payslips.
values: python
source: Model-written for the benchmarks.
faults:
  overnight-holiday:
    title: Overnight shifts get the wrong holiday pay
    abstract: A shift that runs into a holiday earns no holiday premium.
    root_cause: The day on which the shift began decides for all of it.
    failed_approach: Counting either day keeps the premium going after a holiday has ended.
    repair: Look up the date of each minute.
    broken:
      replace: moment.date() in holidays
      with: start.date() in holidays
    attempt:
      replace: moment.date() in holidays
      with: start.date() in holidays or moment.date() in holidays
