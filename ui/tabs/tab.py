"""A search tab: its search, back and forward, open page and privacy. It has no widget."""

import contextlib
import time
from collections import deque
from dataclasses import dataclass, replace
from enum import Enum
from typing import Final

from PySide6.QtCore import QObject, QTimer, Signal, SignalInstance

from engine.answers.terms import reads_as_question
from engine.asking.backends import SearchOptions
from engine.base.errors import SettingsError
from engine.base.links import site_of
from engine.config.settings import PHONE
from engine.config.snapshot import Config
from engine.model.findings import Findings
from engine.model.outcome import Attempt, Outcome
from engine.model.page import Page
from engine.model.query import Query, Search
from engine.model.reading import Verdict
from engine.search.outcome import cancelled
from engine.search.searcher import Snapshots
from engine.search.site_rules import with_site_rules
from engine.store.open_tabs import Choices, StoredTab
from ui.context import Context, Latest
from ui.tabs.places import OpenPage, PageWish, TextPlace, ViewPlace, rank_in
from ui.tabs.quoting import Quoting
from ui.tabs.reading_behind import read_behind

# How long a new search runs before the wait is drawn. Drawing at once would hold up its requests,
# and would make a cached search flicker.
HEAD_START_MS = 40
MOST_STOPS = 30


class State(Enum):
    IDLE = "idle"  # nothing has been searched for yet
    RUNNING = "running"
    SHOWN = "shown"
    STOPPED = "stopped"  # by the user, before every backend had answered
    FAILED = "failed"  # the search could not be made; `problem` says why
    DAMAGED = "damaged"  # the settings file cannot be read; `problem` says why


@dataclass
class Stop:
    """One search on the way back and forward, as it was left."""

    outcome: Outcome
    state: State
    options: SearchOptions
    made_at: str
    place: ViewPlace
    findings: Findings | None = None


class TabSignals(QObject):
    began = Signal()  # another search, or none, takes the place of the last
    changed = Signal()
    quoted = Signal()  # its quotes, or the work on them, have changed
    reranked = Signal()  # the site rules have changed the open search's rows
    leaving = Signal()  # the last moment for views to write the tab's `typed`, `place` and `page`
    reopened = Signal()  # a search from history, or one that was gone back or forward to
    emptied = Signal()  # the search has gone, and its words must leave the query box
    for_browser = Signal(str)  # the link of a bang that is one
    for_phone = Signal(str)  # a query with the phone's bang

    @property
    def for_views(self) -> tuple[SignalInstance, ...]:
        return (
            self.began,
            self.changed,
            self.quoted,
            self.reranked,
            self.leaving,
            self.reopened,
            self.emptied,
        )


class _Running(Latest):
    """A running search, which reports to `tab`. Entering private mode moves it to another tab."""

    tab: "Tab"


