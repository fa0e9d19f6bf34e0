"""The window's tabs, between runs.

Their file names searches and pages only by their ids in the database, and holds no query, title
or link. So whatever deletes a search or a page, in any process, also takes it out of the tabs.
"""

import json
import sqlite3
import threading
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from engine.base.errors import SeekpaneError
from engine.base.files import make_private, replace_file
from engine.store import reading
from engine.store.database import Database
from engine.store.packing import unpack_outcome

VERSION = 1


class Choices(NamedTuple):
    """What the pickers show."""

    backend: str = "auto"
    type: str = ""
    time: str = ""
    region: str = ""
    safe: str = ""

    @property
    def for_new_tab(self) -> "Choices":
        return self._replace(type="", time="")


class StoredSearch(NamedTuple):
    id: int
    selected: int = -1  # the rank of the selected result, before site rules
    scroll: int = 0


class StoredPage(NamedTuple):
    id: int = 0  # in the library
    search: int = 0  # for a page that the library lacks: the search that found it,
    rank: int = 0  # and its rank there
    block: int = -1
    offset: int = 0
    above: int = 0


class StoredTab(NamedTuple):
    choices: Choices
    search: StoredSearch | None = None
    page: StoredPage | None = None
    behind: tuple[StoredSearch, ...] = ()
    ahead: tuple[StoredSearch, ...] = ()
    trail: tuple[StoredPage, ...] = ()  # the pages before `page`
    is_current: bool = False


class Named(NamedTuple):
    url: str
    title: str


class OpenTabs:
    def __init__(self, path: Path, database: Database) -> None:
        self._path, self._database = path, database
        self._lock = threading.Lock()
        self._written = 0

    def read(self) -> list[StoredTab]:
        """Blocks. Raises SeekpaneError if the file cannot be understood."""
        try:
            held = json.loads(self._path.read_bytes())
            if held["version"] != VERSION:
                raise ValueError("another version wrote it")
            return [_tab(*each) for each in held["tabs"]]
        except (FileNotFoundError, NotADirectoryError):
            return []
        except (OSError, ValueError, TypeError, KeyError, RecursionError):
            raise SeekpaneError(
                f"The tabs did not come back: {self._path.name} cannot be read. "
                "Their searches and pages are in History."
            ) from None

    def write(self, tabs: Sequence[StoredTab], turn: int) -> None:
        """Blocks. Does nothing if a later `turn` has been written. Raises OSError."""
        with self._lock:
            if turn < self._written:
                return
            self._written = turn
            if tabs:
                make_private(self._path.parent)
                content = json.dumps({"version": VERSION, "tabs": tabs}).encode()
                replace_file(self._path, content, new_mode=0o600)
            else:
                self._path.unlink(missing_ok=True)

    async def page_ids(self, urls: Collection[str]) -> dict[str, int]:
        """The ids of those that the library remembers as read."""

        def look(db: sqlite3.Connection) -> dict[str, int]:
            rows = ((url, reading.row_of(db, url)) for url in urls)
            return {url: row.id for url, row in rows if row and row.id and row.read is not None}

        return await self._database.read(look) if urls else {}

    async def search(self, search: StoredSearch | None) -> tuple[str, float] | None:
        """Its query and its time. None if it has been deleted."""
        if not search:
            return None
        sql = "SELECT query, time FROM searches WHERE id = ?"
        row = await self._database.read(lambda db: db.execute(sql, (search.id,)).fetchone())
        return (str(row[0]), float(row[1])) if row else None

    async def page(self, page: StoredPage | None) -> Named | None:
        """None if it has been forgotten."""
        return await self._database.read(lambda db: _named(db, page)) if page else None


def _named(db: sqlite3.Connection, page: StoredPage) -> Named | None:
    if page.id:
        sql = "SELECT url, title FROM pages WHERE id = ? AND read IS NOT NULL"
        row = db.execute(sql, (page.id,)).fetchone()
        return Named(*map(str, row)) if row else None
    if row := db.execute("SELECT outcome FROM searches WHERE id = ?", (page.search,)).fetchone():
        outcome = unpack_outcome(row[0])
        if 0 <= page.rank < len(results := outcome.ranked or outcome.results):
            return Named(results[page.rank].url, results[page.rank].title)
    return None


def _tab(
    choices: Any, search: Any, page: Any, behind: Any, ahead: Any, trail: Any, is_current: Any
) -> StoredTab:
    return StoredTab(
        Choices(*map(str, choices)),
        StoredSearch(*_numbers(search)) if search else None,
        StoredPage(*_numbers(page)) if page else None,
        tuple(StoredSearch(*_numbers(each)) for each in behind),
        tuple(StoredSearch(*_numbers(each)) for each in ahead),
        tuple(StoredPage(*_numbers(each)) for each in trail),
        bool(is_current),
    )


def _numbers(values: Any) -> list[int]:
    if not all(isinstance(each, int) and abs(each) < 2**31 for each in values):
        raise ValueError("not a number that Qt can hold")
    return list(values)
