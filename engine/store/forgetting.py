"""Forgetting pages and searches, and undoing that. What Undo needs is held only in memory."""

import sqlite3
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from engine.base.errors import TracesRemain
from engine.base.links import identity
from engine.store import facts, page_index, pages, visits
from engine.store.database import Database
from engine.store.erasing import Deletion, erase_traces, signs_of
from engine.store.pages import PageRow


class Forgotten(NamedTuple):
    """What was deleted. Give it to `Library.undo` to bring it back."""

    time: float
    pages: tuple[PageRow, ...] = ()
    notes: tuple[Sequence[Any], ...] = ()
    inserts: tuple[tuple[str, Sequence[Any]], ...] = ()  # other rows: SQL and its values
    is_history: bool = True  # so clearing history ends its Undo
    traces: str = ""  # a warning to show, if its words could not be erased from the files

    @property
    def saved(self) -> int:
        """How many of the pages were saved. Forgetting leaves those in Saved."""
        return sum(each.saved is not None for each in self.pages)

    @property
    def signs(self) -> list[bytes]:
        others = (*self.notes, *(values for _, values in self.inserts))
        return [*signs_of(others), *(each for row in self.pages for each in row.signs)]


async def forget_read(database: Database, covers: Callable[[str], bool], host: str) -> Forgotten:
    """Forgets the reading of each page whose link has `host` in it and that `covers` takes."""

    def remove(db: sqlite3.Connection) -> Forgotten:
        likely = "SELECT id FROM pages INDEXED BY pages_by_link WHERE instr(link, ?)"
        sql = f"SELECT id, url FROM pages WHERE id IN ({likely}) AND read IS NOT NULL"
        ids = [page for page, url in db.execute(sql, (host,)).fetchall() if covers(url)]
        rows = tuple(row for page in ids if (row := pages.by_id(db, page)))
        pages.forget(db, ids)
        urls = [each.url for each in rows]
        visited = visits.rows(db, urls)
        visits.forget(db, urls)
        db.execute("DELETE FROM cache")  # it may hold a page under any link that led there
        return Forgotten(time.time(), rows, inserts=visited)

    return await erased(database, await database.write(remove), remove)


async def delete_saved(database: Database, saved: int) -> Forgotten:
    def remove(db: sqlite3.Connection) -> Forgotten:
        row = pages.by_id(db, saved)
        if row is None or row.saved is None:
            raise pages.no_such_page(saved)
        notes = tuple(db.execute("SELECT * FROM notes WHERE page = ?", (saved,)))
        return Forgotten(time.time(), _delete_with_reading(db, row.url), notes, is_history=False)

    gone = await database.write(remove)
    return await erased(database, gone, lambda db: _delete_with_reading(db, gone.pages[0].url))


def _delete_with_reading(db: sqlite3.Connection, url: str) -> tuple[PageRow, ...]:
    """Deletes a link's row, and any that only reading the page under another #fragment made."""
    going = f"SELECT 1 FROM pages WHERE id = ? AND (link = ? OR {pages.ROW_EXPIRES})"
    ids = [e for e in pages.at_address(db, url) if db.execute(going, (e, identity(url))).fetchone()]
    rows = [row for page in ids if (row := pages.by_id(db, page))]
    for page in ids:
        pages.delete(db, page)
    page_index.purge(db, ids)
    db.execute("DELETE FROM cache")
    return tuple(sorted(rows, key=lambda row: row.saved is None))


async def erased(database: Database, gone: Forgotten, again: Deletion) -> Forgotten:
    try:
        await erase_traces(database, again, signs=gone.signs)
    except TracesRemain as error:
        return gone._replace(traces=str(error))
    return gone


def undo(db: sqlite3.Connection, gone: Forgotten) -> bool:
    if gone.is_history and facts.cleared_between(db, gone.time, time.time()):
        return False
    for row in gone.pages:
        # A saved page outlived its forgetting. If it has been deleted since, it stays deleted.
        if not gone.is_history or row.saved is None or pages.by_link(db, row.url):
            pages.merge(db, row, (each for each in gone.notes if each[1] == row.id))
    for sql, values in gone.inserts:
        db.execute(sql, values)
    return True
