"""Connections that wait for their next request. Each has a task, which closes it in the end."""

import asyncio
import contextlib
import time
from dataclasses import dataclass, field

from engine.net.connection import Connection, Line

KEPT_SECONDS = 90
OPENING_SECONDS = 5
MOST_KEPT = 16


@dataclass(eq=False)
class _Waiting:
    connection: Connection
    since: float = field(default_factory=time.time)  # this clock also runs while a laptop sleeps
    is_opening: bool = False
    opened: asyncio.Event = field(default_factory=asyncio.Event)  # or failed to open
    released: asyncio.Event = field(default_factory=asyncio.Event)
    has_failed: bool = False
    is_taken: bool = False

    @property
    def is_usable(self) -> bool:
        return abs(time.time() - self.since) < KEPT_SECONDS and self.connection.is_ready


class KeptConnections:
    """The open connections. Off by default, because none may outlive its event loop."""

    def __init__(self) -> None:
        self._is_on = False
        self._waiting: list[_Waiting] = []  # the oldest first
        self._lent: set[Connection] = set()  # in use, and to be kept afterwards
        self._tasks: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        return len(self._waiting)

    def switch(self, *, on: bool) -> None:
        self._is_on = on
        self.drop()

    def drop(self) -> None:
        """Closes those that wait now, and those that are in use when their requests end."""
        self._lent.clear()
        for each in list(self._waiting):
            self._release(each)

    async def take(self, line: Line) -> Connection:
        """Lends an open connection, or else a new one. It must be given back."""
        while waiting := self._find(line):
            if waiting.is_opening:
                await waiting.opened.wait()
                continue
            waiting.is_taken = waiting.is_usable
            self._release(waiting)
            if waiting.is_taken:
                return self._lend(waiting.connection)
        return self._lend(Connection(line))

    async def give_back(self, connection: Connection, *, is_sound: bool) -> None:
        is_welcome = connection in self._lent
        self._lent.discard(connection)
        if is_welcome and is_sound and connection.is_ready:
            self._keep(_Waiting(connection))
        else:
            await connection.close()

    def open_early(self, line: Line) -> None:
        """Starts to open a connection, unless there is one already or the last try failed."""
        if not (self._is_on and line.purpose):
            return
        while waiting := self._find(line):
            if waiting.is_opening or waiting.has_failed or waiting.is_usable:
                return
            self._release(waiting)
        self._keep(_Waiting(Connection(line), is_opening=True))

    def _find(self, line: Line) -> _Waiting | None:
        """Finds the newest for `line`, and drops any with another proxy, certificate or key."""
        for each in list(self._waiting):
            old = each.connection.line
            if (old.purpose, old.origin) == (line.purpose, line.origin) and old != line:
                self._release(each)
        return next((e for e in reversed(self._waiting) if e.connection.line == line), None)

    def _lend(self, connection: Connection) -> Connection:
        if self._is_on and connection.line.purpose:
            self._lent.add(connection)
        return connection

    def _keep(self, waiting: _Waiting) -> None:
        self._waiting.append(waiting)
        if len(self._waiting) > MOST_KEPT:
            self._release(self._waiting[0])
        task = asyncio.create_task(self._hold(waiting))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _release(self, waiting: _Waiting) -> None:
        if waiting in self._waiting:
            self._waiting.remove(waiting)
        waiting.released.set()

    async def _hold(self, waiting: _Waiting) -> None:
        try:
            if waiting.is_opening:
                try:
                    async with asyncio.timeout(OPENING_SECONDS):
                        await waiting.connection.open()
                except Exception:
                    waiting.has_failed = True
                    await waiting.connection.close()
                finally:
                    waiting.is_opening = False
                    waiting.opened.set()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(KEPT_SECONDS):
                    await waiting.released.wait()
        finally:
            self._release(waiting)
            if not waiting.is_taken:
                await waiting.connection.close()
