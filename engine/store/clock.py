"""How far the computer's clock is believed when old things are to be deleted.

A clock that is a year ahead for one run must not erase the history. So after a leap, nothing more
expires until a service's `Date` header agrees, or the clock has kept its new course for a day.
"""

import contextlib
import sqlite3
from collections.abc import Iterable
from email.utils import parsedate_to_datetime

from engine.net.exchange import Exchange, header
from engine.store import facts

DAY = 86400
LEAP = 2 * DAY
_BELIEVED, _LEAPT = "clock last believed at", "clock leapt to"


def believed_time(db: sqlite3.Connection, now: float, *, confirmed: bool) -> float:
    """`now`, or the last time before it that was believed. Call it inside a transaction."""
    believed = facts.recall(db, _BELIEVED)
    last = believed or db.execute("SELECT max(time) FROM searches").fetchone()[0] or now
    leapt = facts.recall(db, _LEAPT)
    since_leap = now - leapt if leapt else -1
    if now - last <= LEAP or confirmed or DAY <= since_leap <= 60 * DAY:
        facts.remember(db, _BELIEVED, now)
        facts.remember(db, _LEAPT, 0)
        return now
    facts.remember(db, _BELIEVED, last)
    if not 0 <= since_leap < DAY:
        facts.remember(db, _LEAPT, now)
    return float(last)


def is_confirmed(exchanges: Iterable[Exchange]) -> bool:
    """Whether a service's clock agreed with ours when it answered."""
    for exchange in exchanges:
        with contextlib.suppress(ValueError, OverflowError, OSError):
            theirs = parsedate_to_datetime(header(exchange.headers, "date")).timestamp()
            if abs(theirs - exchange.started) < DAY:
                return True
    return False
