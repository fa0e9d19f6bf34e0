"""Copies what can still be read from a damaged database into a new one."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.base.folding import fold
from engine.store.saved_index import reindex_saved

_NOT_WORTH_IT = ("cache", "turns")


def salvage(damaged: Path, db: sqlite3.Connection) -> int:
    """Returns how many past searches were saved. The damaged file is left as it is."""
    db.execute("PRAGMA foreign_keys = OFF")
    with contextlib.closing(open_read_only(damaged)) as old, db:
        db.execute("BEGIN IMMEDIATE")
        for table in _tables(db):
            names = [each[1] for each in db.execute(f"PRAGMA table_info({table})")]
            columns = ", ".join(["rowid", *names])
            insert = f"REPLACE INTO {table} ({columns}) VALUES (?{', ?' * len(names)})"
            for row in _readable_rows(old, table, columns):
                with contextlib.suppress(sqlite3.IntegrityError):
                    db.execute(insert, row)
        db.execute("DELETE FROM words WHERE rowid NOT IN (SELECT id FROM searches)")
        db.execute("DELETE FROM replies WHERE search NOT IN (SELECT id FROM searches)")
        unindexed = "SELECT id, query FROM searches WHERE id NOT IN (SELECT rowid FROM words)"
        for search, query in db.execute(unindexed).fetchall():
            db.execute("INSERT INTO words (rowid, query) VALUES (?, ?)", (search, fold(query)))
        db.execute("DELETE FROM saved_words WHERE rowid NOT IN (SELECT id FROM saved)")
        reindex_saved(db)
    db.execute("PRAGMA foreign_keys = ON")
    return int(db.execute("SELECT count(*) FROM searches").fetchone()[0])


def open_read_only(path: Path) -> sqlite3.Connection:
    """With its write-ahead log if it has one. Without, SQLite would try to make one."""
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    return sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True)


def _tables(db: sqlite3.Connection) -> list[str]:
    """Without those in which FTS keeps its index: it builds them again."""
    listed = dict(db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'"))
    inner = tuple(f"{name}_" for name, sql in listed.items() if "VIRTUAL" in sql)
    return [name for name in listed if not name.startswith(("sqlite_", *inner, *_NOT_WORTH_IT))]


def _readable_rows(old: sqlite3.Connection, table: str, columns: str) -> Iterator[tuple[Any, ...]]:
    """From the first row up to any damage, and then from the last row back to it."""
    for order in ("ASC", "DESC"):
        with contextlib.suppress(sqlite3.Error):
            yield from old.execute(f"SELECT {columns} FROM {table} ORDER BY rowid {order}")
            return
