# yaml-language-server: $schema=../mechanism.schema.json
title: The next runs of a cron job
category: Scheduling
contract: |
  Return, in order, the first count (0 to 20) instants at which a job runs that are later than after, by at most 3000
  days; fewer if there are no more. That is too far to try every minute. Instants are whole minutes of UTC, written
  "YYYY-MM-DDTHH:MM". Those given are in the years 1900 to 9000, and all input is well formed.

  The local clock shows UTC plus an offset of -840 to 840 minutes. It has always been offset, until changes, a list of
  [instant, new offset] in strictly rising order, alters it from each such instant on. Changes may be close together.

  expression is five fields with one space between them: minute (0-59), hour (0-23), date (1-31), month (1-12 or jan to
  dec) and weekday (0-7 or sun to sat, where sun is 0 and 7 is Sunday too). Or it is "@hourly", "@daily", "@weekly",
  "@monthly" or "@yearly", for "0 * * * *", "0 0 * * *", "0 0 * * 0", "0 0 1 * *" and "0 0 1 1 *". Names are three
  lower-case letters. A field is items joined by commas, and matches what any of them does:
  - a value; "*", the range from the field's lowest value to its highest; or a range "a-b". If a is greater than b, the
    range wraps round the field's whole cycle: hours 22-1 are 22, 23, 0, 1, dates wrap after 31 in every month, and
    weekdays follow each other as they do in the week, with one Sunday, so that 7-0 is Sunday alone.
  - "*" or a range, followed by "/n": its first member and every nth after that.
  - for dates only: "L", the month's last day; "L-n", n days before that, if still in the month; "nW", the day from
    Monday to Friday within the month that is nearest to its nth, if it has an nth; "LW", its last day from Monday to
    Friday; "nB" and "LB", its nth and its last business day, if it has one. A business day is one from Monday to Friday
    that is not in holidays.
  - for weekdays only, with d a value: "dL", the month's last such weekday; "d#n", its nth, if it has one.

  A field is starred if its text begins with "*". A day matches if its month does, it is not in holidays (local dates,
  "YYYY-MM-DD"), and either its date or its weekday matches; both must if either of these two fields is starred. A local
  time matches if its day, hour and minute do.

  If the minute or the hour field is starred, the job runs at every instant at which the clock shows a matching time.
  Otherwise it runs, once, at every instant at which the clock shows a time later than any that it has ever shown
  before, provided that some matching time is later than all those and no later than the one now shown.
relevance: A scheduler that errs around month ends or clock changes runs a payment twice, or a backup not at all.
scope: A stipulated cron dialect without seconds or years, with the zone's changes given as data.
source: Model-written.
checks: 10
examples:
  - label: a skipped time runs when the clock jumps
    args: ['30 2 * * *', '2027-03-27T12:00', 2, 60, [['2027-03-28T01:00', 120]], []]
    expected: ['2027-03-28T01:00', '2027-03-29T00:30']
