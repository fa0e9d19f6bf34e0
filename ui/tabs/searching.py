"""The search of a tab: starting, following, stopping and quoting it. `tab.py` adds the rest."""

import contextlib
from dataclasses import replace
from typing import Final

from PySide6.QtCore import QTimer

from engine.answers.terms import reads_as_question
from engine.asking.backends import SearchOptions
from engine.base.errors import SettingsError
from engine.config.settings import PHONE
from engine.config.snapshot import Config
from engine.model.outcome import Attempt, Outcome
from engine.model.query import Query, Search
from engine.model.reading import Verdict
from engine.search.outcome import cancelled
from engine.search.searcher import Snapshots
from engine.search.site_rules import with_site_rules
from ui.context import Context, Latest
from ui.tabs.quoting import Quoting
from ui.tabs.signals import TabSignals
from ui.tabs.trail import State

# How long a new search runs before the wait is drawn. Drawing at once would hold up its requests,
# and would make a cached search flicker.
HEAD_START_MS = 40


class _Running(Latest):
    """A running search, which reports to `tab`. Entering private mode moves it to another tab."""

    tab: "Searching"


class Searching(TabSignals):
    def __init__(self, context: Context, *, private: bool) -> None:
        super().__init__(context)
        self.private: Final = private
        self.search: Search | None = None
        self.outcome: Outcome | None = None
        self.state = State.IDLE
        self.problem = ""
        self.made_at = ""  # for a search from history, when it was made
        self.quoting = Quoting(context, self, private=private)
        self.quoting.changed.connect(self.quoted)
        self._quotes_of_next = False  # quotes are wanted of the search to come
        self._quotes_unasked = False  # the setting, as the last search found it
        self._context = context
        self._engine = context.engine
        self._resolving, self._reviewing = Latest(context), Latest(context)
        self._last_start: tuple[Query, str, SearchOptions] | None = None
        self._running = _Running(context)
        self._running.tab = self
        self._options = SearchOptions()
        self._before_paging: Outcome | None = None
        self._head_start = QTimer(self, singleShot=True, interval=HEAD_START_MS)
        self._head_start.timeout.connect(self._announce)
        context.settings_changed.connect(self.review_settings)

    @property
    def busy(self) -> bool:
        return self._resolving.busy or self._running.busy

    @property
    def searched_privately(self) -> bool:
        return self._options.private

    @property
    def has_pages(self) -> bool:
        return bool(self.outcome and self.outcome.results and self.outcome.query.type != "images")

    @property
    def expects_pages(self) -> bool:
        is_running = self.state is State.RUNNING
        return bool(is_running and self.search and self.search.query.type != "images")

    def start(self, query: Query, plan: str, *, fresh: bool = False) -> None:
        """Starts a search. A query that is refused leaves the open search as it is."""
        self._quotes_of_next = False
        self._last_start = query, plan, SearchOptions(fresh=fresh)
        self._resolving.run(self._resolve(*self._last_start))

    def repeat(self, *, fresh: bool = False, public: bool = False) -> None:
        if self.search:
            self._begin(self.search, SearchOptions(fresh, public=public or self._options.public))

    def retry(self, attempt: Attempt) -> None:
        """Repeat the search, after ending that backend's rest or asking for the keyring again."""
        if self.search:
            self._engine.vault.ask_again()
            resting = "" if attempt.verdict is Verdict.LOCKED else attempt.backend
            self._begin(self.search, SearchOptions(public=self._options.public), resting=resting)

    def more(self) -> None:
        if self.outcome and self.outcome.done and self.outcome.has_more and not self.busy:
            self._options = replace(self._options, private=self.private)
            self._before_paging, self.made_at = self.outcome, ""
            pages = self._engine.searcher.more(self.outcome, self._options)
            self._running.run(self._follow(self._running, pages))

    def cancel(self) -> None:
        self._resolving.cancel()
        self.quoting.stop()
        if not self._running.busy:
            return
        self._running.cancel()
        if self._before_paging:  # the pages that had come are still a whole search
            self._show(self._before_paging, State.SHOWN)
        elif self.state is State.RUNNING:
            self._show(self.outcome and cancelled(self.outcome), State.STOPPED)

    def find_quotes(self) -> None:
        """Reads the first results' pages. During a search, it reads them as the results come."""
        quoting = self.quoting
        if self._resolving.busy:
            self._quotes_of_next = True
        elif not (self.has_pages or self.expects_pages):
            self._context.tell("There are no pages to quote.", "muted")
        elif not quoting.busy and (
            quoting.is_unfinished or not (quoting.findings and quoting.findings.excerpts)
        ):
            self._start_quoting()

    def review_settings(self) -> None:
        def report_damage(why: str) -> None:
            if self._context.tab is self:  # a tab behind keeps what it holds
                self._close(State.DAMAGED, why)

        self._reviewing.run(self._review_settings(), report_damage)

    def close(self) -> None:
        for work in (self._resolving, self._reviewing, self._running):
            work.cancel()
        self.quoting.stop()
        self._context.settings_changed.disconnect(self.review_settings)
        self.deleteLater()

    def _take_over(self, other: "Searching") -> None:
        """Copies the search of `other`, and takes its unfinished work so that none is stored."""
        self._replace(other.search, other._options, other.state)
        self.outcome, self.problem, self.made_at = other.outcome, other.problem, other.made_at
        self._before_paging, self._quotes_unasked = other._before_paging, other._quotes_unasked
        self.quoting.show(other.quoting.findings)
        if other._running.busy and other.search:
            self._running, other._running = other._running, self._running
            self._running.tab, other._running.tab = self, other
            self._options.private = True
            self._context.run(self._engine.history.drop_cached(other.search.query))
        if other.quoting.busy:
            other.quoting.stop()
            self._start_quoting()
        if other._resolving.busy and other._last_start:
            other._resolving.cancel()
            self._quotes_of_next = other._quotes_of_next
            self._resolving.run(self._resolve(*other._last_start))

    def _start_quoting(self) -> None:
        if self.search and (self.has_pages or self.expects_pages):
            self.quoting.start(self.search.query.text)
            self.quoting.follow(self.outcome, searching=self.expects_pages)

    async def _resolve(self, query: Query, plan: str, options: SearchOptions) -> None:
        try:
            search, config = await self._engine.searcher.resolve(query, plan, links=True)
        except SettingsError as error:
            self._close(State.DAMAGED, str(error))
            return
        if search.plan == PHONE:
            self.for_phone.emit(search.query.text)
        elif search.link:
            self.for_browser.emit(search.link)
        else:
            if search != self.search:
                self._move_on()
            self._quotes_unasked = config.settings.quote_unasked
            self._begin(search, options, config)
            if self._quotes_of_next:
                self._start_quoting()

    def _begin(
        self,
        search: Search,
        options: SearchOptions,
        config: Config | None = None,
        resting: str = "",
    ) -> None:
        running = self._running

        async def run() -> None:
            if resting:
                await self._engine.asker.end_rest(self._engine.catalog.lookup(resting))
            await self._follow(running, self._engine.searcher.stream(search, options, config))

        options.private = self.private
        self._replace(search, options, State.RUNNING)
        self._head_start.start()
        running.run(run(), lambda problem: running.tab._failed(problem))
        if self._quotes_unasked and reads_as_question(search.query.text):
            self._start_quoting()

    async def _follow(self, running: _Running, stream: Snapshots) -> None:
        async with contextlib.aclosing(stream):
            async for outcome in stream:
                tab = running.tab
                if tab._head_start.isActive() and not (outcome.done or outcome.results):
                    tab.outcome = outcome
                else:
                    tab._show(outcome, State.SHOWN if outcome.done else State.RUNNING)
        self._context.history_changed.emit()

    async def _review_settings(self) -> None:
        config = await self._engine.config.load()
        if self.state is State.DAMAGED:
            self._close(State.IDLE)
        elif self.outcome and (ruled := with_site_rules(self.outcome, config)) != self.outcome:
            hidden = {e.url for e in self.outcome.results} - {e.url for e in ruled.results}
            self.outcome = ruled
            self.quoting.leave_out(hidden, ruled)
            self.reranked.emit()

    def _move_on(self) -> None:
        """Called before a different search takes the place of the open one."""

    def _replace(self, search: Search | None, options: SearchOptions, state: State) -> None:
        self.search, self._options, self.state = search, options, state
        self.outcome = self._before_paging = None
        self.problem = self.made_at = ""
        self.quoting.show(None)

    def _close(self, state: State, problem: str = "") -> None:
        self._running.cancel()
        self._replace(None, SearchOptions(), state)
        self.problem = problem
        self._announce()

    def _failed(self, problem: str) -> None:
        self.problem = problem
        self._show(None, State.FAILED)

    def _show(self, outcome: Outcome | None, state: State) -> None:
        self.outcome, self.state = outcome, state
        self.quoting.follow(outcome, searching=self.expects_pages)
        if state is State.SHOWN:
            self._before_paging = None
        if self._head_start.isActive():
            self._announce()
        else:
            self.changed.emit()

    def _announce(self) -> None:
        self._head_start.stop()
        self.began.emit()
        self.changed.emit()
