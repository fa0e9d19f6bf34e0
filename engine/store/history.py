"""Past searches: found by their words, reopened offline, and deleted without a trace."""

import contextlib
import sqlite3
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from engine.base.errors import StoreError, UsageError
from engine.base.folding import fold, prefix_phrases
from engine.base.messages import Message
from engine.base.remedies import list_them
from engine.base.text import clean
from engine.model.outcome import Outcome, Status
from engine.model.reading import Verdict
from engine.store import facts, pages, visits
from engine.store.database import Damaged, Database
from engine.store.erasing import empty_write_ahead_log, erase_traces, purge_index
from engine.store.forgetting import Forgotten, erased
from engine.store.packing import pack_outcome, pack_replies, unpack_outcome, unpack_replies

WITH_REPLIES = 200  # only this many of the latest searches keep their raw replies


class PastSearch(NamedTuple):
    id: int
    query: str
    time: float
    status: Status
    results: int
    backends: tuple[str, ...]  # the ids of those that gave the results, or else the plan
    type: str


class History:
    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self._database = database
        self._clock = clock

    async def save(
        self,
        outcome: Outcome,
        began: float | None = None,
        allowed: Callable[[], bool] = lambda: True,
    ) -> int | None:
        """Store a search, or update the one that it grew from by paging. Returns its id.

        Nothing is stored, and None is returned, if the user has deleted it since `began`.
        """

        def store(db: sqlite3.Connection) -> int | None:
            now = self._clock()
            if not allowed() or (began is not None and facts.cleared_between(db, began, now)):
                return None
            if outcome.history_id and not _exists(db, outcome.history_id):
                return None
            return insert(db, outcome, now)

        return await self._database.write(store)

    async def has(self, search: int) -> bool:
        return await self._database.read(lambda db: _exists(db, search))

    async def find(self, text: str = "", limit: int = 200) -> list[PastSearch]:
        """The latest searches whose query or titles have all these words, or their beginnings."""
        return await self._find(text, "{query titles}", limit)

    async def complete(self, text: str, limit: int = 6) -> list[str]:
        found = await self._find(text, "query", 60)
        return list(dict.fromkeys(each.query for each in found if each.query != text))[:limit]

    async def open(self, search: int, since: float = 0) -> Outcome:
        def load(db: sqlite3.Connection) -> Outcome:
            row = db.execute(
                "SELECT outcome, exchanges FROM searches LEFT JOIN replies ON search = id "
                "WHERE id = ? AND time >= ?",
                (search, since),
            ).fetchone()
            if row is None:
                raise _missing(search)
            outcome = replace(unpack_outcome(row[0]), history_id=search)
            if row[1] is None:
                return outcome
            replies = unpack_replies(row[1])
            attempts = zip(outcome.attempts, replies, strict=True)
            return replace(outcome, attempts=tuple(replace(a, exchanges=e) for a, e in attempts))

        return await self._database.read(load)

    async def last_answered_by(self, backend: str, before: float) -> int | None:
        """The latest search that still has its raw replies, and whole results from `backend`."""

        def look(db: sqlite3.Connection) -> int | None:
            kept = (
                "SELECT id, outcome FROM replies JOIN searches ON id = search "
                "WHERE searches.time < ? ORDER BY id DESC"
            )
            for search, packed in db.execute(kept, (before,)).fetchall():
                attempts = unpack_outcome(packed).attempts
                whole = (a for a in attempts if a.backend == backend and not a.fell_short)
                if any(each.verdict is Verdict.RESULTS for each in whole):
                    return int(search)
            return None

        return await self._database.read(look)

    async def delete(self, search: int) -> tuple[str, Forgotten]:
        """Deletes a search. Returns its query, and what Undo needs."""

        def remove(db: sqlite3.Connection) -> tuple[str, Forgotten]:
            row = db.execute(
                "SELECT query, outcome FROM searches WHERE id = ?", (search,)
            ).fetchone()
            if row is None:
                raise _missing(search)
            inserts = _inserts(db, search)
            db.execute("DELETE FROM searches WHERE id = ?", (search,))
            db.execute("DELETE FROM cache WHERE query = ?", row[:1])
            with contextlib.suppress(StoreError):  # a damaged search must still be deletable
                urls = [each.url for each in unpack_outcome(row[1]).results]
                inserts += visits.rows(db, urls)
                visits.forget(db, urls)
            purge_index(db, "words")
            return str(row[0]), Forgotten(self._clock(), inserts=inserts)

        query, gone = await self._database.write(remove)
        again = "DELETE FROM searches WHERE id = ? AND query = ?"
        return query, await erased(
            self._database, gone, lambda db: db.execute(again, (search, query))
        )

    async def drop_cached(self, query: str) -> None:
        gone = await self._database.write(
            lambda db: db.execute("DELETE FROM cache WHERE query = ?", (query,)).rowcount
        )
        if gone:
            await self._database.read(empty_write_ahead_log)

    async def clear(self) -> None:
        def remove(db: sqlite3.Connection) -> None:
            _delete_all(db)
            db.execute("INSERT INTO words (words) VALUES ('rebuild')")
            facts.remember(db, facts.CLEARED, self._clock())

        await self._database.write(remove)
        await erase_traces(self._database, _delete_all, is_large=True)

    async def _find(self, text: str, columns: str, limit: int) -> list[PastSearch]:
        if phrases := prefix_phrases(text):
            source, wanted = "words WHERE words MATCH :wanted", f"{columns}: ({phrases})"
        elif wanted := clean(text):  # only signs such as ++, which full-text search leaves out
            source = "searches INDEXED BY searches_by_query WHERE instr(query, :wanted)"
        else:
            source = "searches"
        sql = (
            "SELECT id, query, time, status, count, backends FROM searches WHERE id IN "
            f"(SELECT rowid FROM {source} ORDER BY rowid DESC LIMIT :limit) ORDER BY id DESC"
        )
        values = {"wanted": wanted, "limit": limit}
        return await self._database.read(
            lambda db: [_listed(*row) for row in db.execute(sql, values)]
        )


