"""Single numbers that every process must agree on, such as when history was last cleared."""

import sqlite3

CLEARED = "history cleared at"
SAVED_LOST = "saved pages lost at"  # to damage
RESTORED = "backup restored at"


def recall(db: sqlite3.Connection, name: str) -> float | None:
    row = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return float(row[0]) if row else None


def remember(db: sqlite3.Connection, name: str, value: float) -> None:
    db.execute("REPLACE INTO facts VALUES (?, ?)", (name, value))


def cleared_between(db: sqlite3.Connection, began: float, now: float) -> bool:
    """Whether history was cleared while a search ran. Nothing of that search may then be stored."""
    cleared = recall(db, CLEARED)
    return cleared is not None and began <= cleared <= now
