"""Dates as services write them."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_DAY = re.compile(r"[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])")
_AGO = re.compile(r"([0-9]{1,3}) (second|minute|hour|day|week)s? ago")
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}


def read_date(written: object) -> tuple[str | None, float | None]:
    """The day as YYYY-MM-DD, and the Unix time if the hour is known too.

    It takes ISO 8601, RFC 2822 ("Mon, 14 Sep 2026 08:00:00 GMT") or a Unix time.
    """
    try:
        if isinstance(written, int | float) and written > 10**8:
            seconds = written / 1000 if written > 10**11 else written
            return datetime.fromtimestamp(seconds, UTC).date().isoformat(), seconds
        if not isinstance(written, str):
            return None, None
        if day := _DAY.search(written):
            return day[0], _iso_time(written.strip())
        moment = parsedate_to_datetime(written[:100])
        return moment.date().isoformat(), _unix_time(moment)
    except (ValueError, OverflowError, OSError):
        return None, None


def time_ago(text: str, now: float) -> float | None:
    """The time that words such as "13 hours ago" mean. `now` is 0 for a saved reply."""
    found = _AGO.search(text)
    return now - int(found[1]) * _SECONDS[found[2]] if found and now else None


def _iso_time(text: str) -> float | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return _unix_time(moment) if moment.hour or moment.minute else None


def _unix_time(moment: datetime) -> float:
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
