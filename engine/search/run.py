"""A search in progress: its attempts' tasks, and a snapshot for each change."""

import asyncio
import contextlib
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from dataclasses import replace

from engine.asking.backends import BackendAsker, SearchOptions, pending
from engine.asking.log import Log
from engine.calculator.queries import calculated, may_be_calculation
from engine.config.snapshot import Config
from engine.model.outcome import Attempt, Outcome, Phase
from engine.model.reading import Reading, Verdict, skipped
from engine.net.exchange import Pairs
from engine.search import merge
from engine.search.outcome import CANCELLED, conclude
from engine.sources.backend import Backend
from engine.sources.catalog import Catalog


class SearchRun:
    """Adds one page of attempts to `outcome`."""

    def __init__(
        self,
        outcome: Outcome,
        config: Config,
        options: SearchOptions,
        catalog: Catalog,
        asker: BackendAsker,
        log: Log,
        cursors: Mapping[str, Pairs],
    ) -> None:
        self._outcome = outcome
        self._config = config
        self._options = options
        self._catalog = catalog
        self._asker = asker
        self._log = log
        self._cursors = cursors
        self._attempts: dict[str, Attempt] = {}
        self._tasks: dict[str, asyncio.Task[Attempt]] = {}
        self._sent: dict[str, float] = {}
        self._given_up: list[str] = []  # those that were sent a request and never answered
        self._for_plan = asyncio.Event()
        self._for_stream = asyncio.Event()
        self._began = time.monotonic()

    async def stream(
        self, plan: Callable[[], Awaitable[None]], limit: float
    ) -> AsyncGenerator[Outcome, None]:
        """Yields a snapshot for each change. Closing it cancels whatever is still running."""
        planner = asyncio.create_task(self._follow_plan(plan, limit))
        planner.add_done_callback(lambda _: self._for_stream.set())
        is_sum = self._outcome.pages == 1 and may_be_calculation(self._outcome.query.text)
        calculating = [asyncio.create_task(self._calculate())] if is_sum else []
        try:
            while True:
                await self._for_stream.wait()
                self._for_stream.clear()
                if planner.done():
                    break
                yield self._snapshot(done=False)
            planner.result()
            for task in calculating:
                await task
            yield self._snapshot(done=True)
        finally:
            for task in (planner, *calculating):
                task.cancel()
            self._end_all(CANCELLED)
            await asyncio.gather(
                planner, *calculating, *self._tasks.values(), return_exceptions=True
            )

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def start(self, backend: Backend) -> None:
        query = replace(self._outcome.query, cursor=self._cursors.get(backend.id, ()))
        self._report(pending(backend, query))
        asking = self._asker.ask(backend, query, self._config, self._options, self._report)
        self._tasks[backend.id] = asyncio.create_task(asking)
        self._tasks[backend.id].add_done_callback(lambda task: self._report_crash(backend.id, task))

    def stop(self, backend: Backend, patience: float) -> None:
        """Ends an attempt: as a time-out if it was silent for `patience` s, else as unneeded."""
        silent_for = self.elapsed - self._sent.get(backend.id, self.elapsed)
        if backend.id in self._sent and silent_for >= patience:
            cause = f"It did not answer within {silent_for:.0f} s, so another was used."
            self._end(backend.id, Reading(Verdict.TIMEOUT, "no-answer", cause, "Try again later."))
        else:
            self._end(backend.id, skipped("not-needed", "Another backend answered first."))

    def attempt(self, backend: Backend) -> Attempt | None:
        return self._attempts.get(backend.id)

    def sent_at(self, backend: Backend) -> float | None:
        return self._sent.get(backend.id)

    def web_links(self) -> int:
        return merge.web_links(self._attempts.values(), self._catalog)

    async def changed(self, timeout: float | None = None) -> None:
        self._for_plan.clear()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                await self._for_plan.wait()

    async def settled(self) -> None:
        while any(each.phase is not Phase.DONE for each in self._attempts.values()):
            await self.changed()

    async def _calculate(self) -> None:
        """Adds the calculator's answer. A fault in it is a warning, and the search goes on."""
        try:
            found = await calculated(self._outcome.query.text)
        except Exception as error:
            warning = f"The calculator failed ({type(error).__name__}). Report a bug."
            self._outcome = replace(self._outcome, warnings=(*self._outcome.warnings, warning))
            return
        if found:
            self._outcome = replace(self._outcome, answer=found.answer)
            self._for_stream.set()

    async def _follow_plan(self, plan: Callable[[], Awaitable[None]], limit: float) -> None:
        try:
            async with asyncio.timeout(limit):
                await plan()
                # An attempt that has answered may still be writing to the cache.
                await asyncio.gather(*self._tasks.values(), return_exceptions=True)
        except TimeoutError:
            cause = "It had not answered when the search's time ran out."
            self._end_all(Reading(Verdict.TIMEOUT, "search-deadline", cause, "Try again."))
        for backend in self._given_up:
            attempt = self._attempts[backend]
            until = await self._asker.note_silence(
                self._catalog.lookup(backend), self._config, attempt.reading
            )
            self._report(replace(attempt, rest_until=until))

    def _report(self, attempt: Attempt) -> None:
        attempt = replace(attempt, page=self._outcome.pages)
        before = self._attempts.get(attempt.backend)
        self._attempts[attempt.backend] = attempt
        if attempt.phase is Phase.ASKING and attempt.exchanges:
            self._sent[attempt.backend] = self.elapsed
        if attempt.phase is Phase.DONE and not (before and before.phase is Phase.DONE):
            self._log.add(attempt, "search")
        if attempt != before:
            self._for_plan.set()
            self._for_stream.set()

    def _report_crash(self, backend: str, task: asyncio.Task[Attempt]) -> None:
        if not task.cancelled() and (error := task.exception()):
            cause = f"Seekpane failed while asking ({type(error).__name__})."
            self._end(backend, Reading(Verdict.UNREADABLE, "internal", cause, "Report a bug."))

    def _end(self, backend: str, reading: Reading) -> None:
        attempt = self._attempts.get(backend)
        if attempt and attempt.phase is not Phase.DONE:
            self._tasks[backend].cancel()
            if reading.verdict is Verdict.TIMEOUT and backend in self._sent:
                self._given_up.append(backend)
            waited = (self.elapsed - self._sent.get(backend, 0)) * 1000
            sent = tuple(replace(each, total_ms=waited) for each in attempt.exchanges)
            self._report(replace(attempt, reading=reading, exchanges=sent, phase=Phase.DONE))

    def _end_all(self, reading: Reading) -> None:
        for backend in list(self._attempts):
            self._end(backend, reading)

    def _snapshot(self, *, done: bool) -> Outcome:
        attempts = (*self._outcome.attempts, *self._attempts.values())
        outcome = replace(self._outcome, attempts=attempts, done=done)
        return conclude(outcome, self._catalog, self._config)
