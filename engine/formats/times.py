"""A stored time, as the user's clock showed it."""

from datetime import UTC, datetime


def local_time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).astimezone()


def iso_time(seconds: float) -> str:
    return local_time(seconds).isoformat(timespec="seconds")


def time_or_date(seconds: float) -> str:
    """The time if it was today, or else the date."""
    moment = local_time(seconds)
    return f"{moment:%H:%M}" if moment.date() == datetime.now().date() else f"{moment:%Y-%m-%d}"
