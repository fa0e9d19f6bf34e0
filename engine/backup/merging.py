"""Merges a backup's entries into the database. It only adds, and a second time adds nothing."""

import math
import sqlite3
import time
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import asdict, astuple, replace

from engine.backup.entries import PageEntry, RowEntry, SearchEntry, SendEntry, VisitEntry
from engine.base.folding import fold
from engine.base.link_secrets import without_logins
from engine.base.links import identity
from engine.base.text import clean
from engine.config.settings import Settings
from engine.model.note import Anchor, Note
from engine.store import notes, pages
from engine.store.clock import DAY
from engine.store.packing import unpack_outcome


class Merger:
    def __init__(self, settings: Settings) -> None:
        """What these settings would delete at once is not brought in."""
        self._since = kept_since(settings.history_days)
        self._read_since = self._since if settings.remember_pages else math.inf
        self._with_logins: dict[str, str] | None = None
        self.added = Counter[str]()
        self.expired = 0

    def merge(self, db: sqlite3.Connection, entries: Iterable[RowEntry]) -> None:
        for entry in entries:
            if isinstance(entry, PageEntry):
                self._page(db, entry)
            elif isinstance(entry, SearchEntry):
                self._search(db, entry)
            elif isinstance(entry, SendEntry):
                self._send(db, entry)
            else:
                self._visit(db, entry)

    def _page(self, db: sqlite3.Connection, entry: PageEntry) -> None:
        if entry.read is not None and entry.read < self._read_since:
            if entry.saved is None and not entry.notes:
                self.expired += 1
                return
            record = entry.record if entry.offline or entry.notes else None
            entry = replace(entry, read=None, position=(0, 0), record=record)
        url = self._own_address(db, entry.url)
        row = pages.PageRow(None, "", url, entry.title, entry.tags, entry.note, entry.saved)
        row = row._replace(
            offline=entry.offline, read=entry.read, kept=entry.kept, page=entry.record
        )
        row = row._replace(position_block=entry.position[0], position_offset=entry.position[1])
        before = pages.by_link(db, url)
        page = pages.merge(db, row)
        self.added["page"] += pages.by_id(db, page) != before
        old_notes = set(notes.of_row(db, page))
        for each in entry.notes:
            anchor = Anchor(**{name: asdict(each)[name] for name in Anchor._fields})
            notes.merge(db, page, Note(url, "", each.quote, each.note, each.time, anchor))
        self.added["highlight"] += len(set(notes.of_row(db, page)) - old_notes)

    def _own_address(self, db: sqlite3.Connection, url: str) -> str:
        """The user's own link to the page, which may have the login that a backup lacks."""
        if self._with_logins is None:
            links = db.execute("SELECT url FROM pages WHERE instr(link, '@')")
            self._with_logins = {identity(without_logins(each)): each for (each,) in links}
        return url if pages.by_link(db, url) else self._with_logins.get(identity(url), url)

    def _search(self, db: sqlite3.Connection, entry: SearchEntry) -> None:
        if entry.time < self._since:
            self.expired += 1
            return
        outcome = unpack_outcome(entry.record)
        query = clean(outcome.query.text)
        at_that_time = db.execute("SELECT query FROM searches WHERE time = ?", (entry.time,))
        if any(clean(without_logins(each)) == query for (each,) in at_that_time.fetchall()):
            return
        # `history.insert` would drop the raw replies of the user's own searches, to make room.
        search = db.execute(
            "INSERT INTO searches VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            (query, entry.time, outcome.status, len(outcome.results), entry.record, entry.backends),
        ).lastrowid
        titles = "\n".join(each.title for each in outcome.results)
        indexed = (search, fold(query), fold(titles))
        db.execute("INSERT INTO words (rowid, query, titles) VALUES (?, ?, ?)", indexed)
        self.added["search"] += 1

    def _send(self, db: sqlite3.Connection, entry: SendEntry) -> None:
        if entry.time < self._since and not (entry.pinned and self._since < math.inf):
            return
        same = "SELECT 1 FROM sends WHERE time = ? AND phone = ?"
        if not db.execute(same, (entry.time, entry.phone)).fetchone():
            db.execute("INSERT INTO sends VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", astuple(entry))
            self.added["sent link"] += 1

    def _visit(self, db: sqlite3.Connection, entry: VisitEntry) -> None:
        if entry.time >= self._since:
            db.execute("INSERT OR IGNORE INTO visits VALUES (?, ?)", astuple(entry))


def kept_since(days: int) -> float:
    return time.time() - days * DAY if days else math.inf


def settings_that_delete(db: sqlite3.Connection, offered: dict[str, object]) -> set[str]:
    """The keys of those settings that would make some of the user's present history expire."""
    searched, read, sent = db.execute(
        "SELECT (SELECT min(time) FROM searches), (SELECT min(read) FROM pages), "
        "(SELECT min(time) FROM sends)"
    ).fetchone()
    oldest = min((each for each in (searched, read, sent) if each is not None), default=math.inf)
    days, keys = offered.get("history-days"), set()
    if isinstance(days, int) and days < Settings().history_days and oldest < kept_since(days):
        keys.add("history-days")
    if offered.get("remember-pages") is False and read is not None:
        keys.add("remember-pages")
    return keys