def insert(db: sqlite3.Connection, outcome: Outcome, now: float) -> int:
    db.execute("DELETE FROM searches WHERE id = ?", (outcome.history_id,))
    search = db.execute(
        "INSERT INTO searches VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            outcome.history_id,
            outcome.query.text,
            now,
            outcome.status,
            len(outcome.results),
            pack_outcome(outcome),
            " ".join(_backends(outcome)),
        ),
    ).lastrowid
    assert search is not None
    titles = "\n".join(result.title for result in outcome.results)
    db.execute(
        "INSERT INTO words (rowid, query, titles) VALUES (?, ?, ?)",
        (search, fold(outcome.query.text), fold(titles)),
    )
    replies = pack_replies(outcome.attempts)
    db.execute("INSERT INTO replies VALUES (?, ?)", (search, replies))
    db.execute("DELETE FROM replies WHERE search <= ?", (search - WITH_REPLIES,))
    return search


def _delete_all(db: sqlite3.Connection) -> None:
    for table in ("searches", "cache", "visits", "sends"):
        db.execute(f"DELETE FROM {table}")
    pages.forget_all(db)


def _inserts(db: sqlite3.Connection, search: int) -> tuple[tuple[str, tuple[object, ...]], ...]:
    """The statements that bring a search back."""
    tables = {
        "searches": "id, query, time, status, count, outcome, backends",
        "replies": "search, exchanges",
        "words": "rowid, query, titles",
    }
    return tuple(
        (f"REPLACE INTO {table} ({columns}) VALUES ({', '.join('?' for _ in row)})", row)
        for table, columns in tables.items()
        for row in db.execute(f"SELECT {columns} FROM {table} WHERE rowid = ?", (search,))
    )


def _backends(outcome: Outcome) -> tuple[str, ...]:
    found_by = dict.fromkeys(source for each in outcome.results for source in each.sources)
    kind = () if outcome.query.type == "web" else (f"type:{outcome.query.type}",)
    return (*kind, *(found_by or [outcome.plan]))


def _listed(
    search: int, query: str, at: float, status: str, count: int, backends: str
) -> PastSearch:
    if not (isinstance(query, str) and isinstance(backends, str) and status in list(Status)):
        raise Damaged("a past search is unreadable")
    ids = backends.split()
    kind = next((each[5:] for each in ids if each.startswith("type:")), "web")
    asked = tuple(each for each in ids if ":" not in each)
    return PastSearch(search, query, at, Status(status), count, asked, kind)


def _exists(db: sqlite3.Connection, search: int) -> bool:
    return db.execute("SELECT 1 FROM searches WHERE id = ?", (search,)).fetchone() is not None


def _missing(search: int) -> UsageError:
    return UsageError(Message(f"History has no search {search}.", list_them("history")))
