"""Pace, rests and servers' quirks. They are stored so that every process obeys them."""

import contextlib
import sqlite3
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from engine.base.errors import StoreError
from engine.model.reading import Reading, Verdict
from engine.store.database import Database

T = TypeVar("T")

FIRST_REST, LONGEST_BACKOFF = 60, 1800
QUOTA_REST, SILENCE_REST, LONGEST_REST = 3600, 30, 86400
QUIRK_LIFE = 86400  # after this, ask the normal way again: the owner may have mended it


class Rest(NamedTuple):
    until: float
    after: Verdict


class Standing(NamedTuple):
    """What must be known of an account before it is asked."""

    rest: Rest | None
    quirk: str


class Rests:
    """Keeps each account's rest. An account is a provider with its key, address and proxy."""

    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self._disk = database
        self._in_memory: Database | None = None  # for when the disk cannot be written
        self._clock = clock

    async def standing(self, account: str) -> Standing:
        def look(db: sqlite3.Connection) -> Standing:
            now = self._clock()
            quirk = db.execute(
                "SELECT quirk FROM quirks WHERE account = ? AND seen BETWEEN ? AND ?",
                (account, now - QUIRK_LIFE, now),
            ).fetchone()
            # A rest that began in the future was set before the clock jumped back: it is over.
            rest = db.execute(
                "SELECT until, verdict FROM health WHERE account = ? AND began <= ? AND until > ?",
                (account, now + 1, now),
            ).fetchone()
            return Standing(rest and Rest(rest[0], Verdict(rest[1])), quirk[0] if quirk else "")

        standing = await self._in_memory.read(look) if self._in_memory else Standing(None, "")
        with contextlib.suppress(StoreError):
            stored = await self._disk.read(look)
            return Standing(standing.rest or stored.rest, standing.quirk or stored.quirk)
        return standing

    async def take_turn(self, provider: str, pace: float) -> float:
        """Claims the provider's next turn. Returns 0, or the seconds to wait and try again."""

        def claim(db: sqlite3.Connection) -> float:
            now = self._clock()
            last = db.execute("SELECT taken FROM turns WHERE provider = ?", (provider,)).fetchone()
            if last and 0 <= now - last[0] < pace:
                return float(last[0] + pace - now)
            db.execute("REPLACE INTO turns VALUES (?, ?)", (provider, now))
            return pace if last and now < last[0] else 0  # the clock jumped back: wait once

        return await self._write(claim)

    async def record(self, account: str, reading: Reading) -> float | None:
        """Notes a reading. Returns the end of the rest that it begins, if any."""

        def note(db: sqlite3.Connection) -> float | None:
            now = self._clock()
            before = db.execute(
                "SELECT strikes, timeouts FROM health WHERE account = ?", (account,)
            )
            seconds, strikes, timeouts = _rest_for(reading, *(before.fetchone() or (0, 0)))
            if seconds or reading.verdict.answered:
                row = (account, reading.verdict, now, now + seconds, strikes, timeouts)
                db.execute("REPLACE INTO health VALUES (?, ?, ?, ?, ?, ?)", row)
            else:  # a rest that another request began meanwhile goes on
                db.execute(
                    "INSERT INTO health VALUES (?, ?, 0, 0, ?, ?) "
                    "ON CONFLICT (account) DO UPDATE SET timeouts = excluded.timeouts",
                    (account, reading.verdict, strikes, timeouts),
                )
            if reading.quirk:
                db.execute(
                    "DELETE FROM quirks WHERE ? NOT BETWEEN seen AND seen + ?", (now, QUIRK_LIFE)
                )
                db.execute(
                    "INSERT OR IGNORE INTO quirks VALUES (?, ?, ?)", (account, reading.quirk, now)
                )
            return now + seconds if seconds else None

        return await self._write(note)

    async def end(self, account: str) -> None:
        """End a rest and forget any quirk. Blocks stay counted, so the next rest is longer."""

        def remove(db: sqlite3.Connection) -> None:
            db.execute("UPDATE health SET until = 0 WHERE account = ?", (account,))
            db.execute("DELETE FROM quirks WHERE account = ?", (account,))

        await self._write(remove)
        if self._in_memory:
            await self._in_memory.write(remove)

    def close(self) -> None:
        if self._in_memory:
            self._in_memory.close()

    async def _write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return await self._disk.write(work)
        except StoreError:
            self._in_memory = self._in_memory or Database(None)
            return await self._in_memory.write(work)


def _rest_for(reading: Reading, strikes: int, timeouts: int) -> tuple[float, int, int]:
    """The rest in seconds, and the new counts of blocks and of time-outs in a row."""
    asked = min(max(reading.retry_after or 0, 0), LONGEST_REST)
    backoff = min(FIRST_REST * 2 ** min(strikes, 10), LONGEST_BACKOFF)
    match reading.verdict:
        case Verdict.RESULTS | Verdict.EMPTY:
            return asked, 0, 0  # Stack Exchange and Brave ask for a pause along with results
        case Verdict.CHALLENGE | Verdict.BLOCKED:
            return max(backoff, asked), strikes + 1, 0
        case Verdict.RATE_LIMITED:
            return backoff if reading.retry_after is None else max(asked, 1), strikes + 1, 0
        case Verdict.QUOTA:
            return QUOTA_REST, strikes, 0
        case Verdict.TIMEOUT:
            silence = min(SILENCE_REST * 2 ** min(timeouts - 1, 10), LONGEST_BACKOFF)
            return silence if timeouts else 0, strikes, timeouts + 1
    return asked, strikes, 0
