# yaml-language-server: $schema=../mechanism.schema.json
title: A deadline in working minutes
category: Calendars and deadlines
contract: >
  opened is a local time written YYYY-MM-DDTHH:MM, minutes is 1 to 15,000, and holidays is a list of YYYY-MM-DD dates
  in any order, perhaps repeated. All dates are in the Gregorian years 1000 to 9000. Working time runs from 09:00 to
  17:00 on Monday to Thursday and from 09:00 to 15:00 on Friday, except on holidays. Return the earliest time, written
  like opened, at which that many working minutes have passed since opened. A deadline may therefore fall exactly at
  closing time. Clocks never change.
relevance: >
  Response targets and their penalties are counted in working time, and most disputes are about nights, weekends and
  holidays.
scope: A stipulated working week in one time zone, without daylight saving.
source: Model-written.
checks: 10
examples:
  - label: due exactly at Monday's close
    args: ['2025-11-03T16:00', 60, []]
    expected: '2025-11-03T17:00'
  - label: over a weekend and a holiday
    args: ['2025-11-07T14:30', 90, ['2025-11-10']]
    expected: '2025-11-11T10:00'
faults:
  after-hours:
    title: Time after closing is added to the allowance
    abstract: A ticket opened after closing on a working day gets a later deadline than one opened at closing.
    root_cause: The time left in the day is negative after closing, and subtracting it lengthens the allowance.
    failed_approach: >
      The seconds field of a timedelta is never negative, but it wraps around a day, so the evening now counts as
      working time.
    repair: Count no minutes for a day that has already closed.
    broken:
      replace: max(0, (closes - now) // MINUTE)
      with: (closes - now) // MINUTE
    attempt:
      replace: max(0, (closes - now) // MINUTE)
      with: (closes - now).seconds // 60
  closing-tie:
    title: A deadline at closing time slips to the next morning
    abstract: An allowance that runs out exactly at closing is due at 09:00 on the next working day.
    root_cause: The day is accepted only if it has more minutes than are needed.
    failed_approach: >
      A special case for deadlines at 17:00 mends Monday to Thursday, and leaves Friday's earlier close as it was.
    repair: Accept a day whose remaining minutes equal those needed.
    broken:
      replace: minutes <= available
      with: minutes < available
    attempt:
      replace: minutes <= available
      with: minutes < available or (minutes == available and closes.hour == 17)
  carried-time:
    title: Later days start at the ticket's time of day
    abstract: >
      A ticket that runs past its first day loses the mornings that follow, and one opened at 17:00 or later never
      gets a deadline.
    root_cause: Moving to the next day keeps the time of day.
    failed_approach: >
      Setting the hour to 9 brings the mornings back, but the old minutes past the hour are still carried along.
    repair: Reset both the hour and the minute when the date advances.
    broken:
      replace: (now + timedelta(days=1)).replace(hour=0, minute=0)
      with: now + timedelta(days=1)
    attempt:
      replace: .replace(hour=0, minute=0)
      with: .replace(hour=9)
  holiday-type:
    title: Holidays are counted as working days
    abstract: Deadlines ignore the holiday list and can fall on a holiday.
    root_cause: A date object is looked up in a list of strings, where it is never found.
    failed_approach: >
      The text now looked up is put together without leading zeros, so it matches only holidays whose month and day
      both have two digits.
    repair: Look up the day's zero-padded ISO text.
    broken:
      replace: now.date().isoformat()
      with: now.date()
    attempt:
      replace: now.date().isoformat()
      with: f"{now.year}-{now.month}-{now.day}"
