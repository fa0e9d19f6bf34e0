"""A tab: its search with Back and Forward, its open page and its title. It has no widget."""

import time

from PySide6.QtCore import Signal

from engine.asking.backends import SearchOptions
from engine.base.links import site_of
from engine.model.outcome import Outcome
from engine.model.page import Page
from engine.model.query import Search
from engine.search.outcome import cancelled
from engine.store.open_tabs import Choices, StoredTab
from ui.context import Context, Latest
from ui.tabs.places import OpenPage, PageWish, ViewPlace, rank_in
from ui.tabs.reading_behind import read_behind
from ui.tabs.searching import Searching
from ui.tabs.trail import State, Stop, Trail


class Tab(Searching):
    retitled = Signal()

    def __init__(self, context: Context, *, private: bool) -> None:
        super().__init__(context, private=private)
        self.made = time.time()
        self.typed = ""  # the text of the query box
        self.choices = Choices()
        self.place = ViewPlace()
        self.trail = Trail()
        self.opener: Tab | None = None
        self.was_opened_behind = False
        self.covered: Tab | None = None  # the tab that this private copy stands in for
        self.stored: StoredTab | None = None  # while it sleeps: restored, and not yet shown
        self.page: OpenPage | None = None
        self.pages_ahead: list[OpenPage] = []  # those that Back has left, for Forward
        self.page_title = ""  # while it sleeps
        self.found_at: tuple[str, int, int] | None = None  # see `rank_in`
        self._reading_behind = Latest(context, lambda _: None)

    @property
    def is_only_a_page(self) -> bool:
        return not self.typed if self.stored else bool(self.page and not self.search)

    @property
    def shows_nothing(self) -> bool:
        return not any((self.search, self.page, self.stored, self.typed))

    @property
    def is_empty(self) -> bool:
        return self.shows_nothing and not self.trail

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

    def back(self) -> None:
        if self.trail.behind:
            self._travel(backwards=True)
        else:
            self._context.tell("There is no earlier search to go back to.", "muted")

    def forward(self) -> None:
        if self.trail.ahead:
            self._travel(backwards=False)
        else:
            self._context.tell("There is no later search to go forward to.", "muted")

    def reopen(self, search: int, made_at: str) -> None:
        async def reopen() -> None:
            outcome = await self._engine.history.reopen(search)
            self._move_on()
            self._return_to(Stop(outcome, State.SHOWN, SearchOptions(), made_at, ViewPlace()))

        self.cancel()
        self._running.run(reopen())

    def forget(self, search: int | None) -> None:
        """Drops a search that was deleted from history, or with None every search."""
        self.trail = Trail() if search is None else self.trail.without(search)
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
        self.trail = Trail(behind, ahead)
        if here:
            self.search, self.outcome, self.state = here.outcome.search, here.outcome, here.state
            self.made_at, self.place = here.made_at, here.place
            if self.typed in ("", self.search.query.text):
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
            self.page = OpenPage(wish, page)
            self.retitled.emit()

        self.was_opened_behind = True
        self.found_at = rank_in(found_in, wish.url) if found_in else None
        hold(None)
        self._reading_behind.run(read_behind(self._context, wish, hold, private=self.private))

    def stop_reading_behind(self) -> None:
        self._reading_behind.cancel()

    def cancel(self) -> None:
        self.stop_reading_behind()
        super().cancel()

    def clear(self) -> None:
        self.typed = ""
        self.stop_reading_behind()
        self._close(State.IDLE)
        self.emptied.emit()

    def move_to_empty(self) -> None:
        """Shows no search, and keeps the open one for Back."""
        self._move_on()
        self.clear()

    def close(self) -> None:
        self.stop_reading_behind()
        super().close()

    def carry_on_from(self, other: "Tab") -> None:
        """Becomes the private copy that covers `other`."""
        was_starting = other._resolving.busy
        self._take_over(other)
        self.typed, self.place, self.page = other.typed, other.place, other.page
        self.covered, self.choices, self.stored = other, other.choices, other.stored
        self.trail = Trail(other.trail.behind, other.trail.ahead)
        if was_starting:  # those words are now searched for in private
            other.typed = ""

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
        self.trail.move_on(self._here())

    def _travel(self, *, backwards: bool) -> None:
        stop = self.trail.step(self._here(), backwards=backwards)
        self._resolving.cancel()
        self._running.cancel()
        self._return_to(stop)
        self.review_settings()  # a site may have been blocked since

    def _return_to(self, stop: Stop) -> None:
        self._replace(stop.outcome.search, stop.options, stop.state)
        self.outcome, self.made_at, self.place = stop.outcome, stop.made_at, stop.place
        self.quoting.show(stop.findings)
        self._announce()
        self.reopened.emit()

    def _replace(self, search: Search | None, options: SearchOptions, state: State) -> None:
        self.page = self.stored = None
        self.pages_ahead.clear()
        self.place = ViewPlace()
        super()._replace(search, options, state)
