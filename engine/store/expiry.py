"""Deletes what is older than the retention, in steps so short that no search waits for them."""

import asyncio
import contextlib
import math
import sqlite3
import time
from collections.abc import Callable

from engine.base.errors import StoreError
from engine.store import pages
from engine.store.cache import LIFE as CACHE_LIFE
from engine.store.clock import DAY, believed_time
from engine.store.database import Database
from engine.store.erasing import delete_from_set_aside, purge_index, rewrite, signs_of

BATCH = 100
SMALL_FILE = 20_000_000  # bytes; a file of up to this size is rewritten whenever something expires


class Expiry:
    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self._database = database
        self._clock = clock
        self._sweeping: asyncio.Task[None] | None = None
        self._cutoff = 0.0
        self._page_cutoff = 0.0

    async def expire(
        self, days: int, *, keeps_pages: bool = True, confirmed: bool = False
    ) -> float:
        """Deletes what has expired, in the background if it is much. Returns the cut-off time."""

        def begin(db: sqlite3.Connection) -> tuple[float, bool, int]:
            now = self._clock()
            cutoff = believed_time(db, now, confirmed=confirmed) - days * DAY if days else math.inf
            stale = now - CACHE_LIFE if days else math.inf
            uncached = db.execute("DELETE FROM cache WHERE stored < ?", (stale,)).rowcount
            db.execute("DELETE FROM visits WHERE time < ?", (cutoff,))
            unsent = "DELETE FROM sends WHERE time < ? AND NOT (pinned AND ?)"
            uncached += db.execute(unsent, (cutoff, days)).rowcount
            due = db.execute("SELECT 1 FROM searches WHERE time < ?", (cutoff,)).fetchone()
            read = pages.read_before(db, cutoff if keeps_pages else math.inf, 1)
            return cutoff, bool(due or read), uncached

        try:
            self._cutoff, due, uncached = await self._database.write(begin)
        except StoreError:  # a full or read-only disk can still be read; it has left a notice
            return 0
        self._page_cutoff = self._cutoff if keeps_pages else math.inf
        if (due or (uncached and not days)) and not (self._sweeping and not self._sweeping.done()):
            self._sweeping = asyncio.create_task(self._sweep())
            await asyncio.wait([self._sweeping], timeout=0.2)
        return self._cutoff

    async def finish(self) -> None:
        """Waits for a deletion that is still going on."""
        if self._sweeping and not self._sweeping.done():
            await self._sweeping

    async def _sweep(self) -> None:
        for sweep in (self._sweep_pages, self._sweep_searches):
            with contextlib.suppress(StoreError, sqlite3.Error, OSError):
                await sweep()
        with contextlib.suppress(StoreError):
            await self._database.read(try_to_empty_log)

    async def _sweep_searches(self) -> None:
        signs = list[bytes]()
        while some := await self._database.write(self._delete_some):
            signs += some
        if signs:
            while await self._database.write(_purge_some):
                pass
            await rewrite(self._database, SMALL_FILE, signs)
            await delete_from_set_aside(self._database, self._delete_all)

    async def _sweep_pages(self) -> None:
        cutoff, signs = self._page_cutoff, list[bytes]()
        if await self._database.read(lambda db: pages.read_before(db, cutoff, 1)):
            while (some := await self._database.write(self._forget_some)) is not None:
                signs += some
            await rewrite(self._database, SMALL_FILE, signs)
            await delete_from_set_aside(
                self._database, lambda db: pages.forget(db, pages.read_before(db, cutoff))
            )

    def _forget_some(self, db: sqlite3.Connection) -> list[bytes] | None:
        """Returns the signs of what it deleted, or None if no page is left to forget."""
        if not (some := pages.read_before(db, self._page_cutoff, BATCH)):
            return None
        if self._page_cutoff == math.inf:
            db.execute("DELETE FROM cache")
        return pages.forget(db, some)

    def _delete_some(self, db: sqlite3.Connection) -> list[bytes]:
        """Returns the signs of the searches that it deleted."""
        sql = "SELECT id, query FROM searches WHERE time < ? LIMIT ?"
        some = db.execute(sql, (self._cutoff, BATCH)).fetchall()
        db.executemany("DELETE FROM searches WHERE id = ?", (each[:1] for each in some))
        return signs_of(some)

    def _delete_all(self, db: sqlite3.Connection) -> None:
        for table in ("searches", "visits"):
            db.execute(f"DELETE FROM {table} WHERE time < ?", (self._cutoff,))
        db.execute("DELETE FROM sends WHERE time < ? AND NOT pinned", (self._cutoff,))
        purge_index(db, "words")


def _purge_some(db: sqlite3.Connection) -> bool:
    """Merges part of the index, to take deleted words out. Returns whether more is left."""
    before = db.total_changes
    db.execute("INSERT INTO words (words, rank) VALUES ('merge', -200)")
    return db.total_changes - before > 1


def try_to_empty_log(db: sqlite3.Connection) -> None:
    """Empties the write-ahead log, which holds the pages as they were before the deletion."""
    db.execute("PRAGMA busy_timeout = 100")
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
