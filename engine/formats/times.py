"""A stored time, as the user's clock showed it."""

from datetime import UTC, datetime


def local_time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).astimezone()


def iso_time(seconds: float) -> str:
    return local_time(seconds).isoformat(timespec="seconds")
