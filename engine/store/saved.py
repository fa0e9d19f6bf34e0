"""Saved pages. They never expire, and clearing history leaves them."""

import sqlite3
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from engine.base.folding import fold, prefix_phrases
from engine.base.links import identity
from engine.base.text import clean
from engine.base.threads import in_thread
from engine.model.page import Page
from engine.model.saved import SavedPage
from engine.store import facts
from engine.store.database import Damaged, Database
from engine.store.erasing import erase_traces, purge_index
from engine.store.page_packing import pack_page, unpack_page
from engine.store.saved_index import index_saved, no_such_page

IMPORT_BATCH = 500
_COLUMNS = "url, title, tags, note, time, page IS NOT NULL, id"


class SavedStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, entry: SavedPage, page: Page | None = None) -> SavedPage:
        """A link that is saved already keeps its tags and note. A `page` replaces its text."""
        packed = await in_thread(lambda: (pack_page(page), fold(page.text))) if page else None
        return await self._database.write(lambda db: _add(db, entry, packed))

    async def add_links(self, entries: Sequence[SavedPage]) -> None:
        """In short transactions, so that no search waits for a long import."""
        for start in range(0, len(entries), IMPORT_BATCH):
            batch = entries[start : start + IMPORT_BATCH]
            await self._database.write(partial(_add_each, entries=batch))

    async def find(self, words: str = "", limit: int = -1) -> list[SavedPage]:
        """The latest first. Each word may be in the page, its title, link, tags or note."""
        if wanted := prefix_phrases(words):
            found = (
                "id IN (SELECT rowid FROM saved_words(:wanted) ORDER BY rowid DESC LIMIT :limit)"
            )
        else:  # nothing, or only signs such as ++, which full-text search leaves out
            wanted, found = clean(words), "instr(title || tags || note, :wanted)"
        sql = f"SELECT {_COLUMNS} FROM saved WHERE {found} ORDER BY id DESC LIMIT :limit"
        values = {"wanted": wanted, "limit": limit}
        return await self._database.read(lambda db: list(map(_entry, db.execute(sql, values))))

    async def count(self) -> int:
        sql = "SELECT count(*) FROM saved"
        return await self._database.read(lambda db: int(db.execute(sql).fetchone()[0]))

    async def by_link(self, url: str) -> SavedPage | None:
        return await self._database.read(lambda db: _by_link(db, url))

    async def page(self, saved: int) -> Page | None:
        """None if only its link was saved."""

        def load(db: sqlite3.Connection) -> tuple[str, bytes | None]:
            sql = "SELECT url, CAST(page AS BLOB) FROM saved WHERE id = ?"
            row = db.execute(sql, (saved,)).fetchone()
            if row is None:
                raise no_such_page(saved)
            return row[0], row[1]

        url, blob = await self._database.read(load)
        return await in_thread(unpack_page, url, blob) if blob is not None else None

    async def replace_text(self, saved: int, page: Page) -> None:
        """Does nothing if the page has been deleted in the meantime."""
        packed, words = await in_thread(lambda: (pack_page(page), fold(page.text)))

        def store(db: sqlite3.Connection) -> None:
            if db.execute("UPDATE saved SET page = ? WHERE id = ?", (packed, saved)).rowcount:
                index_saved(db, saved, words)

        await self._database.write(store)

    async def label(self, saved: int, tags: Iterable[str] | None, note: str | None) -> None:
        """What is None stays as it is."""

        def store(db: sqlite3.Connection) -> None:
            db.execute(
                "UPDATE saved SET tags = coalesce(?, tags), note = coalesce(?, note) WHERE id = ?",
                (None if tags is None else _joined(tags), note, saved),
            )
            index_saved(db, saved)

        await self._database.write(store)

    async def delete(self, saved: int) -> None:
        """Leaves none of its words in the database's files."""

        def remove(db: sqlite3.Connection) -> str:
            row = db.execute("SELECT link FROM saved WHERE id = ?", (saved,)).fetchone()
            if row is None:
                raise no_such_page(saved)
            db.execute("DELETE FROM saved WHERE id = ?", (saved,))
            db.execute("DELETE FROM cache")  # it may hold the page under any link that led there
            purge_index(db, "saved_words")
            return str(row[0])

        link = await self._database.write(remove)
        again = "DELETE FROM saved WHERE link = ?"
        await erase_traces(self._database, lambda db: db.execute(again, (link,)))

    async def last_loss(self) -> float | None:
        """When saved pages were last lost to damage, if ever."""
        return await self._database.read(lambda db: facts.recall(db, facts.SAVED_LOST))


def _add_each(db: sqlite3.Connection, entries: Iterable[SavedPage]) -> None:
    for each in entries:
        _add(db, each, None)


def _add(db: sqlite3.Connection, entry: SavedPage, packed: tuple[bytes, str] | None) -> SavedPage:
    if old := _by_link(db, entry.url):
        title = entry.title if packed or old.title == old.url else old.title
        note = _both_notes(old.note, entry.note)
        entry = old._replace(title=title, tags=old.tags + entry.tags, note=note)
    # A page whose deletion is undone gets its place back, if that is still free.
    is_free = not db.execute("SELECT 1 FROM saved WHERE id = ?", (entry.id,)).fetchone()
    db.execute(
        "INSERT INTO saved VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (link) DO UPDATE SET "
        "title = excluded.title, tags = excluded.tags, note = excluded.note, "
        "page = coalesce(excluded.page, page)",
        (
            entry.id if entry.id and is_free else None,
            identity(entry.url),
            entry.url,
            entry.title,
            _joined(entry.tags),
            entry.note,
            entry.time,
            packed and packed[0],
        ),
    )
    stored = _by_link(db, entry.url)
    assert stored
    index_saved(db, stored.id, packed[1] if packed else None)
    return stored


def _both_notes(old: str, new: str) -> str:
    """A note that the other holds already is not repeated, so importing twice changes nothing."""
    if not new or f"\n{new}\n" in f"\n{old}\n":
        return old
    return new if not old or f"\n{old}\n" in f"\n{new}\n" else f"{old}\n{new}"


def _by_link(db: sqlite3.Connection, url: str) -> SavedPage | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM saved WHERE link = ?", (identity(url),)).fetchone()
    return _entry(row) if row else None


def _entry(row: Sequence[Any]) -> SavedPage:
    url, title, tags, note, at, offline, saved = row
    is_text = all(isinstance(each, str) for each in (url, title, tags, note))
    if not (is_text and url) or "\0" in url:
        raise Damaged("a saved page is unreadable")
    return SavedPage(
        url, title, tuple(filter(None, tags.split("\n"))), note, at, bool(offline), saved
    )


def _joined(tags: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, map(clean, tags))))
