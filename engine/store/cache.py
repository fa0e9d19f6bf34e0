"""Replies of the last ten minutes. A cache that cannot be used is only a miss."""

import contextlib
import sqlite3
import time
from collections.abc import Callable

from engine.base.errors import StoreError
from engine.net.exchange import Exchange
from engine.store import facts
from engine.store.database import Database
from engine.store.packing import pack_exchanges, unpack_exchanges

LIFE = 600


class Cache:
    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self._database = database
        self._clock = clock

    async def get(self, key: str) -> tuple[Exchange, ...]:
        def look(db: sqlite3.Connection) -> tuple[Exchange, ...]:
            now = self._clock()
            row = db.execute(
                "SELECT exchanges FROM cache WHERE key = ? AND stored BETWEEN ? AND ?",
                (key, now - LIFE, now),
            ).fetchone()
            return unpack_exchanges(row[0]) if row else ()

        try:
            return await self._database.read(look)
        except StoreError:
            return ()

    async def put(
        self,
        key: str,
        query: str,
        exchanges: tuple[Exchange, ...],
        began: float,
        allowed: Callable[[], bool] = lambda: True,
    ) -> None:
        """`began` is when the search began. `allowed` is asked at the last moment."""

        def store(db: sqlite3.Connection) -> None:
            now = self._clock()
            db.execute("DELETE FROM cache WHERE stored < ? OR stored > ?", (now - LIFE, now))
            if allowed() and not facts.cleared_between(db, began, now):
                row = (key, query, now, pack_exchanges(exchanges))
                db.execute("REPLACE INTO cache VALUES (?, ?, ?, ?)", row)

        with contextlib.suppress(StoreError):
            await self._database.write(store)
