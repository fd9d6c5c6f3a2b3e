import datetime


def solve(year: int, month: int, day: int, days: int) -> tuple:
    return (datetime.date(year, month, day) + datetime.timedelta(days)).timetuple()[:3]
