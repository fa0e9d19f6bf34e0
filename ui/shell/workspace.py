"""Fills the window's frame with its parts. `wiring.py` connects them."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.base.errors import UsageError
from engine.base.links import is_web_link
from engine.base.typed_links import is_address
from engine.core import Engine
from ui.answers.panel import AnswerPanel
from ui.context import Context
from ui.history.forgetting import Forgetting
from ui.inspector.page import Inspector
from ui.kit.tool import Tool
from ui.kit.widgets import tip
from ui.library.backup import BackupActions
from ui.phones.bar import DeviceBar
from ui.phones.desk import Desk
from ui.reader.pane import ReaderPane
from ui.results.actions import ResultActions
from ui.results.details import ResultDetails
from ui.results.pane import ResultsPane
from ui.results.presenter import Presenter
from ui.results.tools import ResultTools
from ui.results.verdict_line import VerdictLine
from ui.shell.browser import open_in_browser
from ui.shell.completion import Completion
from ui.shell.connecting import Connecting
from ui.shell.footer import Footer
from ui.shell.links_in_tabs import open_links_in_tabs
from ui.shell.menus import listed_actions, listed_under
from ui.shell.pages import PageId, Pages, RailPage
from ui.shell.palette import Palette
from ui.shell.pickers import Pickers
from ui.shell.reading import ReadingBeside
from ui.shell.search_page import SearchPage
from ui.shell.send_button import SendButton
from ui.shell.whole_window import WholeWindow
from ui.shell.window import Window
from ui.tabs.session import Session
from ui.tabs.tab import Tab
from ui.tabs.tabs import Tabs

if TYPE_CHECKING:  # a page's code is loaded when it is first shown
    from ui.history.page import HistoryPage
    from ui.phones.page import PhonesPage
    from ui.shell.notes_page import NotesSplit
    from ui.shell.saved_page import SavedSplit


class Workspace(QObject):
    back_wanted = Signal()
    kept_page_wanted = Signal(object, str)  # a Recalled, and the words that found it

    def __init__(self, window: Window, engine: Engine) -> None:
        super().__init__(window)
        self.frame = window
        self.context = context = Context(engine, window.memory, window)
        self.tabs = Tabs(context, private=window.bar.private.isChecked())
        self.pickers = Pickers(context)
        self.verdicts = VerdictLine(engine.catalog)
        self.pane = ResultsPane(context)
        self.presenter = Presenter(context, self.tabs, self.pane)
        self.on_result = ResultActions(context, self.pane.view)
        self.completion = Completion(context, window.bar.query, self.pickers)
        self.connecting = Connecting(context, window.bar.query, self.pickers)
        self.forgetting = Forgetting(context, window, lambda: self.session.remember_tabs())
        self.backup = BackupActions(context, window)
        self.phones = Desk(context, window)
        self.inspector = Inspector(context, window.bar.query.text)
        self.answers = AnswerPanel(context, self.tabs, lambda: self.pane.is_held)
        self._quotes = Tool("quote", "Quotes", self.find_quotes, scale=0.95)
        self._quotes.setToolTip(tip("Read the first five pages, and quote what answers the query"))
        self.search_page = SearchPage(
            window,
            self.tabs,
            self.pickers,
            self._quotes,
            self.verdicts,
            self.pane,
            self.answers,
            lambda: self.result_tools,
            lambda: self.details,
        )
        self.reading = ReadingBeside(context, self.tabs, self.search_page, self.pane.view)
        self._lay_out()
        self.whole_window = WholeWindow(window, self.footer)
        self.session = Session(context, self.tabs)

    @property
    def tab(self) -> Tab:
        return self.tabs.current

    @property
    def shown_reader(self) -> ReaderPane | None:
        """The reader that is on the screen, if any."""
        if split := self._shown_split:
            return split.reader if split.reader.isVisible() else None
        is_shown = self.pages.shown is PageId.SEARCH and self.reading.is_open
        return self.reading.pane if is_shown else None

    @property
    def _shown_split(self) -> "NotesSplit | SavedSplit | None":
        """The page on the screen, if it has a reader of its own."""
        if self.pages.shown is PageId.SAVED:
            return self.saved
        return self.notes if self.pages.shown is PageId.NOTES else None

    @cached_property
    def result_tools(self) -> ResultTools:
        return ResultTools(self.context, self.on_result, self.pane.view.rows)

    @cached_property
    def details(self) -> ResultDetails:
        return ResultDetails(self.context, self.on_result, self.pane)

    @cached_property
    def history(self) -> "HistoryPage":
        from ui.history.page import HistoryPage

        page = HistoryPage(self.context, self.forgetting)
        page.reopened.connect(lambda search, made_at: self.tab.reopen(search, made_at))
        page.page_wanted.connect(self.kept_page_wanted)
        page.search_wanted.connect(lambda: self.pages.go_to(PageId.SEARCH))
        return page

    @cached_property
    def phones_page(self) -> "PhonesPage":
        from ui.phones.page import PhonesPage

        return PhonesPage(self.context, self.phones)

    @cached_property
    def notes(self) -> "NotesSplit":
        from ui.shell.notes_page import NotesSplit

        page = NotesSplit(self.context, self.frame)
        self._join(page)
        return page

    @cached_property
    def saved(self) -> "SavedSplit":
        from ui.shell.saved_page import SavedSplit

        page = SavedSplit(self.context, self.frame)
        self._join(page)
        return page

    def search(self, *, fresh: bool = False) -> None:
        """Searches for what is in the query box, or reads it if it is an address."""
        if not is_address(text := self.frame.bar.query.text().strip()):
            self.ask_services(fresh=fresh)
        elif is_web_link(text):
            self.tab.cancel()
            self.pages.turn_to(PageId.SEARCH)
            self.reading.read_typed(text)
        else:
            self.context.complain("That address is not valid, so nothing was sent. Check its host.")

    def ask_services(self, *, fresh: bool = False) -> None:
        try:
            query = self.pickers.query(self.frame.bar.query.text())
        except UsageError as error:
            self.context.complain(str(error))
        else:
            self.tab.start(query, self.pickers.plan, fresh=fresh)

    def search_for(self, text: str) -> None:
        self.frame.bar.query.setText(text)
        self.frame.bar.query.setFocus()
        self.search()

    def search_in_browser(self) -> None:
        """Opens the typed address in the browser, or searches there for the typed words."""
        self.completion.stop()
        self.context.run(open_in_browser(self.context, self.frame.bar.query.text()))

    def find_quotes(self) -> None:
        if self.tab.search:
            self.pages.turn_to(PageId.SEARCH)
        if self.tab.has_pages or self.tab.expects_pages:
            self.reading.close()
            self.search_page.host(None)
        self.tab.find_quotes()
        self.answers.take_keyboard()

    def forward(self) -> None:
        if (split := self._shown_split) and split.pages_ahead:
            split.forward()
        elif self.reading.pages_ahead:
            self.pages.turn_to(PageId.SEARCH)
            self.reading.forward()
        else:
            self.tab.forward()

    def refresh(self) -> None:
        """Fetches the page again if it has the keyboard or the whole tab; else searches again."""
        reader = self.shown_reader
        if reader and (reader.has_keyboard() or not (self._shown_split or self.tab.search)):
            reader.fetch_again()
            reader.take_keyboard()
        elif self.tab.search:
            self.tab.repeat(fresh=True)
        else:
            self.search(fresh=True)

    def open_palette(self) -> None:
        first_menu = "Result" if self.pane.view.selected else "Search"
        actions = list(listed_actions(self.frame))
        if reader := self.shown_reader:
            actions += listed_under("Reader", reader.usable_actions)
            first_menu = "Reader" if reader.has_keyboard() else first_menu
        Palette(self.frame, actions, first_menu)

    def open_settings(self, page: str = "") -> None:
        from ui.settings.dialog import open_settings  # a tenth of the window's code, seldom needed

        self.context.run(open_settings(self.context, self.frame, page))

    def enter_search(self) -> None:
        has_place = self.pane.view.selected and self.pane.isVisible()
        (self.pane.view if has_place else self.frame.bar.query).setFocus()

    def show_trail(self) -> None:
        self._back.setEnabled(bool(self.tab.trail.behind) or self.reading.is_open)
        pages_ahead = ((split := self._shown_split) and split.pages_ahead) or self.tab.pages_ahead
        self._forward.setEnabled(bool(self.tab.trail.ahead or pages_ahead))
        # It stays during a search, because showing it again would hold up the first rows.
        self._quotes.setVisible(self.tab.has_pages or self.tab.expects_pages)

    def test_links(self, links: str = "") -> None:
        self.pages.turn_to(PageId.PHONES)
        self.phones_page.test_list(links)

    def _join(self, page: "NotesSplit | SavedSplit") -> None:
        page.list.search_wanted.connect(lambda: self.pages.go_to(PageId.SEARCH))
        open_links_in_tabs(self.context, page.reader)
        page.reader.sharing.sent.connect(self.phones.sending.send_link)
        page.reader.inspected.connect(self.inspector.inspect)
        # All tabs share its reader, so what a private one has read there goes with that tab.
        self.tabs.switched.connect(lambda before: page.empty_reader() if before.private else None)
        for signal in (page.reader.turned, page.reader.closed):
            signal.connect(self.show_trail)

    def _lay_out(self) -> None:
        window, query = self.frame, self.frame.bar.query
        self._back = Tool("arrow-left", "Back", self.back_wanted.emit, labelled=False)
        self._forward = Tool("arrow-right", "Forward", self.forward, labelled=False)
        browser = Tool("globe", "Search in the browser", self.search_in_browser, labelled=False)
        self.send = SendButton(query, self.pane.view, self.on_result)
        window.bar.surround((self._back, self._forward), (self.pickers.backend, browser, self.send))
        self._spare = (self._forward, browser, self.send)  # each has a key, and is in a menu
        window.resized.connect(self._fit_bar)
        self._fit_bar()
        private = Tool("venetian-mask", "Private mode", window.bar.private.trigger, look="rail")
        private.setCheckable(True)
        private.setChecked(window.bar.private.isChecked())
        window.bar.private.toggled.connect(private.setChecked)
        bottom = (
            Tool("command", "All actions", self.open_palette, look="rail"),
            private,
            Tool("settings", "Settings", self.open_settings, look="rail"),
        )
        self.pages = Pages(window, self._pages(), bottom)
        self.pages.currentChanged.connect(lambda: self.send.follow_page(self.pages.shown))
        self.pages.turn_to(PageId.SEARCH)
        self.footer = Footer(DeviceBar(self.phones.model))
        window.body.addWidget(self.pages, 1)
        window.body.addWidget(self.footer)
        window.tab_regions += [self.pages, self.footer, window.rail]
        self.inspector.setParent(self.search_page)
        self.inspector.hide()
        self.pages.currentChanged.connect(self.show_trail)
        self.show_trail()

    def _fit_bar(self) -> None:
        """In a cramped window the buttons give way to the query box."""
        self.pickers.backend.keep_short(self.frame.is_cramped)
        for each in self._spare:
            each.setHidden(self.frame.is_cramped)

    def _pages(self) -> dict[PageId, RailPage]:
        def inspector() -> QWidget:
            if self.search_page.guest is self.inspector:
                self.search_page.host(None)
            return self.inspector

        def find_in_history() -> None:
            self.history.words.setFocus()
            self.history.words.selectAll()

        return {
            PageId.SEARCH: RailPage(lambda: self.search_page, self.enter_search),
            PageId.HISTORY: RailPage(lambda: self.history, find_in_history),
            PageId.SAVED: RailPage(lambda: self.saved, lambda: self.saved.enter()),
            PageId.NOTES: RailPage(lambda: self.notes, lambda: self.notes.enter()),
            PageId.PHONES: RailPage(lambda: self.phones_page, lambda: self.phones_page.enter()),
            PageId.INSPECT: RailPage(inspector, self.inspector.enter),
        }
