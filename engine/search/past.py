"""History as the user meets it: kept for a time, found, reopened offline, and forgotten."""

import contextlib
import math
import time
from collections.abc import Sequence
from dataclasses import replace

from engine.asking.backends import SearchOptions
from engine.asking.log import Log
from engine.asking.masking import read_safely
from engine.base.errors import StoreError, TracesRemain, UsageError
from engine.base.threads import in_thread
from engine.config.loader import ConfigLoader
from engine.config.settings import Settings
from engine.config.snapshot import Config
from engine.model.outcome import Attempt, Outcome
from engine.model.query import Query
from engine.search.message import summarise
from engine.search.site_rules import with_site_rules
from engine.sources.catalog import Catalog
from engine.store import visits
from engine.store.clock import is_confirmed
from engine.store.database import Database
from engine.store.expiry import Expiry
from engine.store.forgetting import Forgotten
from engine.store.history import History, PastSearch

LISTED = 200  # matches, unless more are asked for


class PastSearches:
    def __init__(
        self, database: Database, catalog: Catalog, loader: ConfigLoader, log: Log
    ) -> None:
        self._database = database
        self._history = History(database)
        self._expiry = Expiry(database)
        self._catalog = catalog
        self._loader = loader
        self._log = log

    async def keep(self, outcome: Outcome, config: Config, options: SearchOptions) -> Outcome:
        """Stores a finished search, if it may be stored. Any trouble becomes a warning on it."""
        days = config.settings.history_days
        live = (each for a in outcome.attempts if not a.cached for each in a.exchanges)
        await self._expire(config.settings, confirmed=is_confirmed(live))
        with contextlib.suppress(StoreError):  # the database leaves a notice of it
            if days and options.history and not options.private:
                saved = await self._history.save(outcome, config.now, lambda: not options.private)
                outcome = replace(outcome, history_id=saved or outcome.history_id)
        warnings = (*outcome.warnings, *config.warnings, *self._database.take_notices())
        return replace(outcome, warnings=tuple(dict.fromkeys(warnings)))

    async def find(self, words: str = "", limit: int = LISTED) -> list[PastSearch]:
        cutoff = await self._expire(await self._loader.settings())
        return [each for each in await self._history.find(words, limit) if each.time >= cutoff]

    async def complete(self, text: str) -> list[str]:
        return await self._history.complete(text)

    async def reopen(self, search: int) -> Outcome:
        """A past search under today's site rules, with no request."""
        config = await self._loader.load()
        since = await self._expire(config.settings)
        stored = await self._history.open(search, since)
        attempts = await in_thread(lambda: tuple(map(self._with_rows, stored.attempts)))
        for attempt in attempts:
            self._log.add(attempt, "history")
        ranked = stored.ranked or stored.results
        outcome = replace(stored, attempts=attempts, ranked=ranked)
        summary = summarise(outcome, self._catalog, config)
        return with_site_rules(replace(outcome, summary=summary), config)

    async def recall_good_reply(self, backend: str, before: float = math.inf) -> None:
        """Puts the backend's last good reply of an earlier run in the log, if one was kept."""
        since = await self._expire(await self._loader.settings())
        with contextlib.suppress(StoreError, UsageError):
            if search := await self._history.last_answered_by(backend, before):
                attempts = (await self._history.open(search, since)).attempts
                own = [each for each in attempts if each.backend == backend]
                read = await in_thread(lambda: list(map(self._with_rows, own)))
                self._log.extend(read, "history")

    async def forget(self, search: int | None = None) -> None:
        """Delete one past search, or all history, from the disk and from this run's log."""
        if search is None:
            self._log.forget()
            await self._history.clear()
        elif traces := (await self.forget_search(search)).traces:
            raise TracesRemain(traces)

    async def forget_search(self, search: int) -> Forgotten:
        """Deletes one past search, and returns what `Library.undo` needs."""
        query, gone = await self._history.delete(search)
        self._log.forget(query)
        return gone

    async def expire_pages(self) -> float:
        """Deletes what has expired. Returns the time before which a page that was read has."""
        settings = await self._loader.settings()
        cutoff = await self._expire(settings)
        return cutoff if settings.remember_pages else math.inf

    async def note_visit(self, url: str) -> None:
        if (await self._loader.settings()).history_days:
            with contextlib.suppress(StoreError):
                await self._database.write(lambda db: visits.note(db, url, time.time()))

    async def visited(self, urls: Sequence[str]) -> set[str]:
        with contextlib.suppress(StoreError):
            return await self._database.read(lambda db: visits.among(db, urls))
        return set()

    async def drop_cached(self, query: Query) -> None:
        """Deletes the cached replies of a search that was made private while it ran."""
        await self._history.drop_cached(query.text)

    async def finish(self) -> None:
        """Waits until all that has expired is deleted. Call it before the program ends."""
        await self._expiry.finish()

    async def was_deleted(self, outcome: Outcome) -> bool:
        with contextlib.suppress(StoreError):
            search = outcome.history_id
            return search is not None and not await self._history.has(search)
        return False

    async def _expire(self, settings: Settings, *, confirmed: bool = False) -> float:
        return await self._expiry.expire(
            settings.history_days, keeps_pages=settings.remember_pages, confirmed=confirmed
        )

    def _with_rows(self, attempt: Attempt) -> Attempt:
        """Reads the attempt's rows again from its raw reply, for the inspector."""
        if not (attempt.exchanges and attempt.exchanges[-1].body):
            return attempt
        rows = read_safely(self._catalog.lookup(attempt.backend).read, attempt.exchanges[-1]).rows
        return replace(attempt, reading=replace(attempt.reading, rows=rows))
