"""Joins the list of results to the reader beside it."""

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from engine.base.links import site_of
from engine.base.text import clean
from engine.model.findings import Source
from engine.model.result import Result
from ui.context import Context, Latest
from ui.kit.notice import Notice
from ui.reader.pane import ReaderPane
from ui.results.view import ResultsView
from ui.shell.links_in_tabs import open_links_in_tabs
from ui.shell.page_asking import add_question_bar
from ui.shell.search_page import SearchPage
from ui.tabs.places import OpenPage, PageWish
from ui.tabs.tab import Tab
from ui.tabs.tabs import Tabs

PREVIEW_PAUSE_MS = 250  # so that a held arrow key fetches nothing on its way


class ReadingBeside(QObject):
    sent = Signal(str)
    inspected = Signal(object)
    moved = Signal()  # to another page, or in it
    turned = Signal()  # another page is open, or none, or `pages_ahead` has changed
    quote_left = Signal(object)  # with the Source at which the reader had been opened

    def __init__(self, context: Context, tabs: Tabs, page: SearchPage, view: ResultsView) -> None:
        super().__init__(page)
        self._context, self._tabs, self._page, self._view = context, tabs, page, view
        self._is_built = False
        self._shown = ""  # the result that the reader was opened for
        self._source: Source | None = None  # or the quote
        self._resumed: OpenPage | None = None
        self._previewing = Latest(context)
        self._pause = QTimer(self, singleShot=True, interval=PREVIEW_PAUSE_MS)
        self._pause.timeout.connect(lambda: self._previewing.run(self._preview(), lambda _: None))
        view.selectionModel().selectionChanged.connect(self._moved)
        self._retitling = QTimer(self, singleShot=True, interval=0)
        self._retitling.timeout.connect(self._retitle)
        tabs.leaving.connect(self._keep_page)
        tabs.switched.connect(self._resume_page)
        for signal in (tabs.began, tabs.switched):
            signal.connect(self.turned)
        context.pages_deleted.connect(lambda: self._forget_ahead_in([*tabs.all, *tabs.public]))

    @cached_property
    def pane(self) -> ReaderPane:
        pane, self._is_built = ReaderPane(self._context), True
        add_question_bar(self._context, pane)
        open_links_in_tabs(self._context, pane)
        pane.closed.connect(self.close)
        pane.left.connect(self._back_to_list)
        pane.sharing.sent.connect(self.sent)
        pane.inspected.connect(self.inspected)
        pane.turned.connect(self._retitling.start)
        pane.going_back.connect(lambda: self.pages_ahead.append(pane.open_page))
        pane.moved_on.connect(lambda: self._forget_ahead_in([self._tabs.current]))
        pane.article.moved.connect(self.moved)
        return pane

    @cached_property
    def _unfetched(self) -> Notice:
        """Stands in for a page of the last run of which no copy was kept."""
        return Notice()

    @property
    def is_open(self) -> bool:
        return isinstance(self._page.guest, ReaderPane)

    @property
    def pages_ahead(self) -> list[OpenPage]:
        return self._tabs.current.pages_ahead

    def read(self, result: Result, *, take_keyboard: bool = True) -> None:
        wish = PageWish(result.url, result.title)
        if not (self.is_open and self.pane.wanted == wish):
            search = self._tabs.current.search
            self.pane.read(wish, search.query.text if search else "", preview=not take_keyboard)
        self._shown, self._source = result.identity, None
        self._page.host(self.pane)
        if take_keyboard:
            self.pane.take_keyboard()

    def read_quote(self, source: Source) -> None:
        self._open(PageWish(source.url, source.title, source.quote))
        self._source = source

    def read_typed(self, link: str) -> None:
        self._open(PageWish(link, typed=True), after_open_page=True)

    def read_file(self, path: Path) -> None:
        self._open(PageWish(str(path), clean(path.name), is_file=True))

    def forward(self) -> None:
        """Returns to the page that Back left last."""
        self._page.host(self.pane)
        self.pane.resume(self.pages_ahead.pop())
        self.pane.take_keyboard()

    def _forget_ahead_in(self, tabs: list[Tab]) -> None:
        for tab in tabs:
            tab.pages_ahead.clear()
        self.turned.emit()

    def _open(self, wish: PageWish, *, after_open_page: bool = False) -> None:
        self._source = None
        self.pane.read_next(wish) if after_open_page and self.is_open else self.pane.read(wish)
        self._page.host(self.pane)
        self.pane.take_keyboard()

    def close(self) -> None:
        source, self._source = self._source, None
        if self.is_open:
            focus = self._page.window().focusWidget()
            self._page.host(None)
            if focus and (focus is self.pane or self.pane.isAncestorOf(focus)):
                self.quote_left.emit(source) if source else self._view.setFocus()
        elif isinstance(self._page.guest, Notice):
            self._page.host(None)
        if self._is_built:
            self.pane.drop()

    def _keep_page(self) -> None:
        page, resumed = self.pane.open_page if self.is_open else None, self._resumed
        if isinstance(self._page.guest, Notice):
            page = resumed
        elif page and resumed and page.wanted == resumed.wanted and self.pane.article.is_arriving:
            page = page._replace(place=resumed.place)  # the layout has not got that far yet
        self._tabs.current.page = page

    def _retitle(self) -> None:
        self._keep_page()
        self._tabs.listed.emit()
        self.turned.emit()

    def _offer_to_fetch(self, wish: PageWish) -> None:
        self.close()
        why = f"No copy of this page was kept. Nothing has been asked of {site_of(wish.url)}."
        fetch = ("Fetch it", lambda: self._open(wish._replace(is_restored=False)))
        self._unfetched.present("file-text", wish.title or site_of(wish.url), why, [fetch])
        self._page.host(self._unfetched)

    def _resume_page(self) -> None:
        self._pause.stop()
        self._shown = next((each.identity for each in self._view.selected), "")
        self._previewing.cancel()
        self._source = None
        page = self._resumed = self._tabs.current.page
        if page and page.wanted.is_restored and not page.page:
            self._offer_to_fetch(page.wanted)
        elif page:
            self._page.host(self.pane)
            self.pane.resume(page)
        else:
            self.close()

    def _back_to_list(self) -> None:
        if self._page.is_wide:
            self._view.setFocus()
        else:
            self.pane.leave()

    def _moved(self) -> None:
        selected = self._view.selected
        if selected and [each.identity for each in selected] != [self._shown]:
            self._shown = ""
            self.close()
            self._pause.start()

    async def _preview(self) -> None:
        wanted = (await self._context.engine.config.settings()).preview and self._page.is_wide
        selected = self._view.selected
        if wanted and len(selected) == 1 and not (self._page.guest or self._view.is_grid):
            self.read(selected[0], take_keyboard=False)
