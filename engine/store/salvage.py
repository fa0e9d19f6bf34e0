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
from typing import Any, NamedTuple

from engine.base.errors import StoreError
from engine.base.folding import fold
from engine.base.links import identity
from engine.base.text import counted
from engine.model.outcome import Status
from engine.store import facts, page_index
from engine.store.packing import unpack_outcome
from engine.store.raw_file import RawFile, Row, Tree
from engine.store.search_migration import COMPLETE_SEARCHES, add_functions

# A letter for each value: text, number, blob, or a dash for none. An id column is stored as none.
_LETTERS = {str: "t", int: "n", float: "n", bytes: "b", type(None): "-"}
_SHAPES = {
    "pages": "-tttt[t-][n-]{8}.|-tttt[t-][n-].",  # the second is a row of `saved` in version 3
    "notes": "-ntnnnttntn",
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
    "read": ("page that was read", "pages that were read"),
    "notes": ("highlight", "highlights"),
    "searches": ("past search", "past searches"),
    "sends": ("sent link", "sent links"),
}
_COUNTED = ("pages", "notes", "searches", "sends")
_FULL_TEXT = {"pages": "saved_words_docsize", "searches": "words_docsize"}  # a row for each row
_OLD_NAMES = {"saved": "pages"}
_MARKS = {"saved": "pages_saved", "read": "pages_read"}  # each index knows only the marked rows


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
        for table, part in (("saved", "text"), ("read", "text"), ("searches", "results")):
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
            page_index.rebuild(db)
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
    sequences = (row.values for row in found.pop("sqlite_sequence"))
    last_ids = {_OLD_NAMES.get(table, table): last for table, last in sequences}
    salvaged = Salvaged({}, {}, Counter())
    for table in _COUNTED:
        # The table, its indexes and its full-text index each know which rows there were.
        trees = {
            name: file.tree(root)
            for _, name, owner, root, _ in schema
            if _OLD_NAMES.get(owner, owner) == table or name == _FULL_TEXT.get(table)
        }
        carved = _carved(file, table, list(trees.values()))
        rows = {row.id: row for row in (*carved, *found.pop(table))}
        ids = {row.id for row in rows.values() if _insert(db, table, row, salvaged.emptied)}
        last_id = last_ids.get(table, 0) if last_ids else None
        loss = _loss(ids, [t for name, t in trees.items() if name not in _MARKS.values()], last_id)
        if table == "pages":
            _count_pages(db, salvaged, ids, trees, loss)
        else:
            salvaged.carried[table], salvaged.lost[table] = len(ids), loss
    for table, others in found.items():
        for row in others:
            _insert(db, table, row, salvaged.emptied)
    for table, last in last_ids.items():  # the id of a lost row is not given to another
        db.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, last))
    _adopt_notes(db)
    add_functions(db)
    db.execute(COMPLETE_SEARCHES)  # the damaged file may not have been migrated
    db.execute("DELETE FROM replies WHERE search NOT IN (SELECT id FROM searches)")
    return salvaged


def _count_pages(
    db: sqlite3.Connection, salvaged: Salvaged, ids: set[int], trees: dict[str, Tree], loss: Loss
) -> None:
    """Counts the saved pages apart from those that were only read."""
    saved = db.execute("SELECT count(*) FROM pages WHERE saved IS NOT NULL").fetchone()[0]
    salvaged.carried.update(saved=saved, read=len(ids) - saved)
    index = trees.get(_MARKS["saved"])
    if index and not index.broken_pages:
        lost = len(index.ids - ids)
        salvaged.lost["saved"] = Loss(lost)
        salvaged.lost["read"] = loss._replace(rows=loss.rows and max(0, loss.rows - lost))
    else:  # any of the lost pages may have been saved
        read = trees.get(_MARKS["read"])
        has_read = len(ids) > saved or bool(read and read.ids)
        salvaged.lost["saved"] = loss._replace(is_exact=loss.is_exact and not has_read)


def _adopt_notes(db: sqlite3.Connection) -> None:
    """Gives the notes of each lost page a row to belong to, so that they are not lost with it."""
    orphans = (
        "SELECT page, min(time) FROM notes WHERE page NOT IN (SELECT id FROM pages) GROUP BY 1"
    )
    for page, at in db.execute(orphans).fetchall():
        url = f"https://lost.invalid/{page}"
        values = (page, identity(url), url, "A page that was lost to damage", at, page)
        db.execute(
            "INSERT INTO pages VALUES (?, ?, ?, ?, '', '', ?, ?, 0, NULL, 0, 0, 0, 0, NULL)", values
        )


def _page_values(values: list[Any], page: bytes | None) -> list[Any]:
    """The values after the tags, with a default for each that was lost."""
    if len(values) == 8:  # from version 3
        values = [*values[:7], values[0], page is not None, None, 0, 0, values[6], 0, page]
    note, saved, place, offline, read, block, offset, kept = values[5:13]
    if saved is None and read is None:  # its marks were lost, and a saved page must not expire
        saved = 0
    place = place or (None if saved is None else values[0])
    marks = [saved, place, bool(offline and page), read, block or 0, offset or 0]
    return [note or "", *marks, kept or 0, len(page or b""), page]


def _table_of(row: Row) -> str | None:
    shape = _SHAPE.fullmatch("".join(_LETTERS[type(each)] for each in row.values))
    table = shape.lastgroup if shape else None
    if table == "replies":  # a full-text index's own rows have this shape too
        return table if _is_whole(row.values[1]) else None
    if table == "searches":
        return table if row.values[3] in list(Status) else None
    if table == "pairs":
        name, number = row.values
        if name in _COUNTED or name in _OLD_NAMES:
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
    kind = table
    if table == "pages":
        is_emptied = (row.is_cut or values[-1] is not None) and not _is_whole(values[-1])
        values[5:] = _page_values(values, None if is_emptied else values[-1])
        kind = "read" if values[6] is None else "saved"
    elif table == "searches":
        is_emptied = not _is_whole(values[5])
        values[5:] = b"" if is_emptied else values[5], values[6] if values[6:] else None
    marks = ", ".join("?" for _ in values)
    is_added = db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", values).rowcount > 0
    if is_added and is_emptied:
        emptied[kind] += 1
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
