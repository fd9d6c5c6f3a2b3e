import re
from bisect import bisect_left
from calendar import monthrange
from datetime import date, datetime, timedelta
from itertools import groupby, islice

from hypothesis import strategies as st


def field(*items):
    return st.lists(st.sampled_from(items), min_size=1, max_size=2, unique=True).map(",".join)


clock_fields = st.tuples(
    field("0", "30", "15", "50-10/10") | st.sampled_from(["*/30", "*/20"]),
    field("2", "1", "3", "1-3", "23-2/2") | st.just("*"),
)
stars = st.just("*")
dates = field("LW", "1W", "15W", "30W", "31W", "2B", "LB", "15", "29-2", "L", "L-2", "*/10")
months = stars | field("feb", "apr", "3-6", "nov-feb/2")
weekdays = field("mon", "7", "1-5", "fri-tue/2", "5L", "sun#1", "3#5", "*/2")
day_fields = st.one_of(
    st.tuples(stars, stars, stars), st.tuples(dates, months, stars), st.tuples(stars | dates, months, weekdays)
)
expressions = st.builds(lambda clock, days: " ".join(clock + days), clock_fields, day_fields)


@st.composite
def requests(draw):
    midnight = datetime(2027, draw(st.integers(1, 12)), draw(st.sampled_from([1, 14, 28])))
    instants = st.integers(0, 8).map(lambda step: (midnight + timedelta(minutes=30 * step)).isoformat()[:16])
    times = sorted(draw(st.lists(instants, max_size=2, unique=True)))
    changes = [[time, draw(st.sampled_from([60, -60, 0, 30]))] for time in times]
    days = st.sampled_from([0, 1, 14]).map(lambda later: (midnight + timedelta(later)).isoformat()[:10])
    holidays = draw(st.lists(days, max_size=1))
    expression = draw(expressions if draw(st.integers(0, 7)) < 7 else st.sampled_from(sorted(MACROS)))
    return expression, draw(instants), draw(st.integers(1, 4)), draw(st.sampled_from([0, 60])), changes, holidays


# Corners of the contract that random draws seldom reach.
CORNERS = [
    ("@yearly", "2026-10-15T00:00", 9, 0, [["2036-01-01T00:00", 60]], []),
    ("@yearly", "2026-10-14T23:59", 9, 0, [], []),
    ("0 2 30-3/2 dec-jan *", "2027-01-01T00:00", 5, 0, [], []),
    ("0 2 LW,10W,31W * *", "2027-01-01T00:00", 8, 0, [], []),
    ("0 2 L-30,2B,12B * *", "2027-01-20T00:00", 5, 0, [], ["2027-03-02"]),
    ("0 2 * * monL,2#5,sat", "2027-02-20T00:00", 9, 0, [], []),
    ("0 2 2B 1,10 *", "2027-01-01T00:00", 2, 0, [], ["2027-01-01"]),
    ("0 2,3 * * *", "2027-03-28T00:59", 2, 60, [["2027-03-28T01:00", 120]], []),
    ("59 1,2 * * *", "2027-03-28T00:00", 3, 60, [["2027-03-28T01:00", 120]], []),
    ("30 2 * * *", "2027-03-28T01:00", 1, 60, [["2027-03-28T01:00", 120]], []),
    ("45 1 * * *", "2027-10-31T00:00", 2, 60, [["2027-10-31T01:00", 0], ["2027-10-31T01:15", -30]], []),
    ("0 2 * * sun-7", "2027-03-01T00:00", 2, 0, [], []),
    ("0 2 15,*/10 * mon", "2027-03-01T00:00", 3, 0, [], []),
    ("45 1 * * *", "2027-10-31T00:00", 2, 60, [["2027-10-31T01:00", 0], ["2027-10-31T01:15", 60]], []),
    ("*/30 2 * * *", "2027-10-31T00:00", 4, 120, [["2027-10-31T01:00", 60]], []),
    ("0 2 * * *", "2027-01-01T00:00", 2, 0, [], ["2027-01-01", "2027-12-25", "2027-01-02"]),
]
inputs = st.sampled_from(CORNERS) | requests()


