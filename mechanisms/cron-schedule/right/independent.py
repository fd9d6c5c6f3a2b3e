"""Model-written from the contract alone."""

from bisect import bisect_left
from calendar import monthrange
from datetime import date, datetime, timedelta
from itertools import islice

DAY = 24 * 60
HORIZON = 3000 * DAY
MONTH_NAMES = dict(
    zip(["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"], range(1, 13), strict=True)
)
WEEKDAY_NAMES = dict(zip(["sun", "mon", "tue", "wed", "thu", "fri", "sat"], range(7), strict=True))
SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}


def parse_instant(text):
    moment = datetime.fromisoformat(text)
    return moment.toordinal() * DAY + moment.hour * 60 + moment.minute


def format_instant(instant):
    return (datetime.min + timedelta(minutes=instant - DAY)).isoformat(timespec="minutes")


def parse_value(text, names):
    return names[text] if names and text in names else int(text)


def expand(field, lowest, cycle, names=None):
    """Return the members of plain items, reduced to one cycle so that weekday 7 is 0."""
    members = set()
    for item in field.split(","):
        span, _, step = item.partition("/")
        if span == "*":
            start, end = lowest, lowest + cycle - 1
        else:
            ends = [parse_value(text, names) for text in span.split("-")]
            start, end = ends[0], ends[-1]
        if start > end:
            end += cycle
        members.update(lowest + (value - lowest) % cycle for value in range(start, end + 1, int(step or 1)))
    return members


class Schedule:
    def __init__(self, expression, holidays):
        minutes, hours, self.dates, months, self.weekdays = SHORTHANDS.get(expression, expression).split(" ")
        self.follows_clock = minutes.startswith("*") or hours.startswith("*")
        self.needs_both = self.dates.startswith("*") or self.weekdays.startswith("*")
        self.times = sorted(hour * 60 + minute for hour in expand(hours, 0, 24) for minute in expand(minutes, 0, 60))
        self.months = expand(months, 1, 12, MONTH_NAMES)
        self.holidays = {date.fromisoformat(text) for text in holidays}
        self.days_by_month = {}

    def days_by_date(self, item, days):
        working = [day.day for day in days if day.weekday() < 5]
        if item == "L":
            return [len(days)]
        if item.startswith("L-"):
            return [len(days) - int(item[2:])]
        if item == "LW":
            return working[-1:]
        if item.endswith("W"):
            target = int(item[:-1])
            return [min(working, key=lambda number: abs(number - target))] if target <= len(days) else []
        if item.endswith("B"):
            business = [number for number in working if days[number - 1] not in self.holidays]
            return business[-1:] if item == "LB" else business[int(item[:-1]) - 1 : int(item[:-1])]
        return expand(item, 1, 31)

    def days_by_weekday(self, item, days):
        plain, _, nth = item.removesuffix("L").partition("#")
        weekdays = expand(plain, 0, 7, WEEKDAY_NAMES)
        numbers = [day.day for day in days if day.isoweekday() % 7 in weekdays]
        if item.endswith("L"):
            return numbers[-1:]
        return numbers[int(nth) - 1 : int(nth)] if nth else numbers

    def matches_day(self, day):
        if day.month not in self.months or day in self.holidays:
            return False
        month = day.year, day.month
        if month not in self.days_by_month:
            days = [day.replace(day=number + 1) for number in range(monthrange(*month)[1])]
            by_date = {number for item in self.dates.split(",") for number in self.days_by_date(item, days)}
            by_weekday = {number for item in self.weekdays.split(",") for number in self.days_by_weekday(item, days)}
            self.days_by_month[month] = by_date & by_weekday if self.needs_both else by_date | by_weekday
        return day.day in self.days_by_month[month]

    def matching_times(self, low, high):
        """Yield the matching local times from low to high inclusive."""
        for ordinal in range(low // DAY, high // DAY + 1):
            if self.matches_day(date.fromordinal(ordinal)):
                midnight = ordinal * DAY
                for time in self.times[bisect_left(self.times, low - midnight) :]:
                    if midnight + time > high:
                        return
                    yield midnight + time


def runs(schedule, earliest, latest, offset, changes):
    # The first period starts early enough for nothing before it to matter.
    origin = min([earliest, *(instant for instant, _ in changes)]) - 2 * DAY
    periods = [(origin, offset), *changes]
    ends = [instant - 1 for instant, _ in changes] + [latest]
    latest_shown = origin + offset - 1
    for (start, shift), period_end in zip(periods, ends, strict=True):
        end = min(period_end, latest)
        if start > end:
            return
        if not schedule.follows_clock:
            start = max(start, latest_shown + 1 - shift)
            if earliest <= start <= end and any(schedule.matching_times(latest_shown + 1, start + shift)):
                yield start
            start += 1
            latest_shown = max(latest_shown, end + shift)
        for local in schedule.matching_times(max(start, earliest) + shift, end + shift):
            yield local - shift


def solve(expression, after, count, offset, changes, holidays):
    start = parse_instant(after)
    shifts = [(parse_instant(instant), shift) for instant, shift in changes]
    instants = runs(Schedule(expression, holidays), start + 1, start + HORIZON, offset, shifts)
    return [format_instant(instant) for instant in islice(instants, count)]
