"""Which results have been opened. Only a digest of each link is kept."""

import hashlib
import sqlite3
from collections.abc import Iterable

from engine.base.links import identity


def note(db: sqlite3.Connection, url: str, now: float) -> None:
    db.execute("REPLACE INTO visits VALUES (?, ?)", (_digest(url), now))


def among(db: sqlite3.Connection, urls: Iterable[str]) -> set[str]:
    sql = "SELECT 1 FROM visits WHERE link = ?"
    return {url for url in urls if db.execute(sql, (_digest(url),)).fetchone()}


def rows(db: sqlite3.Connection, urls: Iterable[str]) -> tuple[tuple[str, tuple[object, ...]], ...]:
    """The statements that bring these visits back."""
    sql, insert = (
        "SELECT * FROM visits WHERE link = ?",
        "INSERT OR IGNORE INTO visits VALUES (?, ?)",
    )
    return tuple((insert, row) for url in urls for row in db.execute(sql, (_digest(url),)))


def forget(db: sqlite3.Connection, urls: Iterable[str]) -> None:
    db.executemany("DELETE FROM visits WHERE link = ?", ((_digest(url),) for url in urls))


def _digest(url: str) -> bytes:
    return hashlib.sha256(identity(url).encode(errors="replace")).digest()[:12]
