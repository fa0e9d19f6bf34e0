"""Deleting without a trace. A plain DELETE leaves words in the index, the log and old copies."""

import contextlib
import math
import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from engine.base.errors import StoreError, TracesRemain
from engine.base.threads import in_thread
from engine.store import page_index, schema
from engine.store.database import SIDE_FILES, Database
from engine.store.salvage import copy_rows

LARGEST_REWRITTEN = 100_000_000  # bytes; rewriting more would hold up searches for seconds
MOST_SIGNS = 3000  # looking for more takes as long as rewriting

Deletion = Callable[[sqlite3.Connection], object]


def purge_index(db: sqlite3.Connection, index: str) -> None:
    """Merges the index's segments. Until then, FTS only marks a word as deleted."""
    db.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")


def signs_of(rows: Iterable[Iterable[object]]) -> list[bytes]:
    """The start of each text in deleted rows."""
    return [each.encode()[:60] for row in rows for each in row if each and isinstance(each, str)]


async def erase_traces(
    database: Database, again: Deletion, *, is_large: bool = False, signs: Sequence[bytes] = ()
) -> None:
    """Erases a deletion's traces. `again` repeats it in each damaged database set aside.

    `signs` are bytes by which a stray copy of a deleted row can be told.
    """

    try:
        await delete_from_set_aside(database, again)
        await rewrite(database, math.inf if is_large else LARGEST_REWRITTEN, signs)
    except (StoreError, sqlite3.Error, OSError) as error:
        raise TracesRemain(f"It is deleted, but traces of it may remain. {error}") from None
    finally:
        await database.read(empty_write_ahead_log)


async def delete_from_set_aside(database: Database, delete: Deletion) -> None:
    for file in await in_thread(database.set_aside_files):
        await in_thread(_delete_from, file, delete)


async def rewrite(database: Database, largest: float, signs: Sequence[bytes]) -> None:
    """Writes the file anew if it has at most `largest` bytes, or one of `signs` in its free space.

    When SQLite moves a row to another page, a copy can stay in the first one's free space.
    """

    def has_stray_copy() -> bool:
        database.run(lambda db: db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone())
        free = database.free_space()
        return any(each in free for each in signs)

    sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    size = await database.read(lambda db: db.execute(sql).fetchone()[0])
    if size <= largest or len(signs) > MOST_SIGNS or (signs and await in_thread(has_stray_copy)):
        await database.read(lambda db: db.execute("VACUUM"))


def empty_write_ahead_log(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise TracesRemain(
            "It is deleted, but another program is reading the database, so traces remain in its "
            "write-ahead log. They go when that program and Seekpane are closed."
        )


def _delete_from(damaged: Path, delete: Deletion) -> None:
    """Rewrites a damaged file, which SQLite cannot edit, without the deleted rows."""
    with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.execute("PRAGMA temp_store = MEMORY")
        schema.migrate(db)
        with db:
            db.execute("BEGIN")
            copy_rows(damaged, db)
            delete(db)
            db.execute("DELETE FROM replies WHERE search NOT IN (SELECT id FROM searches)")
            db.execute("DELETE FROM notes WHERE page NOT IN (SELECT id FROM pages)")
            page_index.rebuild(db)
        draft = damaged.with_name(f".seekpane-{os.urandom(6).hex()}")
        try:
            draft.touch(0o600)
            db.execute("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(draft),))
            draft.replace(damaged)
        finally:
            draft.unlink(missing_ok=True)
    for ending in SIDE_FILES:
        Path(f"{damaged}{ending}").unlink(missing_ok=True)