def is_item(item, unit):
    highest = 7 if unit is WEEKDAYS else unit.low + unit.size - 1

    def is_value(text):
        return text in unit.names or re.fullmatch("0|[1-9][0-9]?", text) and unit.low <= int(text) <= highest

    if unit is DAYS and re.fullmatch(r"L[WB]?|L-([1-9]|[12][0-9]|30)|([1-9]|[12][0-9]|3[01])[WB]", item):
        return True
    if unit is WEEKDAYS and (special := re.fullmatch(r"(\w+)(L|#[1-5])", item)):
        return is_value(special[1])
    span = re.fullmatch(r"(?:\*|(\w+)-(\w+))(?:/[1-9][0-9]?)?", item)
    return (span[1] is None or is_value(span[1]) and is_value(span[2])) if span else is_value(item)


def is_instant(text):
    return datetime.fromisoformat(text).isoformat(timespec="minutes")[:16] == text and "1900" <= text < "9001"


def valid(expression, after, count, offset, changes, holidays):
    fields = MACROS.get(expression, expression).split(" ")
    units = (MINUTES, HOURS, DAYS, MONTHS, WEEKDAYS)
    times = [time for time, _ in changes]
    return (
        len(fields) == 5 and all(is_item(item, unit) for text, unit in zip(fields, units) for item in text.split(","))
        and all(map(is_instant, [after, *times, *(day + "T00:00" for day in holidays)]))
        and times == sorted(set(times)) and 0 <= count <= 20
        and all(type(shift) is int and abs(shift) <= 840 for shift in [offset, *(shift for _, shift in changes)])
    )


DAY = 1440
HORIZON = 3000 * DAY
MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}


class Unit:
    def __init__(self, low, size, names=""):
        self.low, self.size, self.names = low, size, names.split()

    def value(self, text):
        return self.low + self.names.index(text) if text in self.names else int(text)

    def span(self, text):
        if text == "*":
            return range(self.size)
        ends = text.split("-")
        first, last = self.value(ends[0]) - self.low, self.value(ends[-1]) - self.low
        return range(first, last + 1 + (self.size if last < first else 0))

    def expand(self, item):
        span, _, step = item.partition("/")
        return [self.low + place % self.size for place in self.span(span)[::int(step or 1)]]

    def parse(self, items):
        return sorted({value for item in items for value in self.expand(item)})


MINUTES = Unit(0, 60)
HOURS = Unit(0, 24)
DAYS = Unit(1, 31)
MONTHS = Unit(1, 12, "jan feb mar apr may jun jul aug sep oct nov dec")
WEEKDAYS = Unit(0, 7, "sun mon tue wed thu fri sat")


def to_minutes(text):
    moment = datetime.fromisoformat(text)
    return moment.toordinal() * DAY + moment.hour * 60 + moment.minute


def to_text(minutes):
    day, time = divmod(minutes, DAY)
    return f"{date.fromordinal(day).isoformat()}T{time // 60:02}:{time % 60:02}"


class MonthShape:
    def __init__(self, monday_offset, length, holidays):
        self.first_weekday, self.length, self.holidays = (monday_offset + 1) % 7, length, holidays

    def weekday(self, day):
        return (self.first_weekday + day - 1) % 7

    def business_days(self):
        workdays = [day for day in range(1, self.length + 1) if 1 <= self.weekday(day) <= 5]
        return [day for day in workdays if day not in self.holidays]

    def nearest_workday(self, day):
        weekday = self.weekday(day)
        if weekday == 6:
            return day + 2 if day == 1 else day - 1
        if weekday == 0:
            return day - 2 if day == self.length else day + 1
        return day

    def by_date(self, item):
        if item == "LB":
            return self.business_days()[-1:]
        if item.endswith("B"):
            ordinal = int(item[:-1])
            return self.business_days()[ordinal - 1:ordinal]
        if item == "LW":
            return [self.nearest_workday(self.length)]
        if item.startswith("L"):
            return [self.length - int(item[2:] or 0)]
        if item.endswith("W"):
            return [self.nearest_workday(int(item[:-1]))] if int(item[:-1]) <= self.length else []
        return DAYS.expand(item)

    def occurrences(self, weekday):
        return range(1 + (weekday - self.first_weekday) % 7, self.length + 1, 7)

    def by_weekday(self, item):
        if item.endswith("L"):
            return self.occurrences(WEEKDAYS.value(item[:-1]))[-1:]
        if "#" in item:
            name, ordinal = item.split("#")
            return self.occurrences(WEEKDAYS.value(name))[int(ordinal) - 1:int(ordinal)]
        return [day for weekday in WEEKDAYS.expand(item) for day in self.occurrences(weekday)]


