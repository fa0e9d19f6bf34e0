"""Joins recall to the results, and opens the kept copy of a page from there or from History."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from PySide6.QtCore import QObject

from engine.base.text import clean, shorten
from engine.model.page import Page
from engine.model.saved import Recalled
from ui.common.page_rows import day_words
from ui.context import Latest
from ui.kit.widgets import announce, row
from ui.reader.pane import ReaderPane
from ui.reader.walls import caution_of
from ui.recall.finder import MatchFinder
from ui.recall.first_notice import FirstNotice
from ui.recall.matches import Matches
from ui.shell.navigation import Navigation
from ui.shell.pages import PageId
from ui.shell.workspace import Workspace
from ui.tabs.places import PageWish


class Recalling(QObject):
    def __init__(self, space: Workspace, navigation: Navigation) -> None:
        super().__init__(space)
        self._space, self._navigation = space, navigation
        self._opening = Latest(space.context)
        self._page: Page | None = None  # the kept copy that was opened
        self._go_back: Callable[[], object] | None = None  # to the list that it was opened from
        self._finder = MatchFinder(space.context, space.tabs)
        self.matches = matches = Matches()
        query = space.frame.bar.query
        space.pane.hold_matches(matches)
        notice = FirstNotice(space.context, space.tabs, lambda: space.footer.shows_failure)
        space.pane.top.addLayout(row(notice, margins=(0, 0, 8, 0)))
        self._finder.found.connect(self._present)
        space.tabs.began.connect(self._follow_tab)
        space.tabs.switched.connect(self._follow_tab)
        space.forgetting.pages_changed.connect(self._finder.look_again)
        space.kept_page_wanted.connect(self._open_from_history)
        matches.opened.connect(self._open_match)
        matches.typed.connect(query.continue_with)
        matches.left_upwards.connect(self._leave_upwards)
        matches.left_downwards.connect(navigation.enter_results)

    def go_down_from_query(self) -> None:
        """Goes to the first result, or to the matches if there is none."""
        if self.matches.isVisible() and not self._space.pane.view.rows.items:
            self.matches.enter(0)
        else:
            self._navigation.enter_results()

    def go_up_from_results(self) -> None:
        if self.matches.isVisible() and self._space.pane.has_matches_above:
            self.matches.enter(len(self.matches.rows.items) - 1)
        else:
            self._space.frame.bar.query.setFocus()

    def _leave_upwards(self) -> None:
        if self._space.pane.has_matches_above:
            self._space.frame.bar.query.setFocus()
        else:
            self._navigation.enter_results()

    def _follow_tab(self) -> None:
        self._opening.cancel()
        self._page = self._go_back = None
        self._space.pane.show_matches(wanted=False, hold=False)
        self._present(*self._finder.follow(), hold=False)

    def _present(self, pages: Sequence[Recalled], query: str, *, hold: bool = True) -> None:
        is_news = self.matches.isHidden() and self._space.tab.busy
        if self.matches.hasFocus() and not pages:
            self._space.frame.bar.query.setFocus()
        self.matches.present(pages, query)
        self._space.pane.show_matches(wanted=bool(pages), hold=hold)
        if pages and is_news:
            announce(self.matches, self.matches.rows.describe(pages[0]).partition("\n")[0])

    @cached_property
    def _reader(self) -> ReaderPane:
        reader = self._space.reading.pane
        reader.turned.connect(self._reader_turned)
        reader.closed.connect(self._return)
        reader.left.connect(self._return)
        return reader

    def _open_match(self, page: Recalled, query: str) -> None:
        at = self.matches.currentIndex().row()

        def go_back() -> None:
            if self.matches.isVisible():
                self._space.pane.view.clearSelection()
                self.matches.enter(at)

        self._opening.run(self._open(page, query, go_back))

    def _open_from_history(self, page: Recalled, words: str) -> None:
        def go_back() -> None:
            self._space.pages.turn_to(PageId.HISTORY)
            self._space.history.return_to(page)

        self._opening.run(self._open(page, words, go_back))

    async def _open(self, page: Recalled, query: str, go_back: Callable[[], object]) -> None:
        context, tabs, tab = self._space.context, self._space.tabs, self._space.tab

        def fetch() -> None:
            if tab in tabs.all:  # the offer outlasts a change of tab
                tabs.switch_to(tab)
            self._show_reader()
            self._reader.read(PageWish(page.url, page.title, page.quote), query)
            self._reader.take_keyboard()

        copy = await context.engine.library.kept_copy(page.url)
        if not copy:
            context.tell("No text of this page is kept.", "muted", ("Fetch it", fetch))
            return
        self._show_reader()
        shown = replace(copy.page, pictures_wait=True)
        self._reader.show_saved(shown, query, page.quote, caution_of(copy))
        self._reader.take_keyboard()
        self._page, self._go_back = self._reader.page, go_back
        name = shorten(clean(page.title), 30)  # the news may outlast the page on the screen
        kept = f"“{name}”: the copy that was kept {day_words(copy.time, 'on ')}".strip()
        context.tell(f"{kept}.", "muted", ("Fetch the page", fetch))

    def _show_reader(self) -> None:
        space = self._space
        space.pages.turn_to(PageId.SEARCH)
        space.reading.close()
        space.pane.view.clearSelection()
        space.search_page.host(self._reader)

    def _reader_turned(self) -> None:
        if self._reader.wanted.url and self._reader.page is not self._page:
            self._page = self._go_back = None

    def _return(self) -> None:
        go_back, self._page, self._go_back = self._go_back, None, None
        if go_back:
            self._space.footer.clear()
            go_back()
