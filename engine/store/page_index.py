"""The full-text index of the library. It holds no text, only where each word is.

FTS takes a deleted word out of the file only by rewriting its whole table. So the index is cut
into parts by the pages' ids, and a deletion rewrites one small part.
"""

import contextlib
import sqlite3
from collections.abc import Iterable, Iterator

from engine.base.errors import StoreError
from engine.base.folding import TOKENIZER, fold
from engine.model.page import BlockKind, Page
from engine.store.page_packing import unpack_page

PART = 1000  # ids


def words_of(page: Page) -> str:
    """What is indexed of a page. A change here needs a step in the schema that indexes anew."""
    return fold("\n".join(each.text for each in page.blocks if each.kind is not BlockKind.NOTE))


def add(db: sqlite3.Connection, page: int, words: str | None = None) -> None:
    """Indexes a row of `pages`. `words` saves reading its text again."""
    table = _table(page // PART)
    db.execute(
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING fts5 "
        f"""(title, labels, text, content = '', tokenize = "{TOKENIZER}")"""
    )
    title, labels, text = _columns(db, page, words)
    db.execute(
        f"INSERT INTO {table} (rowid, title, labels, text) VALUES (?, ?, ?, ?)",
        (page, title, labels, text or ""),
    )


def remove(db: sqlite3.Connection, page: int) -> None:
    """Call it before the row changes: FTS must be told exactly what it had indexed."""
    part = page // PART
    table = _table(part)
    if part not in parts(db):
        return
    if not db.execute(f"SELECT 1 FROM {table}_docsize WHERE id = ?", (page,)).fetchone():
        return
    title, labels, text = _columns(db, page)
    if text is not None:
        db.execute(
            f"INSERT INTO {table} ({table}, rowid, title, labels, text) "
            "VALUES ('delete', ?, ?, ?, ?)",
            (page, title, labels, text),
        )
        return
    # Its record is damaged, so its words are unknown. The part is made again without it.
    db.execute(f"INSERT INTO {table} ({table}) VALUES ('delete-all')")
    for other in _ids_in(db, part):
        if other != page:
            add(db, other)


def purge(db: sqlite3.Connection, pages: Iterable[int]) -> None:
    """Takes the removed words of these pages out of the file."""
    for part in {each // PART for each in pages}.intersection(parts(db)):
        table = _table(part)
        if _ids_in(db, part):
            db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        else:
            db.execute(f"DROP TABLE {table}")


def rebuild(db: sqlite3.Connection) -> None:
    for part in parts(db):
        db.execute(f"DROP TABLE {_table(part)}")
    for (page,) in db.execute("SELECT id FROM pages ORDER BY id").fetchall():
        add(db, page)


def parts(db: sqlite3.Connection) -> list[int]:
    """The latest first."""
    names = db.execute("SELECT name FROM sqlite_master WHERE name GLOB 'page_words_*[0-9]'")
    return sorted((int(name.rpartition("_")[2]) for (name,) in names), reverse=True)


def matches_in(db: sqlite3.Connection, part: int, wanted: str) -> list[int]:
    sql = f"SELECT rowid FROM {_table(part)}(?) ORDER BY rowid DESC"
    return [page for (page,) in db.execute(sql, (wanted,))]


def matches(db: sqlite3.Connection, wanted: str) -> Iterator[int]:
    """The ids that match an FTS query, highest first. A part is asked only when it is reached."""
    for part in parts(db):
        yield from matches_in(db, part, wanted)


def _table(part: int) -> str:
    return f"page_words_{part}"


def _ids_in(db: sqlite3.Connection, part: int) -> list[int]:
    sql = "SELECT id FROM pages WHERE id >= ? AND id < ?"
    return [page for (page,) in db.execute(sql, (part * PART, (part + 1) * PART))]


def _columns(
    db: sqlite3.Connection, page: int, words: str | None = None
) -> tuple[str, str, str | None]:
    """The text is None if its record cannot be read."""
    sql = "SELECT title, url, tags, note, CAST(page AS BLOB) FROM pages WHERE id = ?"
    title, url, tags, note, blob = db.execute(sql, (page,)).fetchone()
    if words is None:
        with contextlib.suppress(StoreError):
            words = "" if blob is None else words_of(unpack_page(url, blob))
    return fold(str(title)), fold(f"{url} {tags} {note}"), words