def read_fields(expression):
    return [list(dict.fromkeys(text.split(","))) for text in MACROS.get(expression, expression).split()]


def is_starred(items):
    return items[0].startswith("*")


def days_by_month(texts):
    days = map(date.fromisoformat, sorted(texts))
    months = groupby(days, lambda day: (day.year, day.month))
    return {month: frozenset(day.day for day in group) for month, group in months}


class Schedule:
    def __init__(self, expression, holidays):
        minutes, hours, self.dates, months, self.weekdays = read_fields(expression)
        self.minutes, self.hours, self.months = MINUTES.parse(minutes), HOURS.parse(hours), MONTHS.parse(months)
        self.is_fixed = not is_starred(minutes) and not is_starred(hours)
        self.holidays, self.days_by_shape = days_by_month(holidays), {}
        self.idle_from = self.idle_until = 0

    def matching_days(self, shape):
        by_date = {day for item in self.dates for day in shape.by_date(item)}
        by_weekday = {day for item in self.weekdays for day in shape.by_weekday(item)}
        needs_both = is_starred(self.dates) or is_starred(self.weekdays)
        days = by_date & by_weekday if needs_both else by_date | by_weekday
        return days & set(range(1, shape.length + 1))

    def days_in(self, year, month):
        if month not in self.months:
            return []
        holidays = self.holidays.get((year, month), frozenset())
        key = monthrange(year, month)
        if holidays and any(item.endswith("B") for item in self.dates):
            key += (holidays,)
        if key not in self.days_by_shape:
            self.days_by_shape[key] = self.matching_days(MonthShape(*monthrange(year, month), holidays))
        days = self.days_by_shape[key]
        return sorted(days - holidays)

    def time_from(self, earliest):
        hour, minute = divmod(earliest, 60)
        for candidate in self.hours[bisect_left(self.hours, hour):]:
            index = bisect_left(self.minutes, minute) if candidate == hour else 0
            if index < len(self.minutes):
                return candidate * 60 + self.minutes[index]
        return None

    def scan(self, low, high):
        month = date.fromordinal(low // DAY).replace(day=1)
        while month.toordinal() * DAY < high:
            for day in self.days_in(month.year, month.month):
                midnight = (month.toordinal() + day - 1) * DAY
                time = self.time_from(max(0, low - midnight))
                if time is not None:
                    return midnight + time
            month = (month + timedelta(31)).replace(day=1)
        return max(low, high)

    def first_match(self, low, high):
        if not self.idle_from <= low <= self.idle_until:
            self.idle_from = self.idle_until = low
        if self.idle_until < high:
            self.idle_until = self.scan(self.idle_until, high)
        return self.idle_until if self.idle_until < high else None


def periods(offset, changes, stop):
    begin = 0
    for text, following in changes:
        end = to_minutes(text)
        if end < stop:
            yield begin, end, offset
            begin, offset = end, following
    yield begin, stop, offset


def firings(schedule, start, zone):
    unseen = 0
    for begin, end, offset in zone:
        low, high = max(begin, start) + offset, end + offset
        if schedule.is_fixed:
            if begin >= start and schedule.first_match(unseen, low + 1) is not None:
                yield begin
                low += 1
            low = max(low, unseen)
        while (match := schedule.first_match(low, high)) is not None:
            yield match - offset
            low = match + 1
        unseen = max(unseen, high)


def reference(expression, after, count, offset, changes, holidays):
    start = to_minutes(after) + 1
    zone = periods(offset, changes, start + HORIZON)
    return [to_text(instant) for instant in islice(firings(Schedule(expression, holidays), start, zone), count)]
