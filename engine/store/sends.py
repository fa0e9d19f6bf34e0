"""What was sent to which phone, and the ports that Seekpane has forwarded for them."""

import contextlib
import sqlite3
import time
from collections.abc import Callable
from typing import NamedTuple

from engine.base.errors import StoreError
from engine.store import facts
from engine.store.database import Database
from engine.store.erasing import erase_traces, signs_of

_COLUMNS = "phone, name, url, label, for_app, outcome, time, pinned, id"


class Send(NamedTuple):
    phone: str
    name: str
    url: str
    label: str
    for_app: bool
    outcome: str
    time: float = 0
    pinned: bool = False  # it stays on top and does not expire, but is cleared with history
    id: int = 0


class SendsStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, send: Send, allowed: Callable[[], bool]) -> None:
        """`send.time` is when the push began. A log that cannot be written fails no push."""

        def store(db: sqlite3.Connection) -> None:
            if allowed() and not facts.cleared_between(db, send.time, time.time()):
                db.execute(
                    f"INSERT INTO sends ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)",
                    send[:-1],
                )

        with contextlib.suppress(StoreError):
            await self._database.write(store)

    async def amend(self, send: Send) -> None:
        """Gives a send its later outcome, if it is in the log."""
        sql = "UPDATE sends SET outcome = ? WHERE time = ? AND phone = ? AND url = ?"
        with contextlib.suppress(StoreError):
            await self._write(sql, send.outcome, send.time, send.phone, send.url)

    async def latest(self, limit: int = 200) -> list[Send]:
        sql = f"SELECT {_COLUMNS} FROM sends ORDER BY pinned DESC, id DESC LIMIT ?"
        return await self._database.read(
            lambda db: [Send(*row) for row in db.execute(sql, (limit,))]
        )

    async def pin(self, send: int, pinned: bool) -> None:
        await self._write("UPDATE sends SET pinned = ? WHERE id = ?", pinned, send)

    async def delete(self, send: int) -> None:
        sql = "DELETE FROM sends WHERE id = ?"

        def remove(db: sqlite3.Connection) -> list[tuple[str, str]]:
            found = db.execute("SELECT url, label FROM sends WHERE id = ?", (send,)).fetchall()
            db.execute(sql, (send,))
            return found

        gone = await self._database.write(remove)
        await erase_traces(
            self._database, lambda db: db.execute(sql, (send,)), signs=signs_of(gone)
        )

    async def mappings(self, phone: str) -> set[int]:
        sql = "SELECT port FROM mappings WHERE phone = ?"
        return await self._database.read(lambda db: {port for (port,) in db.execute(sql, (phone,))})

    async def note_mapping(self, phone: str, port: int) -> None:
        with contextlib.suppress(StoreError):  # the database leaves a notice of it
            await self._write("REPLACE INTO mappings VALUES (?, ?)", phone, port)

    async def forget_mappings(self, phone: str) -> None:
        await self._write("DELETE FROM mappings WHERE phone = ?", phone)

    async def _write(self, sql: str, *values: object) -> None:
        await self._database.write(lambda db: db.execute(sql, values).close())
