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
    title: A job runs again in a repeated day
    abstract: Asked a day after the clock has gone a long way back, the schedule offers a time that has already been shown.
    root_cause: Periods that ended over a day before the search are left out, but the clock can go back by 28 hours.
    failed_approach: Keeping 26 hours, the spread of real zones, is still short of what the offsets allow.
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
          if end >= start - DAY:
              yield begin, end, offset
    attempt:
      - *signature
      - *call
      - replace: yield begin, end, offset
        with: |
          if end >= start - DAY - 120:
              yield begin, end, offset
    examples:
      - label: the search starts 25 hours into repeated time
        args: ['0 12 * * *', '2027-01-02T01:00', 1, 840, [['2027-01-01T00:00', -840]], []]
      - label: the search starts over 26 hours into repeated time
        args: ['0 13 * * *', '2027-01-02T02:30', 1, 840, [['2027-01-01T00:00', -840]], []]
  borrowed-business-days:
    title: Business days are counted as in another month
    abstract: A job for a given business day can run on the wrong date in or after a month with a holiday.
    root_cause: Months that begin on one weekday and are equally long share their days, although their holidays differ.
    failed_approach: Telling such months apart by their number of holidays is not enough when the dates differ.
    repair: Make the month's holidays part of the cache's key when business days are counted.
    broken:
      replace: |
        if holidays and any(item.endswith("B") for item in self.dates):
            key += (holidays,)
      with: ''
    attempt:
      replace: key += (holidays,)
      with: key += (len(holidays),)
    examples:
      - label: two months of one shape have different holidays
        args: ['0 2 2B 1,10 *', '2027-01-01T00:00', 2, 0, [], ['2027-01-01', '2027-10-15']]
  whole-week:
    title: A range from Sunday to Sunday loses the week
    abstract: A job for the weekdays 0-7 runs on Sundays only.
    root_cause: A range's length is taken modulo the field's cycle, and 0-7 goes all the way round.
    failed_approach: Treating a length of nothing as the whole cycle makes 7-0 and 3-3 match every day.
    repair: Add a cycle only when the range's end is below its start.
    broken:
      replace: &length range(first, last + 1 + (self.size if last < first else 0))
      with: range(first, first + (last - first) % self.size + 1)
    attempt:
      replace: *length
      with: range(first, first + ((last - first) % self.size or self.size * (len(ends) - 1)) + 1)
    examples:
      - label: from Sunday as 7 to Sunday as 0
        args: ['0 2 * * 7-0', '2027-03-01T00:00', 2, 0, [], []]
  sorted-star:
    title: A star later in a field changes the field's meaning
    abstract: A field such as 15,*/10 is treated as starred, so days or repeated hours are matched by the wrong rule.
    root_cause: A field's items are sorted before the first is examined, and a star sorts before everything else.
    failed_approach: Sorting the other way round hides a star that did come first.
    repair: Keep the items in the order written.
    broken:
      replace: &items list(dict.fromkeys(text.split(",")))
      with: sorted(set(text.split(",")))
    attempt:
      replace: *items
      with: sorted(set(text.split(",")), reverse=True)
    examples:
      - label: a starred field has a second item
        args: ['0 2 */10,15 * mon', '2027-03-01T00:00', 2, 0, [], []]
  scattered-holidays:
    title: A job runs on a holiday
    abstract: A holiday can be ignored when the list has another month's between it and one of its own month.
    root_cause: Holidays are grouped as they come, and a month's later group replaces its earlier one.
    failed_approach: Sorting by month alone still mixes the same month of different years.
    repair: Sort the holidays before grouping them.
    broken:
      replace: sorted(texts)
      with: texts
    attempt:
      replace: sorted(texts)
      with: 'sorted(texts, key=lambda text: text[5:])'
    examples:
      - label: two yearly holidays in one month
        args: ['0 2 * * *', '2027-01-01T00:00', 1, 0, [], ['2027-01-01', '2027-01-02', '2028-01-01']]
  idle-over-runs:
    title: A repeated hour loses its runs
    abstract: When the clock goes back, a job with a starred minute or hour can miss times that it has just run at.
    root_cause: The stretch known to have no match keeps its start when the search moves on, so it comes to cover matches.
    failed_approach: Starting a new stretch only after a gap still joins two across the match between them.
    repair: Start a new stretch whenever the search begins outside the known one.
    broken:
      - replace: self.idle_from = self.idle_until = 0
        with: self.idle_from = self.idle_until = date.max.toordinal() * DAY
      - replace: &outside |
          if not self.idle_from <= low <= self.idle_until:
              self.idle_from = self.idle_until = low
        with: |
          if low < self.idle_from:
              self.idle_from = self.idle_until = low
          self.idle_until = max(self.idle_until, low)
    attempt:
      replace: *outside
      with: |
        if not self.idle_from <= low <= self.idle_until + 1:
            self.idle_from = self.idle_until = low
        self.idle_until = max(self.idle_until, low)
    examples:
      - label: the clock goes back to before the search began
        args: ['*/30 * * * *', '2027-10-31T00:10', 4, 120, [['2027-10-31T01:00', 60], ['2027-10-31T01:50', 30]], []]
      - label: the clock went back a year earlier
        args: ['50-10/10 1 * * *', '2028-03-01T00:30', 4, 0, [['2027-03-01T00:00', 60], ['2027-03-01T03:00', 0]], []]
  skipped-again:
    title: A jump makes up for a time that has already run
    abstract: When the clock goes back and soon jumps forward, a job can run a second time for one matching time.
    root_cause: The times that a jump skips are counted from where the clock stood, which may be below times it has shown.
    failed_approach: Passing over every jump from repeated time also loses the new times that it skips.
    repair: Count skipped times from the latest time ever shown.
    broken:
      - &start
        replace: unseen = 0
        with: unseen = reached = 0
      - &advance
        replace: unseen = max(unseen, high)
        with: unseen, reached = max(unseen, high), high
      - replace: &jump 'if begin >= start and schedule.first_match(unseen, low + 1) is not None:'
        with: 'if begin >= start and low >= unseen and schedule.first_match(reached, low + 1) is not None:'
    attempt:
      - *start
      - *advance
      - replace: *jump
        with: 'if begin >= start and reached == unseen and schedule.first_match(unseen, low + 1) is not None:'
    examples:
      - label: a jump from repeated time skips a new time
        args: ['5 2 * * *', '2027-10-31T00:00', 1, 60, [['2027-10-31T01:00', 0], ['2027-10-31T01:15', 60]], []]
  clock-changes:
    combine: [idle-over-runs, forgotten-past, sorted-star, whole-week]
  calendar-corners:
    combine: [scattered-holidays, whole-week, sorted-star, skipped-again]
  repeats-and-gaps:
    combine: [scattered-holidays, skipped-again, forgotten-past, whole-week]
