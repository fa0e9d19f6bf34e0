"""Makes searches and their further pages, and stores them."""

import contextlib
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass, replace

from engine.asking.backends import BackendAsker, SearchOptions
from engine.asking.log import Log
from engine.base.errors import UsageError
from engine.config.link_bangs import LINK
from engine.config.loader import ConfigLoader
from engine.config.settings import PHONE
from engine.config.snapshot import Config
from engine.model.outcome import Outcome
from engine.model.query import Query, Search
from engine.search import bangs, plans
from engine.search.candidates import candidates, withholds_public
from engine.search.message import with_results
from engine.search.outcome import cursors
from engine.search.past import PastSearches
from engine.search.plans import Timeouts
from engine.search.run import SearchRun
from engine.sources.backend import Backend
from engine.sources.catalog import Catalog

FIRST_PAGE = 10
MOST_RESULTS = 100
MOST_PAGES = 20

Snapshots = AsyncGenerator[Outcome, None]


@dataclass(eq=False, repr=False)
class Searcher:
    _catalog: Catalog
    _loader: ConfigLoader
    _asker: BackendAsker
    _past: PastSearches
    _log: Log
    _timeouts: Timeouts

    async def resolve(
        self, query: Query, plan: str, *, links: bool = False
    ) -> tuple[Search, Config]:
        """What a typed query means, and the Config that says so, to be passed on to `stream`."""
        config = await self._loader.load()
        return bangs.resolve(query, plan, self._catalog, config, links=links), config

    async def connect_early(self, query: Query, plan: str) -> None:
        """Connects to the first service for a query that is still being typed."""
        search, config = await self.resolve(query, plan, links=True)
        if config.settings.connect_early and search.plan not in (PHONE, LINK):
            for backend in candidates(search.plan, self._catalog, config, search.query.type)[:1]:
                await self._asker.connect_early(backend, search.query, config)

    async def stream(
        self, search: Search, options: SearchOptions, config: Config | None = None
    ) -> Snapshots:
        """A snapshot for each change. The last one is `done`."""
        began = time.monotonic()
        if search.plan == PHONE:
            raise UsageError("That bang sends the query to a phone, which a search cannot do.")
        config = config or await self._loader.load()
        asked = candidates(
            search.plan, self._catalog, config, search.query.type, public=options.public
        )
        withheld = withholds_public(self._catalog, config, public=options.public)
        outcome = Outcome(
            search.query,
            search.plan,
            bang=search.bang,
            public_withheld=withheld and search.plan == "auto",
        )
        async with contextlib.aclosing(self._run(outcome, asked, config, options, began)) as run:
            async for snapshot in run:
                yield snapshot

    async def more(self, outcome: Outcome, options: SearchOptions) -> Snapshots:
        """The same search with its next page."""
        began, config = time.monotonic(), await self._loader.load()
        if await self._past.was_deleted(outcome):
            options = replace(options, private=True)  # storing the page would undo the deletion
        asked = [self._catalog[each] for each in cursors(outcome, self._catalog)]
        outcome = replace(outcome, pages=outcome.pages + 1)
        async with contextlib.aclosing(self._run(outcome, asked, config, options, began)) as run:
            async for snapshot in run:
                yield snapshot

    async def collect(
        self,
        search: Search,
        options: SearchOptions,
        config: Config | None = None,
        *,
        wanted: int = FIRST_PAGE,
        watch: Callable[[Outcome], None] = lambda _: None,
    ) -> Outcome:
        """A whole search, with up to `wanted` results. `watch` sees each snapshot."""
        outcome = await last(self.stream(search, options, config), watch)
        # Up to 10 is whatever the first page has. Above that, page on until nothing new comes.
        while wanted > max(FIRST_PAGE, len(outcome.results)) and outcome.pages < MOST_PAGES:
            if not (outcome.has_more and outcome.grew):
                break
            outcome = await last(self.more(outcome, options), watch)
        return with_results(outcome, outcome.results[:wanted], outcome.hidden)

    async def _run(
        self,
        outcome: Outcome,
        asked: list[Backend],
        config: Config,
        options: SearchOptions,
        began: float,
    ) -> Snapshots:
        config = await self._asker.unlock(asked, config)
        if options.try_now and outcome.pages == 1:
            for backend in asked:
                await self._asker.end_rest(backend, config)
        pages = cursors(outcome, self._catalog)
        run = SearchRun(outcome, config, options, self._catalog, self._asker, self._log, pages)

        def plan() -> Awaitable[None]:
            if outcome.plan == "auto" and outcome.pages == 1:
                return plans.auto(run, asked, self._timeouts)
            return plans.at_once(run, asked)

        limit = self._timeouts.whole - (time.monotonic() - began)
        async with contextlib.aclosing(run.stream(plan, limit)) as stream:
            async for snapshot in stream:
                if not snapshot.done:
                    yield snapshot
        snapshot = replace(snapshot, grew=len(snapshot.ranked) > len(outcome.ranked))
        yield await self._past.keep(snapshot, config, options)


async def last(stream: Snapshots, watch: Callable[[Outcome], None] = lambda _: None) -> Outcome:
    async with contextlib.aclosing(stream):
        async for outcome in stream:
            watch(outcome)
    return outcome
