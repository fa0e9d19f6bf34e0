"""Saved pages. They never expire, and clearing history leaves them."""

import functools
import re
import sqlite3
import time
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from engine.base.folding import prefix_phrases
from engine.base.links import identity
from engine.base.text import clean
from engine.base.threads import in_thread
from engine.model.page import Page
from engine.model.saved import SavedPage
from engine.store import facts, page_index, pages
from engine.store.database import Database
from engine.store.forgetting import Forgotten, delete_saved
from engine.store.page_packing import unpack_page
from engine.store.pages import PageRow, Text

IMPORT_BATCH = 500
_ROUTE = re.compile("#[/!]")  # such a fragment names a page of its own
_SAVED = "SELECT url, title, tags, note, saved, offline, id FROM pages WHERE saved IS NOT NULL"
_IN_ORDER = "ORDER BY place DESC, saved DESC"


class SavedStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(
        self, entry: SavedPage, page: Page | None = None, *, with_read_text: bool = False
    ) -> SavedPage:
        """A link that is saved already keeps its tags and note. A `page` replaces its text.

        `with_read_text` saves the text that was kept from reading it.
        """
        text = await in_thread(Text.of, page) if page else None
        return await self._database.write(lambda db: _add(db, entry, text, with_read_text))

    async def add_links(self, entries: Sequence[SavedPage]) -> None:
        """In short transactions, so that no search waits for a long import."""
        for start in range(0, len(entries), IMPORT_BATCH):
            batch = entries[start : start + IMPORT_BATCH]
            await self._database.write(functools.partial(_add_each, entries=batch))

    async def find(self, words: str = "", limit: int = -1) -> list[SavedPage]:
        """The latest first. Each word may be in the page, its title, link, tags or note."""
        if wanted := prefix_phrases(words):
            return await self._database.read(lambda db: _matching(db, wanted, limit))
        # Nothing was typed, or only signs such as ++, which full-text search leaves out.
        sql = f"{_SAVED} AND instr(title || tags || note, ?) {_IN_ORDER} LIMIT ?"
        values = (clean(words), limit)
        return await self._database.read(lambda db: list(map(_entry, db.execute(sql, values))))

    async def count(self) -> int:
        sql = "SELECT count(*) FROM pages WHERE saved IS NOT NULL"
        return await self._database.read(lambda db: int(db.execute(sql).fetchone()[0]))

    async def by_link(self, url: str) -> SavedPage | None:
        return await self._database.read(lambda db: _by_link(db, url))

    async def at_address(self, url: str) -> SavedPage | None:
        """The link's own entry, or else a saved text whose link differs only after the #."""

        def find(db: sqlite3.Connection) -> SavedPage | None:
            rows = (pages.by_id(db, each) for each in pages.at_address(db, url))
            same = (e for e in rows if e and e.offline and not _ROUTE.search(f"{url} {e.url}"))
            others = (_by_link(db, row.url) for row in same)
            return _by_link(db, url) or next(others, None)

        return await self._database.read(find)

    async def page(self, saved: int) -> Page | None:
        """None if only its link was saved."""
        row = await self._database.read(lambda db: _saved_row(db, saved))
        if row.page is None or not row.offline:
            return None
        return await in_thread(unpack_page, row.url, row.page)

    async def replace_text(self, saved: int, page: Page) -> None:
        """Does nothing if the page has been deleted in the meantime."""
        text = await in_thread(Text.of, page)

        def store(db: sqlite3.Connection) -> None:
            if row := pages.by_id(db, saved):
                pages.put(db, row._replace(page=text.packed), text.words)

        await self._database.write(store)

    async def label(self, saved: int, tags: Iterable[str] | None, note: str | None) -> None:
        """What is None stays as it is."""

        def store(db: sqlite3.Connection) -> None:
            row = _saved_row(db, saved)
            joined = row.tags if tags is None else pages.joined_tags(tags)
            pages.put(db, row._replace(tags=joined, note=row.note if note is None else note))

        await self._database.write(store)

    async def delete(self, saved: int) -> Forgotten:
        """Deletes it with its notes and its reading, and leaves none of its words in the files."""
        return await delete_saved(self._database, saved)

    async def last_loss(self) -> float | None:
        """When saved pages were last lost to damage, if ever."""
        return await self._database.read(lambda db: facts.recall(db, facts.SAVED_LOST))


def _matching(db: sqlite3.Connection, wanted: str, limit: int) -> list[SavedPage]:
    parts = page_index.parts(db)

    @functools.cache
    def matches_in(part: int) -> set[int]:
        return set(page_index.matches_in(db, part, wanted) if part in parts else ())

    saved = db.execute(f"SELECT id FROM pages WHERE saved IS NOT NULL {_IN_ORDER}").fetchall()
    found = (each for each in saved if each[0] in matches_in(each[0] // page_index.PART))
    return [
        _entry(db.execute(f"{_SAVED} AND id = ?", each).fetchone())
        for each in islice(found, None if limit < 0 else limit)
    ]


def _add_each(db: sqlite3.Connection, entries: Iterable[SavedPage]) -> None:
    for each in entries:
        _add(db, each)


def _add(
    db: sqlite3.Connection, entry: SavedPage, text: Text | None = None, with_read_text: bool = False
) -> SavedPage:
    # A page whose deletion is undone gets its id back, if that is still free.
    row = pages.by_link(db, entry.url) or PageRow(entry.id or None, "", entry.url, entry.title)
    row = row._replace(
        title=entry.title if text or row.title == row.url else row.title,
        tags=pages.joined_tags((*row.tags.split("\n"), *entry.tags)),
        note=pages.both_notes(row.note, entry.note),
        saved=entry.time if row.saved is None else row.saved,
        offline=row.offline or (with_read_text and row.page is not None),
    )
    if text:
        row = row._replace(page=text.packed, kept=time.time(), offline=True)
    pages.put(db, row, text.words if text else None)
    stored = _by_link(db, entry.url)
    assert stored
    return stored


def _saved_row(db: sqlite3.Connection, saved: int) -> PageRow:
    row = pages.by_id(db, saved)
    if row is None or row.saved is None:
        raise pages.no_such_page(saved)
    return row


def _by_link(db: sqlite3.Connection, url: str) -> SavedPage | None:
    row = db.execute(f"{_SAVED} AND link = ?", (identity(url),)).fetchone()
    return _entry(row) if row else None


def _entry(row: Sequence[Any]) -> SavedPage:
    url, title, tags, note, at, offline, saved = row
    pages.check_texts(url, title, tags, note)
    return SavedPage(
        url, title, tuple(filter(None, tags.split("\n"))), note, at, bool(offline), saved
    )
