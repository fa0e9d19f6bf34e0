"""The one table of pages. Read and saved are marks on a row, and so is having notes.

Write to it only through this module, which keeps the index in step.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from engine.base.errors import UsageError
from engine.base.links import identity, without_fragment
from engine.base.messages import Message
from engine.base.remedies import list_them
from engine.base.text import clean
from engine.model.page import Page
from engine.store import page_index
from engine.store.database import Damaged
from engine.store.page_packing import pack_page

_NOTED = "id IN (SELECT page FROM notes)"
# The one rule of what expires: history takes a text with it, unless that was saved or has notes.
TEXT_EXPIRES = f"NOT (offline OR {_NOTED})"
ROW_EXPIRES = f"saved IS NULL AND NOT {_NOTED}"


class PageRow(NamedTuple):
    """The table's columns, in their order."""

    id: int | None
    link: str  # the identity of its url
    url: str
    title: str
    tags: str = ""  # one a line
    note: str = ""
    saved: float | None = None  # when
    place: int | None = None  # in Saved, where the highest comes first
    offline: bool = False  # its text was saved too, and not only read
    read: float | None = None  # when last
    position_block: int = 0
    position_offset: int = 0
    kept: float = 0  # when its text was stored
    size: int = 0  # of `page`
    page: bytes | None = None  # see page_packing.py

    @property
    def signs(self) -> list[bytes]:
        """Bytes by which a stray copy of the row can be told."""
        texts = (self.link.rstrip("?#"), self.title, self.note)
        return [e for e in (*map(str.encode, texts), (self.page or b"")[100:132]) if e]


class Text(NamedTuple):
    """A page that is ready to be stored. Making one takes a while, so do it before writing."""

    packed: bytes
    words: str

    @classmethod
    def of(cls, page: Page) -> "Text":
        return cls(pack_page(page), page_index.words_of(page))


_COLUMNS = ", ".join((*PageRow._fields[:-1], "CAST(page AS BLOB)"))


def by_id(db: sqlite3.Connection, page: int) -> PageRow | None:
    return _row(db.execute(f"SELECT {_COLUMNS} FROM pages WHERE id = ?", (page,)).fetchone())


def by_link(db: sqlite3.Connection, url: str) -> PageRow | None:
    sql = f"SELECT {_COLUMNS} FROM pages WHERE link = ?"
    return _row(db.execute(sql, (identity(url),)).fetchone())


def at_address(db: sqlite3.Connection, url: str) -> list[int]:
    """The rows whose links are this one, with any #fragment or none."""
    address = without_fragment(identity(url))
    sql = "SELECT id FROM pages WHERE link >= ? AND link < ? ORDER BY link"
    return [page for (page,) in db.execute(sql, (f"{address}#", f"{address}$"))]  # $ follows #


def put(db: sqlite3.Connection, row: PageRow, words: str | None = None) -> int:
    """Adds the row, or changes the one that has its link. Returns the id.

    A new row gets the id that it asks for, if that is free.
    """
    old = by_link(db, row.url)
    is_free = not db.execute("SELECT 1 FROM pages WHERE id = ?", (row.id,)).fetchone()
    page = old.id if old else row.id if is_free else None
    row = row._replace(id=page, link=identity(row.url), size=len(row.page or b""))
    needs_indexing = not old or _indexed(old) != _indexed(row)
    if old and page:
        if needs_indexing:
            page_index.remove(db, page)
        changes = ", ".join(f"{name} = ?" for name in PageRow._fields[1:])
        db.execute(f"UPDATE pages SET {changes} WHERE id = ?", (*row[1:], page))
    else:
        page = db.execute(f"INSERT INTO pages VALUES ({_marks(row)})", row).lastrowid
    assert page
    if row.saved is not None and row.place is None:
        place = "(SELECT max(id) FROM pages)" if old else "id"
        db.execute(f"UPDATE pages SET place = {place} WHERE id = ?", (page,))
    if needs_indexing:
        page_index.add(db, page, words)
    return page


