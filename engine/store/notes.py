"""Highlights and their notes. They never expire, and clearing history leaves them."""

import sqlite3
from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.base.errors import TracesRemain, UsageError
from engine.base.links import page_identity, without_fragment
from engine.base.messages import Message
from engine.base.remedies import list_them
from engine.base.text import UNSAFE
from engine.base.threads import in_thread
from engine.model.note import Anchor, Note
from engine.model.page import Page
from engine.store import facts, pages
from engine.store.database import Database
from engine.store.erasing import erase_traces, signs_of
from engine.store.page_packing import unpack_page

_SELECT = (
    "SELECT url, title, tags, pages.note, notes.* FROM notes JOIN pages ON pages.id = notes.page"
)
# Links that differ only after the # are one page.
_SAME_PAGE = "link >= :link AND link < :link || char(0x10FFFF)"


class DeletedNote(NamedTuple):
    note: Note
    traces: str = ""  # a warning, if its words may still be in the database's files


class NoteStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, note: Note) -> Note:
        """Saves its page's link too, if that has been deleted."""

        def store(db: sqlite3.Connection) -> Note:
            link = pages.PageRow(None, "", note.url, note.title, "\n".join(note.tags))
            row = pages.by_link(db, note.url)
            page = row.id if row and row.id else pages.put(db, link._replace(saved=note.time))
            return _by_id(db, merge(db, page, note))

        return await self._database.write(store)

    async def change(self, note: int, text: str) -> Note:
        def store(db: sqlite3.Connection) -> Note:
            db.execute("UPDATE notes SET note = ? WHERE id = ?", (text, note))
            return _by_id(db, note)

        return await self._database.write(store)

    async def delete(self, note: int) -> DeletedNote:
        """Leaves none of the note's words in the database's files."""

        def remove(db: sqlite3.Connection) -> Note:
            gone = _by_id(db, note)
            db.execute("DELETE FROM notes WHERE id = ?", (note,))
            return gone

        gone = await self._database.write(remove)
        again = "DELETE FROM notes WHERE id = ? AND time = ?"
        signs = signs_of([(gone.quote, gone.note)])
        try:
            await erase_traces(
                self._database, lambda db: db.execute(again, (note, gone.time)), signs=signs
            )
        except TracesRemain as error:
            return DeletedNote(gone, str(error))
        return DeletedNote(gone)

    async def all(self) -> list[Note]:
        """By page, the page last highlighted first."""
        order = "max(notes.time) OVER (PARTITION BY notes.page) DESC, notes.page, notes.id"
        sql = f"{_SELECT} ORDER BY {order}"
        return await self._database.read(lambda db: list(map(_note, db.execute(sql))))

    async def of_page(self, url: str) -> list[Note]:
        sql = f"{_SELECT} WHERE {_SAME_PAGE} ORDER BY notes.id"
        return await self._database.read(lambda db: list(map(_note, db.execute(sql, _link(url)))))

    async def of_saved(self, saved: int) -> list[Note]:
        return await self._database.read(lambda db: of_row(db, saved))

    async def address_for(self, url: str) -> str:
        """The link under which the page is saved, or else the link without its #fragment."""
        sql = f"SELECT url FROM pages WHERE {_SAME_PAGE} AND saved IS NOT NULL ORDER BY link"
        saved = await self._database.read(lambda db: db.execute(sql, _link(url)).fetchone())
        return str(saved[0]) if saved else without_fragment(url)

    async def last_rebuilt(self) -> float:
        """When the library was last restored or salvaged, or 0. It may lack notes from before."""
        names = (facts.RESTORED, facts.SAVED_LOST)
        return await self._database.read(lambda db: max(facts.recall(db, e) or 0 for e in names))

    async def text(self, url: str) -> Page | None:
        row = await self._database.read(lambda db: pages.by_link(db, url))
        return await in_thread(unpack_page, url, row.page) if row and row.page else None


def of_row(db: sqlite3.Connection, page: int) -> list[Note]:
    sql = f"{_SELECT} WHERE notes.page = ? ORDER BY notes.id"
    return list(map(_note, db.execute(sql, (page,))))


def merge(db: sqlite3.Connection, page: int, note: Note) -> int:
    """Adds a note to a row of `pages`. A place that is highlighted already gets both notes."""
    at = note.anchor
    quote, before, after = (UNSAFE.sub("\ufffd", e) for e in (note.quote, at.before, at.after))
    place = quote, before, after, at.twin
    for old in of_row(db, page):
        if (old.quote, old.anchor.before, old.anchor.after, old.anchor.twin) == place:
            both = pages.both_notes(old.note, note.note)
            db.execute("UPDATE notes SET note = ? WHERE id = ?", (both, old.id))
            return old.id
    is_free = note.id and not db.execute("SELECT 1 FROM notes WHERE id = ?", (note.id,)).fetchone()
    values = (quote, at.rival, at.twins, at.twin, before, after, at.page, note.note, note.time)
    added = db.execute(
        "INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (note.id if is_free else None, page, *values),
    ).lastrowid
    assert added
    return added


def _by_id(db: sqlite3.Connection, note: int) -> Note:
    if row := db.execute(f"{_SELECT} WHERE notes.id = ?", (note,)).fetchone():
        return _note(row)
    raise UsageError(Message(f"There is no note {note}.", list_them("notes")))


def _link(url: str) -> dict[str, str]:
    return {"link": page_identity(url)}


def _note(row: Sequence[Any]) -> Note:
    url, title, tags, page_note, *own = row
    note, _, quote, rival, twins, twin, before, after, page, text, at = own
    pages.check_texts(url, title, tags, page_note, quote, before, after, text)
    anchor = Anchor(before, after, page, rival, twins, twin)
    return Note(
        url, title, quote, text, at, anchor, tuple(filter(None, tags.split("\n"))), note, page_note
    )
