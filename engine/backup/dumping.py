"""The database's rows as a backup's entries, without secrets. Call it inside one transaction."""

import json
import sqlite3
import time
import zlib
from collections.abc import Iterator
from dataclasses import replace

from engine.backup import entries
from engine.backup.entries import NoteEntry, PageEntry, RowEntry, SearchEntry, SendEntry, VisitEntry
from engine.base.errors import DamagedRecord
from engine.base.link_secrets import logins_in, without_logins
from engine.base.version import VERSION
from engine.net.mask import Mask
from engine.store import notes, pages
from engine.store.packing import pack_outcome, unpack_outcome
from engine.store.page_packing import unpack_page


class Dump:
    def __init__(self, db: sqlite3.Connection, mask: Mask) -> None:
        self._db, self._mask = db, mask
        self.unreadable = 0  # records that are damaged

    def header(self) -> entries.Header:
        saved, noted, history = self._db.execute(
            "SELECT (SELECT count(*) FROM pages WHERE saved IS NOT NULL), "
            "(SELECT count(*) FROM notes), (SELECT count(*) FROM searches) + "
            "(SELECT count(*) FROM pages WHERE read IS NOT NULL)"
        ).fetchone()
        form = entries.FORMAT, entries.VERSION
        return entries.Header(*form, VERSION, time.time(), saved, noted, history)

    def entries(self) -> Iterator[RowEntry]:
        yield from self._pages()
        yield from self._searches()
        for digest, at in self._db.execute("SELECT link, time FROM visits"):
            yield VisitEntry(digest, at)
        for at, phone, name, url, label, for_app, outcome, pinned in self._db.execute(
            "SELECT time, phone, name, url, label, for_app, outcome, pinned FROM sends ORDER BY id"
        ):
            url, label = without_logins(url), without_logins(label)
            yield SendEntry(at, phone, name, url, label, bool(for_app), outcome, bool(pinned))

    def _pages(self) -> Iterator[PageEntry]:
        in_order = "SELECT id FROM pages ORDER BY coalesce(place, id), saved"
        for (page,) in self._db.execute(in_order).fetchall():
            row, noted = pages.by_id(self._db, page), notes.of_row(self._db, page)
            assert row
            record = self._page_record(row)
            yield PageEntry(
                url=without_logins(row.url),
                title=without_logins(row.title),  # a link with no title is its own
                tags=row.tags,
                note=row.note,
                saved=row.saved and min(max(row.saved, 0), entries.LATEST),  # a bookmark gave it
                offline=bool(row.offline and record),
                read=row.read,
                position=(row.position_block, row.position_offset),
                kept=row.kept,
                record=record,
                notes=tuple(
                    NoteEntry(e.quote, e.note, e.time, **e.anchor._asdict()) for e in noted
                ),
            )

    def _page_record(self, row: pages.PageRow) -> bytes | None:
        """Without the page's own login, which its links may repeat. Its text may show others."""
        if row.page is None:
            return None
        try:
            page = unpack_page(row.url, row.page)
        except DamagedRecord:
            self.unreadable += 1
            return None
        if not (logins := logins_in(row.url, page.final_url)):
            return row.page
        first = zlib.decompressobj()
        text = first.decompress(row.page).decode()
        for login in logins:
            text = text.replace(f"://{json.dumps(login)[1:-1]}", "://")
        return zlib.compress(text.encode()) + first.unused_data

    def _searches(self) -> Iterator[SearchEntry]:
        """Without requests and raw replies, which may hold a key that nobody declared as one."""
        sql = "SELECT time, backends, outcome FROM searches ORDER BY id"
        for at, backends, packed in self._db.execute(sql):
            try:
                outcome = unpack_outcome(packed)
            except DamagedRecord:
                self.unreadable += 1
                continue
            bare = tuple(replace(each, exchanges=()) for each in outcome.attempts)
            text = zlib.decompress(pack_outcome(self._mask.value(replace(outcome, attempts=bare))))
            record = zlib.compress(without_logins(text.decode()).encode(), 3)
            yield SearchEntry(at, backends or "", record)