def merge(db: sqlite3.Connection, row: PageRow, notes: Iterable[Sequence[Any]] = ()) -> int:
    """Brings in a row and its rows of `notes`, as Undo does. Removes nothing. Returns its id.

    Text that is here stays, unless it was only read and the other was saved.
    """
    if old := by_link(db, row.url):
        takes_text = row.page is not None and (old.page is None or row.offline > old.offline)
        text, saved = row if takes_text else old, row if old.saved is None else old
        read = row if (row.read or 0) > (old.read or 0) else old
        row = text._replace(
            url=old.url,
            tags=joined_tags(f"{old.tags}\n{row.tags}".split("\n")),
            note=both_notes(old.note, row.note),
            saved=saved.saved,
            place=saved.place,
            read=read.read,
            position_block=read.position_block,
            position_offset=read.position_offset,
        )
    page = put(db, row)
    for note, _, *values in notes:
        same = "SELECT 1 FROM notes WHERE page = ? AND quote = ? AND note = ? AND time = ?"
        if not db.execute(same, (page, values[0], values[7], values[8])).fetchone():
            is_taken = db.execute("SELECT 1 FROM notes WHERE id = ?", (note,)).fetchone()
            new = (None if is_taken else note, page, *values)
            db.execute(f"INSERT INTO notes VALUES ({_marks(new)})", new)
    return page


def delete(db: sqlite3.Connection, page: int) -> None:
    """Deletes a row with its notes. Its words stay in the index until that is purged."""
    page_index.remove(db, page)
    db.execute("DELETE FROM notes WHERE page = ?", (page,))
    db.execute("DELETE FROM pages WHERE id = ?", (page,))


def forget(db: sqlite3.Connection, pages: Sequence[int]) -> list[bytes]:
    """Takes the mark of reading off these pages, and deletes what only that mark kept.

    Returns the signs of what was deleted.
    """
    signs: list[bytes] = []
    for page in pages:
        sql = f"SELECT {ROW_EXPIRES}, {TEXT_EXPIRES} FROM pages WHERE id = ?"
        row_expires, text_expires = db.execute(sql, (page,)).fetchone()
        row = by_id(db, page)
        assert row
        signs += row.signs if text_expires else ()
        if row_expires:
            delete(db, page)
        else:
            row = row._replace(read=None, position_block=0, position_offset=0)
            put(db, row._replace(page=None, kept=0) if text_expires else row)
    page_index.purge(db, pages)
    return signs


def read_before(db: sqlite3.Connection, time: float, limit: int = -1) -> list[int]:
    sql = "SELECT id FROM pages WHERE read < ? ORDER BY read LIMIT ?"
    return [page for (page,) in db.execute(sql, (time, limit))]


def forget_all(db: sqlite3.Connection) -> None:
    """As `forget` for every page. Indexing what stays may be quicker than removing what goes."""
    going = db.execute(f"SELECT count(*) FROM pages WHERE {ROW_EXPIRES}").fetchone()[0]
    if going * 2 > db.execute("SELECT count(*) FROM pages").fetchone()[0]:
        db.execute(f"DELETE FROM pages WHERE {ROW_EXPIRES}")
        page_index.rebuild(db)
    forget(db, read_before(db, float("inf")))


def joined_tags(tags: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, map(clean, tags))))


def both_notes(old: str, new: str) -> str:
    """A note that the other holds already is not repeated, so importing twice changes nothing."""
    if not new or f"\n{new}\n" in f"\n{old}\n":
        return old
    return new if not old or f"\n{old}\n" in f"\n{new}\n" else f"{old}\n{new}"


def no_such_page(saved: int) -> UsageError:
    return UsageError(Message(f"There is no saved page {saved}.", list_them("saved")))


def check_texts(url: object, *others: object) -> None:
    is_text = all(isinstance(each, str) for each in others)
    if not (is_text and isinstance(url, str) and url) or "\0" in url:
        raise Damaged("a page of the library is unreadable")


def _row(values: Sequence[Any] | None) -> PageRow | None:
    if values is None:
        return None
    check_texts(*values[2:6])
    return PageRow(*values)


def _indexed(row: PageRow) -> tuple[object, ...]:
    return row.title, row.url, row.tags, row.note, row.page


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" for _ in values)
