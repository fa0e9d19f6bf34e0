"""The pages that were read: keeping them, and looking them up."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from engine.base.links import without_fragment
from engine.model.saved import Position
from engine.store import page_index, pages
from engine.store.pages import PageRow, Text

LARGEST_MB = 500  # of compressed text that is kept only because it was read


def row_of(db: sqlite3.Connection, url: str) -> PageRow | None:
    """The link's own row, or else one whose link differs only in its #fragment."""
    others = (pages.by_id(db, page) for page in pages.at_address(db, url))
    return pages.by_link(db, url) or next(others, None)


def mark_read(
    db: sqlite3.Connection, url: str, title: str, text: Text | None, now: float
) -> list[bytes]:
    """Saved text stays as it is. Returns the signs of the pages that had to make room."""
    row = row_of(db, url) or PageRow(None, "", without_fragment(url), title)
    if text and not row.offline:
        is_named = row.saved is not None and row.title != row.url  # by its bookmark
        title = row.title if is_named else title
        pages.put(db, row._replace(title=title, read=now, kept=now, page=text.packed), text.words)
    elif row.id:
        db.execute("UPDATE pages SET read = ? WHERE id = ?", (now, row.id))
    return pages.forget(db, _over_the_limit(db))


def set_position(db: sqlite3.Connection, url: str, position: Position) -> None:
    sql = "UPDATE pages SET position_block = ?, position_offset = ? WHERE id = ? AND read NOT NULL"
    db.executemany(sql, ((*position, page) for page in pages.at_address(db, url)))


def latest(db: sqlite3.Connection, since: float, limit: int) -> list[PageRow]:
    sql = "SELECT id FROM pages WHERE read >= ? ORDER BY read DESC LIMIT ?"
    ids = [page for (page,) in db.execute(sql, (since, limit))]
    return [row for page in ids if (row := pages.by_id(db, page))]


def matching(
    db: sqlite3.Connection, queries: Sequence[str], since: float, limit: int, *, only_read: bool
) -> list[PageRow]:
    """The matches of each FTS query in turn. Each group has the latest first."""
    seen: set[str] = set()
    found: list[PageRow] = []
    for wanted in queries:
        if len(found) == limit:
            break
        rows = _current(db, page_index.matches(db, wanted), since, seen, only_read)
        group = islice(rows, limit - len(found))
        found += sorted(group, key=lambda row: row.read or row.saved or 0, reverse=True)
    return found


def with_signs(db: sqlite3.Connection, signs: str, since: float, limit: int) -> list[PageRow]:
    """The pages whose title has signs such as ++, which full-text search leaves out."""
    sql = "SELECT id FROM pages WHERE instr(title, ?) ORDER BY id DESC"
    ids = list(chain.from_iterable(db.execute(sql, (signs,))))
    return list(islice(_current(db, ids, since, set(), only_read=False), limit))


def is_current(row: PageRow, since: float) -> bool:
    """False for a page that has expired, and is only waiting to be deleted."""
    return row.read is None or row.read >= since or row.saved is not None


def _current(
    db: sqlite3.Connection, ids: Iterable[int], since: float, seen: set[str], only_read: bool
) -> Iterator[PageRow]:
    for row in filter(None, (pages.by_id(db, page) for page in ids)):
        address = without_fragment(row.link)
        is_read = row.read is not None and row.read >= since
        if address not in seen and (is_read if only_read else is_current(row, since)):
            seen.add(address)
            yield row


def _over_the_limit(db: sqlite3.Connection) -> list[int]:
    """The oldest pages that must go. A little more goes, so that not every reading deletes one."""
    counted = f"FROM pages WHERE read IS NOT NULL AND {pages.TEXT_EXPIRES}"
    size, limit = db.execute(f"SELECT total(size) {counted}").fetchone()[0], LARGEST_MB * 10**6
    oldest: list[int] = []
    if size > limit:
        for page, each in db.execute(f"SELECT id, size {counted} ORDER BY read").fetchall():
            if size <= limit * 0.999:
                break
            oldest.append(page)
            size -= each
    return oldest
