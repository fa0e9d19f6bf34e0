"""Copies what can still be read from a damaged database into a new one, and counts the rest.

A row is recognised by the types of its values, so neither the header nor the schema is needed.
A table that is added to the schema needs a line in `_SHAPES`, or else its rows are left behind.
"""

import contextlib
import re
import sqlite3
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import StoreError
from engine.base.folding import fold
from engine.base.text import counted
from engine.model.outcome import Status
from engine.store import facts
from engine.store.packing import unpack_outcome
from engine.store.raw_file import RawFile, Row, Tree
from engine.store.saved_index import reindex_saved
from engine.store.search_migration import COMPLETE_SEARCHES, add_functions

# A letter for each value: text, number, blob, or a dash for none. An id column is stored as none.
_LETTERS = {str: "t", int: "n", float: "n", bytes: "b", type(None): "-"}
_SHAPES = {
    "saved": "-tttt[t-][n-].",
    "searches": "-tntn..?",
    "replies": "-b",
    "sends": "-nttttntn",
    "visits": "bn",
    "health": "ttnnnn",
    "quirks": "ttn",
    "sqlite_master": "tttn[t-]",
    "pairs": "tn",  # several tables, which `_table_of` tells apart
}
_SHAPE = re.compile("|".join(f"(?P<{table}>{shape})" for table, shape in _SHAPES.items()))
_NOUNS = {
    "saved": ("saved page", "saved pages"),
    "searches": ("past search", "past searches"),
    "sends": ("sent link", "sent links"),
}
_FULL_TEXT = {"saved": "saved_words_docsize", "searches": "words_docsize"}  # a row for each row


class Loss(NamedTuple):
    """The rows of one table that could not be read."""

    rows: int | None  # None if nothing tells
    is_exact: bool = True  # or else `rows` is the most that it can be


class Salvaged(NamedTuple):
    carried: dict[str, int]  # by table
    lost: dict[str, Loss]
    emptied: Counter[str]  # rows that were carried over without their text or results

    @property
    def message(self) -> str:
        carried = [counted(n, *_NOUNS[table]) for table, n in self.carried.items() if n]
        lost = [_loss_words(table, loss) for table, loss in self.lost.items() if loss.rows != 0]
        for table, part in (("saved", "text"), ("searches", "results")):
            if self.emptied[table]:
                lost.append(f"the {part} of {counted(self.emptied[table], *_NOUNS[table])}")
        started = "A new one was started"
        if carried:
            started += f" with the {' and '.join(carried)} that could be read"
        if lost:
            return f"{started}. Could not be read: {', '.join(lost)}."
        return f"{started}. No saved page or past search was lost."


def salvage(damaged: Path, db: sqlite3.Connection) -> Salvaged:
    """Fills the new database and its indexes. The damaged file is left as it is."""
    db.execute("PRAGMA foreign_keys = OFF")
    try:
        with db:
            db.execute("BEGIN IMMEDIATE")
            salvaged = copy_rows(damaged, db)
            _reindex_searches(db)
            reindex_saved(db)
            if salvaged.lost["saved"].rows != 0:
                facts.remember(db, facts.SAVED_LOST, time.time())
    finally:
        db.execute("PRAGMA foreign_keys = ON")
    return salvaged


