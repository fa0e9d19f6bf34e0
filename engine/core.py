"""The engine's parts, put together."""

import contextlib
import os
import time
from collections.abc import AsyncGenerator, Awaitable, Iterable, Mapping
from dataclasses import replace

from engine.backends import BACKENDS, Backend, check_id, wikipedia
from engine.errors import StoreError, UsageError
from engine.folders import Folders
from engine.log import Log
from engine.model import Attempt, Outcome, Query
from engine.search import bangs, plans
from engine.search.asker import Asker, Options, account_of, needed_by
from engine.search.outcome import conclude, cursors
from engine.search.run import SearchRun
from engine.secrets import Vault
from engine.settings import Settings
from engine.settings_file import SettingsFile
from engine.setup import Setup
from engine.store.cache import Cache
from engine.store.database import Database
from engine.store.health import Health
from engine.store.history import History, Past
from engine.threads import in_thread

USUAL = Options()


class Engine:
    """Public: the constructor with `env`, `search` and `close`. Making one touches no file."""

    def __init__(
        self,
        env: Mapping[str, str] = os.environ,
        *,
        backends: Mapping[str, Backend] = BACKENDS,
        patience: plans.Patience | None = None,
    ) -> None:
        self.env = env
        self.backends = backends
        self.folders = Folders(env)
        self.settings_file = SettingsFile(self.folders.settings)
        self.vault = Vault(self.folders, self.settings_file, env)
        self.log = Log()
        self.database = Database(self.folders.database)
        self.history = History(self.database)
        self._patience = patience or plans.Patience()
        self._health = Health(self.database)
        self._asker = Asker(self._health, Cache(self.database), self._patience.turn)

    async def search(self, query: Query, backend: str = "auto") -> Outcome:
        """A whole search. `backend` is auto, all, or a backend's id."""
        return await last(self.stream(query, backend))

    def close(self) -> None:
        self._health.close()
        self.database.close()

    async def stream(
        self, query: Query, plan: str = "auto", options: Options = USUAL, setup: Setup | None = None
    ) -> AsyncGenerator[Outcome, None]:
        """A snapshot for each change. The last one is `done`."""
        began = time.monotonic()
        check_id(plan, "auto", "all")
        setup = setup or await self.setup()
        text, target = bangs.resolve(query.text, setup.settings.bangs)
        if target == bangs.PHONE:
            raise UsageError("That bang sends the query to a phone, which a search cannot do.")
        query, plan = replace(query, text=text), target or plan
        asked = plans.candidates(plan, self.backends.values(), setup, public=options.public)
        setup = await self.unlocked(setup, asked)
        withheld = plan == "auto" and plans.withholds_public(setup, public=options.public)
        outcome = Outcome(query, plan, public_withheld=withheld)
        async with contextlib.aclosing(self._run(outcome, asked, setup, options, began)) as run:
            async for snapshot in run:
                yield snapshot

    async def more(
        self, outcome: Outcome, options: Options = USUAL
    ) -> AsyncGenerator[Outcome, None]:
        """The same search with its next page."""
        began = time.monotonic()
        asked = [self.backends[each] for each in cursors(outcome, self.backends)]
        setup = await self.unlocked(await self.setup(), asked)
        outcome = replace(outcome, pages=outcome.pages + 1)
        async with contextlib.aclosing(self._run(outcome, asked, setup, options, began)) as run:
            async for snapshot in run:
                yield snapshot

    async def ask(
        self, backend: str, query: Query, origin: str, setup: Setup | None = None
    ) -> Attempt:
        """One live request outside any search. It obeys switches, pace and rests."""
        check_id(backend)
        setup = setup or await self.unlocked(await self.setup(), [self.backends[backend]])
        options = Options(fresh=True, private=True)
        attempt = await self._asker.ask(self.backends[backend], query, setup, options)
        self.log.add(attempt, origin)
        return attempt

    async def wake(self, backend: str, setup: Setup | None = None) -> None:
        """The user's "Try now"."""
        setup = setup or await self.unlocked(await self.setup(), [self.backends[backend]])
        await self._health.wake(account_of(self.backends[backend], setup))

    async def suggest(self, query: Query) -> list[str]:
        """Wikipedia's titles for what is being typed, if the user has asked for them."""
        setup = await self.setup()
        if not setup.settings.suggestions:
            return []
        setup = await self.unlocked(setup, [])
        attempt = await self._asker.ask(wikipedia.TITLES, query, setup, Options(private=True))
        return [result.title for result in attempt.reading.results]

    async def past(self, words: str = "") -> list[Past]:
        """History, less what has outlived the time it is kept for."""
        await self._expire()
        return await self.history.find(words)

    async def forget(self, search: int | None = None) -> None:
        """Delete one past search, or all of them, here and on the disk."""
        if search is None:
            self.log.forget()
            await self.history.clear()
        else:
            self.log.forget(await self.history.delete(search))

    async def reopen(self, search: int) -> Outcome:
        """A past search, with no request. Kept replies are read again, for the inspector."""
        await self._expire()
        outcome = await self.history.open(search)

        def reread(attempt: Attempt) -> Attempt:
            if not (attempt.exchanges and attempt.exchanges[-1].body):
                return attempt
            reading = self.backends[attempt.backend].read(attempt.exchanges[-1])
            return replace(attempt, reading=replace(attempt.reading, rows=reading.rows))

        attempts = await in_thread(lambda: tuple(map(reread, outcome.attempts)))
        for attempt in attempts:
            self.log.add(attempt, "history")
        return replace(outcome, attempts=attempts)

    async def reapply_rules(self, outcome: Outcome) -> Outcome:
        """The same replies under the site rules as they are now."""
        return conclude(outcome, self.backends, await self.setup())

    async def settings(self) -> Settings:
        return await in_thread(self.settings_file.load)

    async def setup(self) -> Setup:
        """Read afresh, without opening the keyring."""
        settings = await self.settings()
        return Setup(settings, self.env, {}, self.vault.configured(settings), time.time())

    async def unlocked(self, setup: Setup, backends: Iterable[Backend]) -> Setup:
        wanted = needed_by(backends, setup)
        secrets = await self.vault.read(wanted, setup.settings, self._patience.keyring)
        return replace(setup, secrets=secrets)

    async def _expire(self) -> None:
        days = (await self.settings()).history_days
        with contextlib.suppress(StoreError):  # a full disk can still be read
            await self.history.expire(days)

    async def _run(
        self, outcome: Outcome, asked: list[Backend], setup: Setup, options: Options, began: float
    ) -> AsyncGenerator[Outcome, None]:
        pages = cursors(outcome, self.backends)
        run = SearchRun(outcome, setup, options, self.backends, self._asker, self.log, pages)

        def plan() -> Awaitable[None]:
            if outcome.plan == "auto" and outcome.pages == 1:
                return plans.auto(run, asked, setup, self._patience)
            return plans.at_once(run, asked)

        limit = self._patience.whole - (time.monotonic() - began)
        before = len(outcome.results) + outcome.hidden
        async with contextlib.aclosing(run.stream(plan, limit)) as stream:
            async for snapshot in stream:
                if not snapshot.done:
                    yield snapshot
        snapshot = replace(snapshot, grew=len(snapshot.results) + snapshot.hidden > before)
        yield await self._keep(snapshot, setup, options)

    async def _keep(self, outcome: Outcome, setup: Setup, options: Options) -> Outcome:
        days = setup.settings.history_days
        with contextlib.suppress(StoreError):  # the database leaves a notice of it
            await self.history.expire(days)
            if days and options.history and not options.private:
                outcome = replace(outcome, history_id=await self.history.save(outcome))
        warnings = dict.fromkeys((*outcome.warnings, *self.database.take_notices()))
        return replace(outcome, warnings=tuple(warnings))


async def last(stream: AsyncGenerator[Outcome, None]) -> Outcome:
    async with contextlib.aclosing(stream):
        return [snapshot async for snapshot in stream][-1]
