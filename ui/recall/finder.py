"""Looks in the library while the web is being asked, and keeps the matches of each tab."""

from PySide6.QtCore import QObject, Signal

from engine.model.outcome import Status
from engine.model.saved import Recalled
from ui.context import Context, Latest
from ui.tabs.tabs import Tabs

MOST_KEPT = 60  # queries whose matches come back at once, with their tab or with Back


class MatchFinder(QObject):
    found = Signal(object, str)  # a list of Recalled, which may be empty, and the query

    def __init__(self, context: Context, tabs: Tabs) -> None:
        super().__init__(context)
        self._context, self._tabs = context, tabs
        self._looking = Latest(context, lambda _: None)  # the search reports the same trouble
        self._known: dict[str, list[Recalled]] = {}
        tabs.changed.connect(self._widen)
        context.history_changed.connect(self._review)
        context.saved_changed.connect(self._review)
        context.settings_changed.connect(self.look_again)
        context.private_tab_closed.connect(self.look_again)

    def follow(self) -> tuple[list[Recalled], str]:
        """Turns to the current search. Returns the matches that it had before, and its query."""
        self._looking.cancel()
        query = self._query
        if self._tabs.current.busy:
            self._known.pop(query, None)
        self._review()
        return self._known.get(query, []), query

    def look_again(self) -> None:
        self._known.clear()
        self._looking.cancel()
        self._review()

    @property
    def _query(self) -> str:
        search = self._tabs.current.search
        return search.query.text if search and search.query.type != "images" else ""

    @property
    def _is_unavailable(self) -> bool:
        outcome = self._tabs.current.outcome
        return bool(outcome and outcome.done and outcome.status is Status.UNAVAILABLE)

    def _widen(self) -> None:
        """With nothing from the web, any page that holds the words is worth showing."""
        if self._is_unavailable and (query := self._query) and not self._known.get(query):
            self._known.pop(query, None)
            self._looking.run(self._look(query))

    def _review(self) -> None:
        if (query := self._query) and (query in self._known or not self._looking.busy):
            self._looking.run(self._look(query))

    async def _look(self, query: str) -> None:
        # A result that is read now does not join the matches. One that is forgotten leaves them.
        if query in self._known:
            pages = [now for each in self._known[query] if (now := await self._as_it_is(each))]
        else:
            library = self._context.engine.library
            pages = await library.good_matches(query, or_any=self._is_unavailable)
        self._known[query] = pages
        if len(self._known) > MOST_KEPT:
            del self._known[next(iter(self._known))]
        if query == self._query:
            self.found.emit(pages, query)

    async def _as_it_is(self, page: Recalled) -> Recalled | None:
        library = self._context.engine.library
        if page.read and await library.position(page.url) is not None:
            return page
        saved = await library.by_link(page.url)
        return page._replace(read=False, time=saved.time) if saved else None