def copy_rows(damaged: Path, db: sqlite3.Connection) -> Salvaged:
    """Copies all but the cache, the turns and the indexes. Call it inside a transaction."""
    file = RawFile(damaged)
    found: dict[str, list[Row]] = {table: [] for table in (*_SHAPES, "sqlite_sequence")}
    for row in file.rows():
        if table := _table_of(row):
            found.setdefault(table, []).append(row)
    schema = [row.values for row in found.pop("sqlite_master")]
    last_ids = dict(row.values for row in found.pop("sqlite_sequence"))
    salvaged = Salvaged({}, {}, Counter())
    for table in _NOUNS:
        # The table, its indexes and its full-text index each know which rows there were.
        trees = [
            file.tree(root)
            for _, name, owner, root, _ in schema
            if owner == table or name == _FULL_TEXT.get(table)
        ]
        rows = {row.id: row for row in (*_carved(file, table, trees), *found.pop(table))}
        ids = {row.id for row in rows.values() if _insert(db, table, row, salvaged.emptied)}
        salvaged.carried[table] = len(ids)
        last_id = last_ids.get(table, 0) if last_ids else None
        salvaged.lost[table] = _loss(ids, trees, last_id)
    for table, others in found.items():
        for row in others:
            _insert(db, table, row, salvaged.emptied)
    for table, last in last_ids.items():  # the id of a lost row is not given to another
        db.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, last))
    add_functions(db)
    db.execute(COMPLETE_SEARCHES)  # the damaged file may not have been migrated
    db.execute("DELETE FROM replies WHERE search NOT IN (SELECT id FROM searches)")
    return salvaged


def _table_of(row: Row) -> str | None:
    shape = _SHAPE.fullmatch("".join(_LETTERS[type(each)] for each in row.values))
    table = shape.lastgroup if shape else None
    if table == "replies":  # a full-text index's own rows have this shape too
        return table if _is_whole(row.values[1]) else None
    if table == "searches":
        return table if row.values[3] in list(Status) else None
    if table == "pairs":
        name, number = row.values
        if name in _NOUNS:
            return "sqlite_sequence" if isinstance(number, int) else None
        if name == "version":  # of a full-text index
            return None
        return "mappings" if 0 < number < 2**16 else "facts" if " " in name else None
    return table


def _carved(file: RawFile, table: str, trees: list[Tree]) -> Iterator[Row]:
    """The rows on broken pages that an index knows. Any others there may have been deleted."""
    known = set[int]().union(*(tree.ids for tree in trees))
    for number in set[int]().union(*(tree.broken_pages for tree in trees)):
        yield from (r for r in file.carve(number) if r.id in known and _table_of(r) == table)


def _insert(db: sqlite3.Connection, table: str, row: Row, emptied: Counter[str]) -> bool:
    values, is_emptied = list(row.values), False
    if values[0] is None:
        values[0] = row.id
    if table == "saved":
        is_emptied = (row.is_cut or values[7] is not None) and not _is_whole(values[7])
        values[5:] = values[5] or "", values[6] or 0, None if is_emptied else values[7]
    elif table == "searches":
        is_emptied = not _is_whole(values[5])
        values[5:] = b"" if is_emptied else values[5], values[6] if values[6:] else None
    marks = ", ".join("?" for _ in values)
    is_added = db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", values).rowcount > 0
    if is_added and is_emptied:
        emptied[table] += 1
    return is_added


def _is_whole(record: object) -> bool:
    with contextlib.suppress(zlib.error):
        return isinstance(record, bytes) and bool(zlib.decompress(record))
    return False


def _loss(carried: set[int], trees: list[Tree], last_id: int | None) -> Loss:
    if whole := [tree.ids for tree in trees if not tree.broken_pages]:
        return Loss(len(set[int]().union(*whole) - carried))
    if last_id is None:
        return Loss(None)
    return Loss(max(0, last_id - len(carried)), is_exact=False)  # some may have been deleted


def _loss_words(table: str, loss: Loss) -> str:
    if loss.rows is None:
        return f"an unknown number of {_NOUNS[table][1]}"
    words = counted(loss.rows, *_NOUNS[table])
    return words if loss.is_exact else f"up to {words}"


def _reindex_searches(db: sqlite3.Connection) -> None:
    lacking = "SELECT id, query, outcome FROM searches WHERE id NOT IN (SELECT rowid FROM words)"
    for search, query, outcome in db.execute(lacking).fetchall():
        titles = ""
        with contextlib.suppress(StoreError):
            titles = "\n".join(each.title for each in unpack_outcome(outcome).results)
        row = (search, fold(query), fold(titles))
        db.execute("INSERT INTO words (rowid, query, titles) VALUES (?, ?, ?)", row)