faults:
  holiday-spreads:
    title: A holiday comes back in another month
    abstract: After a holiday, the same date can be passed over in a later month.
    root_cause: Holidays are removed in place from a set of days that months of the same shape share.
    failed_approach: Adding the month to the cache's key only puts the repeat off until another year.
    repair: Subtract the holidays into a new set.
    broken: &in-place
      replace: return sorted(days - holidays)
      with: |
        days -= holidays
        return sorted(days)
    attempt:
      - *in-place
      - replace: key = monthrange(year, month)
        with: key = (*monthrange(year, month), month)
    examples:
      - label: January and October begin on the same weekday
        args: ['0 2 15 1,10 *', '2027-01-01T00:00', 2, 0, [], ['2027-01-15']]
      - label: two Aprils begin on the same weekday
        args: ['0 2 15 apr *', '2027-01-01T00:00', 5, 0, [], ['2027-04-15']]
  forgotten-past:
    title: A job runs again in a repeated hour
    abstract: Asked shortly after the clock has gone back, the schedule offers a time that has already been shown.
    root_cause: Periods that end before the search begins are left out, and with them the latest time ever shown.
    failed_approach: Keeping the last hour's periods is not enough for a larger step back.
    repair: Pass every period on, so that each raises the latest time shown.
    broken:
      - &signature
        replace: 'def periods(offset, changes, stop):'
        with: 'def periods(offset, changes, start, stop):'
      - &call
        replace: periods(offset, changes, start + HORIZON)
        with: periods(offset, changes, start, start + HORIZON)
      - replace: yield begin, end, offset
        with: |
          if end >= start:
              yield begin, end, offset
    attempt:
      - *signature
      - *call
      - replace: yield begin, end, offset
        with: |
          if end >= start - 60:
              yield begin, end, offset
    examples:
      - label: the search starts in repeated time
        args: ['30 2 * * *', '2027-10-31T02:15', 1, 120, [['2027-10-31T01:00', 0]], []]
  lowered-mark:
    title: Two close changes repeat a run
    abstract: When the clock changes again before it has caught up, a job can run twice for one time.
    root_cause: The latest time shown is taken from the previous period alone, which may end below an earlier one.
    failed_approach: The mark now holds within the search, but is still lowered by periods that ended before it.
    repair: Never lower the latest time shown.
    broken:
      replace: unseen = max(unseen, high)
      with: unseen = high
    attempt:
      replace: unseen = max(unseen, high)
      with: unseen = max(low, high) if end > start else high
    examples:
      - label: the clock goes back twice
        args: ['45 1 * * *', '2027-10-31T01:20', 1, 60, [['2027-10-31T01:00', 0], ['2027-10-31T01:15', -30]], []]
  doubled-jump:
    title: One instant is listed twice
    abstract: A job can be listed twice for the instant at which the clock jumps forward.
    root_cause: The run for the skipped times and the run for the time that the clock lands on are found separately.
    failed_approach: Always passing over the landing time loses its run when no skipped time matches.
    repair: Look for a match up to and including the landing time, and go on from the minute after it.
    broken:
      replace: &jump |
        if begin >= start and schedule.first_match(unseen, low + 1) is not None:
            yield begin
            low += 1
      with: |
        if begin >= start and schedule.first_match(unseen, low) is not None:
            yield begin
    attempt:
      replace: *jump
      with: |
        if begin >= start and schedule.first_match(unseen, low) is not None:
            yield begin
        if begin >= start and unseen < low:
            low += 1
    examples:
      - label: a skipped time and the landing time both match
        args: ['0 2,3 * * *', '2027-03-28T00:00', 2, 60, [['2027-03-28T01:00', 120]], []]
      - label: only the landing time matches
        args: ['0 3 * * *', '2027-03-28T00:00', 1, 60, [['2027-03-28T01:00', 120]], []]
  eight-day-week:
    title: A stepped range of weekdays slips after Sunday
    abstract: A weekday range with a step can pick the wrong days once it has passed the weekend.
    root_cause: A wrapped range runs through both 7 and 0, so Sunday takes two places in the count.
    failed_approach: Going on from Monday after 7 is right, but wrapped ranges of every other field now lose a value.
    repair: Wrap weekdays on a cycle of seven.
    broken: &no-week
      replace: |
        def wrapped(self, first, last):
            return range(first, last + 8)
      with: ''
    attempt:
      - *no-week
      - replace: range(self.low, last + 1)
        with: range(1, last + 1)
    examples:
      - label: every second day from Friday to Tuesday
        args: ['0 2 * * fri-tue/2', '2027-03-04T00:00', 3, 0, [], []]
  missing-nth:
    title: A short month borrows a working day
    abstract: A job for the working day nearest to the 31st sometimes runs in a month of 30 days.
    root_cause: Days outside the month are removed only after the move, and a Saturday just past the end moves inside.
    failed_approach: Clamping the date to the month's length makes the job run in every short month.
    repair: Give no day when the month has no such date.
    broken:
      replace: &nth '[self.nearest_workday(int(item[:-1]))] if int(item[:-1]) <= self.length else []'
      with: '[self.nearest_workday(int(item[:-1]))]'
    attempt:
      replace: *nth
      with: '[self.nearest_workday(min(int(item[:-1]), self.length))]'
    examples:
      - label: April ends on a Friday
        args: ['0 2 31W * *', '2027-04-01T00:00', 1, 0, [], []]
  borrowed-business-days:
    title: Business days are counted as in another month
    abstract: A job for a given business day can run on the wrong date in or after a month with a holiday.
    root_cause: Months that begin on one weekday and are equally long share their days, although their holidays differ.
    failed_approach: Telling such months apart by their number of holidays is not enough when the dates differ.
    repair: Make the month's holidays part of the cache's key when business days are counted.
    broken:
      replace: |
        if holidays and "B" in self.dates:
            key += (holidays,)
      with: ''
    attempt:
      replace: key += (holidays,)
      with: key += (len(holidays),)
    examples:
      - label: two months of one shape have different holidays
        args: ['0 2 2B 1,10 *', '2027-01-01T00:00', 2, 0, [], ['2027-01-01', '2027-10-15']]
  clock-changes:
    combine: [doubled-jump, forgotten-past, lowered-mark, missing-nth]
  calendar-corners:
    combine: [eight-day-week, holiday-spreads, missing-nth, lowered-mark]
  repeats-and-gaps:
    combine: [borrowed-business-days, forgotten-past, doubled-jump, eight-day-week]
