"""Finds the time zone that a city, a country or an abbreviation names."""

import functools
import re
from datetime import timedelta, timezone, tzinfo
from typing import NamedTuple

# An abbreviation's hours from UTC, and the place whose clocks people mean by it all year round.
# IST and AST are left out, because each is in common use for several zones.
_ABBREVIATIONS = {
    "America/Los_Angeles": {"PST": -8, "PDT": -7},
    "America/Denver": {"MST": -7, "MDT": -6},
    "America/Chicago": {"CST": -6, "CDT": -5},
    "America/New_York": {"EST": -5, "EDT": -4},
    "Europe/London": {"BST": 1},
    "Europe/Paris": {"CET": 1, "CEST": 2},
    "Europe/Athens": {"EET": 2, "EEST": 3},
    "Europe/Moscow": {"MSK": 3},
    "Asia/Singapore": {"SGT": 8},
    "Asia/Hong_Kong": {"HKT": 8},
    "Asia/Tokyo": {"JST": 9},
    "Asia/Seoul": {"KST": 9},
    "Australia/Sydney": {"AEST": 10, "AEDT": 11},
    "Pacific/Auckland": {"NZST": 12, "NZDT": 13},
}
# Places that have no zone named after them. A country is here only if it has one zone.
_PLACES = {
    "America/Los_Angeles": "pt, pacific, la, sf, san francisco, seattle, california, las vegas",
    "America/Denver": "mt, mountain",
    "America/Chicago": "ct, central, dallas, houston, austin",
    "America/New_York": "et, eastern, nyc, ny, new york city, boston, washington dc, miami",
    "America/Toronto": "ottawa",
    "America/Sao_Paulo": "são paulo, rio de janeiro",
    "Europe/London": "uk, england, scotland, edinburgh",
    "Europe/Dublin": "ireland",
    "Europe/Paris": "france",
    "Europe/Berlin": "germany, munich, frankfurt, hamburg",
    "Europe/Madrid": "barcelona",
    "Europe/Rome": "italy, milan",
    "Europe/Zurich": "switzerland, geneva, zürich",
    "Asia/Kolkata": "india, delhi, new delhi, mumbai, bangalore, bengaluru, chennai",
    "Asia/Shanghai": "china, beijing, shenzhen",
    "Asia/Tokyo": "japan, osaka",
    "Asia/Seoul": "korea, south korea",
    "Asia/Jerusalem": "israel",
    "Pacific/Auckland": "wellington",
    "Pacific/Honolulu": "hawaii",
}
_REGIONS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
# Names of zones that more often mean another place, or no place.
_UNCLEAR = frozenset(
    "north,south,west,center,act,wake,easter,christmas,reunion,victoria,cordoba,san juan,san luis,"
    "la rioja,merida,vincennes,petersburg,knox,marengo,monticello,dawson,stanley,chatham,midway,"
    "samoa,st johns,grenada,indiana".split(",")
)


class Zone(NamedTuple):
    clocks: tzinfo
    literal: tzinfo  # differs for `PST`, which is typed in summer too


def zone_named(name: str) -> Zone | None:
    from zoneinfo import ZoneInfo

    name = name.lower().removesuffix(" time").replace("_", " ")
    if offset := re.fullmatch(r"(?:utc|gmt)(?: ?([-+])(0?\d|1[0-4])(?::?(00|30|45))?)?", name):
        ahead = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        fixed = timezone(-ahead if offset[1] == "-" else ahead)
        return Zone(fixed, fixed)
    for key, known in _ABBREVIATIONS.items():
        if (hours := known.get(name.upper())) is not None:
            return Zone(ZoneInfo(key), timezone(timedelta(hours=hours), name.upper()))
    found = _keys().get(name)
    return Zone(ZoneInfo(found), ZoneInfo(found)) if found else None


@functools.cache
def _keys() -> dict[str, str]:
    from zoneinfo import available_timezones

    keys = [each for each in sorted(available_timezones()) if each.split("/")[0] in _REGIONS]
    full = {each.lower().replace("_", " "): each for each in keys}
    cities = {name.rpartition("/")[2]: key for name, key in full.items()}
    others = {name: key for key, names in _PLACES.items() for name in names.split(", ")}
    return full | {name: key for name, key in cities.items() if name not in _UNCLEAR} | others