class Tab(TabSignals):
    retitled = Signal()

    def __init__(self, context: Context, *, private: bool) -> None:
        super().__init__(context)
        self.private: Final = private
        self.made = time.time()
        self.typed = ""  # the text of the query box
        self.choices = Choices()
        self.opener: Tab | None = None
        self.was_opened_behind = False
        self.covered: Tab | None = None  # the tab that this private copy stands in for
        self.stored: StoredTab | None = None  # while it sleeps: restored, and not yet shown
        self.page: OpenPage | None = None
        self.page_title = ""  # while it sleeps
        self.found_at: tuple[str, int, int] | None = None  # see `rank_in`
        self.search: Search | None = None
        self.outcome: Outcome | None = None
        self.state = State.IDLE
        self.problem = ""
        self.made_at = ""  # for a search from history, when it was made
        self.place = ViewPlace()
        self.quoting = Quoting(context, self, private=private)
        self.quoting.changed.connect(self.quoted)
        self._quotes_of_next = False  # quotes are wanted of the search to come
        self._quotes_unasked = False  # the setting, as the last search found it
        self.behind: deque[Stop] = deque(maxlen=MOST_STOPS)
        self.ahead: deque[Stop] = deque(maxlen=MOST_STOPS)
        self._context = context
        self._engine = context.engine
        self._resolving, self._reviewing = Latest(context), Latest(context)
        self._reading_behind = Latest(context, lambda _: None)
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
    def is_only_a_page(self) -> bool:
        return not self.typed if self.stored else bool(self.page and not self.search)

    @property
    def is_empty(self) -> bool:
        held = (self.search, self.page, self.stored, self.typed, self.behind, self.ahead)
        return not any(held)

    @property
    def title(self) -> str:
        if self.stored:
            return self.typed or self.page_title
        if self.search:
            return self.search.query.text
        if self.page:
            wanted, page = self.page.wanted, self.page.page
            return (page and page.title) or wanted.title or site_of(wanted.url) or wanted.url
        return "New tab"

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

    def _start_quoting(self) -> None:
        if self.search and (self.has_pages or self.expects_pages):
            self.quoting.start(self.search.query.text)
            self.quoting.follow(self.outcome, searching=self.expects_pages)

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
        self._reading_behind.cancel()
        self._resolving.cancel()
        self.quoting.stop()
        if not self._running.busy:
            return
        self._running.cancel()
        if self._before_paging:  # the pages that had come are still a whole search
            self._show(self._before_paging, State.SHOWN)
        elif self.state is State.RUNNING:
            self._show(self.outcome and cancelled(self.outcome), State.STOPPED)

    def back(self) -> None:
        self._travel(self.behind, self.ahead, "There is no earlier search to go back to.")

    def forward(self) -> None:
        self._travel(self.ahead, self.behind, "There is no later search to go forward to.")

    def reopen(self, search: int, made_at: str) -> None:
        self.cancel()
        self._running.run(self._reopen(search, made_at))

    def forget(self, search: int | None) -> None:
        """Drops a search that was deleted from history, or with None every search."""
        for stops in (self.behind, self.ahead):
            kept = [each for each in stops if search not in (None, each.outcome.history_id)]
            stops.clear()
            stops.extend(kept)
        self.changed.emit()
        if search is None or (self.outcome and self.outcome.history_id == search):
            self.clear()

    def sleep(self, stored: StoredTab, query: str, page_title: str) -> None:
        """Stands for a tab of the last run, until `wake` brings what it held."""
        self.stored, self.choices, self.state = stored, stored.choices, State.RUNNING
        self.typed, self.page_title = query, page_title
        self.retitled.emit()

    def wake(
        self, behind: list[Stop], here: Stop | None, ahead: list[Stop], page: OpenPage | None
    ) -> None:
        stored, self.stored, self.state = self.stored, None, State.IDLE
        self.behind.extend(behind)
        self.ahead.extend(ahead)
        if here:
            self.search, self.outcome, self.state = here.outcome.search, here.outcome, here.state
            self.made_at, self.place = here.made_at, here.place
            if self.typed == self.search.query.text:
                self.typed = self.search.typed
        elif stored and stored.search:  # it has been deleted
            self.typed = ""
        self.page = self.page or page
        if page and stored and stored.page and stored.page.search:
            self.found_at = page.wanted.url, stored.page.search, stored.page.rank
        self.retitled.emit()

    def read_behind(self, wish: PageWish, found_in: Outcome | None) -> None:
        """Fetches a page while another tab is shown."""

        def hold(page: Page | None) -> None:
            self.page = OpenPage(wish, page, TextPlace(), "", "", ())
            self.retitled.emit()

        self.was_opened_behind = True
        self.found_at = rank_in(found_in, wish.url) if found_in else None
        hold(None)
        self._reading_behind.run(read_behind(self._context, wish, hold, private=self.private))

    def stop_reading_behind(self) -> None:
        self._reading_behind.cancel()

    def clear(self) -> None:
        self.typed = ""
        self._reading_behind.cancel()
        self._close(State.IDLE)
        self.emptied.emit()

    def move_to_empty(self) -> None:
        """Shows no search, and keeps the open one for Back."""
        self._move_on()
        self.clear()

    def close(self) -> None:
        for work in (self._resolving, self._reviewing, self._running, self._reading_behind):
            work.cancel()
        self.quoting.stop()
        self._context.settings_changed.disconnect(self.review_settings)
        self.deleteLater()

    def carry_on_from(self, other: "Tab") -> None:
        """Copies what `other` shows, and takes over its unfinished work so that none is stored."""
        self._replace(other.search, other._options, other.state)
        self.outcome, self.problem, self.made_at = other.outcome, other.problem, other.made_at
        self.typed, self.place, self.page = other.typed, other.place, other.page
        self.covered, self.choices, self.stored = other, other.choices, other.stored
        self.behind, self.ahead = other.behind.copy(), other.ahead.copy()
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
            other.typed, self._quotes_of_next = "", other._quotes_of_next
            self._resolving.run(self._resolve(*other._last_start))

    def review_settings(self) -> None:
        def report_damage(why: str) -> None:
            if self._context.tab is self:  # a tab behind keeps what it holds
                self._close(State.DAMAGED, why)

        self._reviewing.run(self._review_settings(), report_damage)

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

    async def _reopen(self, search: int, made_at: str) -> None:
        outcome = await self._engine.history.reopen(search)
        self._move_on()
        self._return_to(Stop(outcome, State.SHOWN, SearchOptions(), made_at, ViewPlace()))

    def _here(self) -> list[Stop]:
        """Returns the open search as a stop, if it has anything to come back to."""
        outcome, state = self._before_paging or self.outcome, self.state
        if not outcome or not (outcome.done or outcome.results):
            return []
        self.leaving.emit()
        outcome, state = (
            (outcome, State.SHOWN) if outcome.done else (cancelled(outcome), State.STOPPED)
        )
        return [
            Stop(outcome, state, self._options, self.made_at, self.place, self.quoting.findings)
        ]

    def _move_on(self) -> None:
        self.behind.extend(self._here())
        self.ahead.clear()

    def _travel(self, source: deque[Stop], other: deque[Stop], at_end: str) -> None:
        if source:
            other.extend(self._here())
            self._resolving.cancel()
            self._running.cancel()
            self._return_to(source.pop())
            self.review_settings()  # a site may have been blocked since
        else:
            self._context.tell(at_end, "muted")

    def _return_to(self, stop: Stop) -> None:
        self._replace(stop.outcome.search, stop.options, stop.state)
        self.outcome, self.made_at, self.place = stop.outcome, stop.made_at, stop.place
        self.quoting.show(stop.findings)
        self._announce()
        self.reopened.emit()

    async def _review_settings(self) -> None:
        config = await self._engine.config.load()
        if self.state is State.DAMAGED:
            self._close(State.IDLE)
        elif self.outcome and (ruled := with_site_rules(self.outcome, config)) != self.outcome:
            hidden = {e.url for e in self.outcome.results} - {e.url for e in ruled.results}
            self.outcome = ruled
            self.quoting.leave_out(hidden, ruled)
            self.reranked.emit()

    def _replace(self, search: Search | None, options: SearchOptions, state: State) -> None:
        self.search, self._options, self.state = search, options, state
        self.outcome = self._before_paging = self.page = self.stored = None
        self.place = ViewPlace()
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
