"""Numbers and dates that are written inside text, and how to move them."""

import datetime
import re

DIGITS = re.compile(r"[0-9]{1,15}")
DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


def with_number(text: str, run: re.Match[str], number: int) -> str:
    """The text with a run of digits replaced. Its width stays, as a date's or a time's must."""
    width = len(run[0]) if len(run[0]) in (2, 4) and (":" in text or DATE.search(text) or run[0][0] == "0") else 0
    return text[: run.start()] + str(abs(number)).zfill(width) + text[run.end() :]


def days_later(text: str, days: int, *, from_month_start: bool = False) -> str:
    """The text with its first date moved. A date that doesn't exist, before or after, stays as it is."""
    if not (written := DATE.search(text)):
        return text
    try:
        date = datetime.date.fromisoformat(written[0])
        moved = (date.replace(day=1) if from_month_start else date) + datetime.timedelta(days)
    except (ValueError, OverflowError):
        return text
    return text[: written.start()] + moved.isoformat() + text[written.end() :]
