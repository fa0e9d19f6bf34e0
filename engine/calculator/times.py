"""Converts a time of day from one place to another."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from engine.calculator.calculation import Calculation
from engine.calculator.zones import zone_named

_DAY = r" (?:on )?(today|tomorrow|\d{4}-\d\d-\d\d)\b"
_NOW = re.compile(r"(?:the |what )?time (?:is it )?in (.+)")
_QUERY = re.compile(
    r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?:(?P<half>[ap])\.?m\.?)? "
    r"(?:in )?(?P<source>.+?) (?:in|to) (?P<target>.+)"
)


def convert(text: str, now: datetime) -> Calculation | None:
    """Converts `3pm London in Tokyo`. With no date, it is today in the first place."""
    text = re.sub(r"^(12 )?midnight", "12am", re.sub(r"^(12 )?noon", "12pm", text.lower()))
    if (place := _NOW.fullmatch(text)) and (zone := zone_named(place[1])):
        return Calculation("now", _written(now.astimezone(zone.clocks)))
    day = re.search(_DAY, text)
    asked = _QUERY.fullmatch(text.replace(day[0], "", 1) if day else text)
    if not asked or not (asked["half"] or re.match(r"\d+:", text)):
        return None
    hour = int(asked["hour"])
    if asked["half"]:
        if not 1 <= hour <= 12:
            return None
        hour = hour % 12 + (12 if asked["half"] == "p" else 0)
    if not (source := zone_named(asked["source"])) or not (target := zone_named(asked["target"])):
        return None
    on = _date(day[1] if day else "today", now.astimezone(source.clocks).date())
    wall = datetime.combine(on, time(hour, int(asked["minute"] or 0)))
    start = wall.replace(tzinfo=source.clocks)
    if start.utcoffset() != start.replace(fold=1).utcoffset():
        return None  # the clocks change, so this time comes twice or never
    found = _between(start, target.clocks)
    literal = wall.replace(tzinfo=source.literal)
    if literal.astimezone(target.literal).time() == start.astimezone(target.clocks).time():
        return found
    return found._replace(other=f"taken literally, {_between(literal, target.literal).text}")


def _date(word: str, today: date) -> date:
    if word in ("today", "tomorrow"):
        return today + timedelta(days=1 if word == "tomorrow" else 0)
    return date.fromisoformat(word)


def _between(start: datetime, target: tzinfo) -> Calculation:
    return Calculation(_written(start), _written(start.astimezone(UTC).astimezone(target)))


def _written(moment: datetime) -> str:
    """Such as `15:00 Tue 29 Dec 2026, Europe/London (UTC)`."""
    zone, offset = str(moment.tzinfo), str(timezone(moment.utcoffset() or timedelta()))
    place = zone if zone == offset else f"{zone} ({offset})"
    return f"{moment:%H:%M %a} {moment.day} {moment:%b %Y}, {place}"
