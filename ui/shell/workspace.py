"""Fills the window's frame with its parts, and connects them."""

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine.base.errors import UsageError
from engine.base.links import site_of
from engine.base.remedies import for_the_window
from engine.base.text import clean, shorten
from engine.core import Engine
from engine.model.result import Result
from ui.browsing import Browsing
from ui.context import Context
from ui.history.forgetting import Forgetting
from ui.history.page import HistoryPage
from ui.inspector.page import Inspector
from ui.kit.tool import Tool
from ui.kit.widgets import announce, tip
from ui.phones.bar import DeviceBar
from ui.phones.desk import Desk
from ui.phones.page import PhonesPage
from ui.reader.pane import ReaderPane
from ui.results.actions import ResultActions
from ui.results.details import ResultDetails
from ui.results.pane import ResultsPane
from ui.results.presenter import Presenter
from ui.results.verdict_line import VerdictLine
from ui.shell.browser import open_in_browser
from ui.shell.completion import Completion
from ui.shell.connecting import Connecting
from ui.shell.footer import Footer
from ui.shell.menus import listed_actions
from ui.shell.pages import Pages, RailPage
from ui.shell.palette import Palette
from ui.shell.pickers import Pickers
from ui.shell.reading import ReadingBeside
from ui.shell.saved_page import SavedSplit
from ui.shell.search_page import SearchPage
from ui.shell.send_button import SendButton
from ui.shell.side_buttons import SideButtons
from ui.shell.window import Window


class Workspace(QObject):
    def __init__(self, window: Window, engine: Engine) -> None:
        super().__init__(window)
        self.frame = window
        self.context = context = Context(engine, window.memory, window)
        context.private = window.bar.private.isChecked()
        self.browsing = Browsing(context)
        self.pickers = Pickers(context)
        self.verdicts = VerdictLine(engine.catalog)
        self.pane = ResultsPane(context)
        self.presenter = Presenter(context, self.browsing, self.pane)
        self.on_result = ResultActions(context, self.pane.view)
        self.completion = Completion(context, window.bar.query, self.pickers)
        self.connecting = Connecting(context, window.bar.query, self.pickers)
        self.forgetting = Forgetting(context, window)
        self.phones = Desk(context, window)
        self.inspector = Inspector(context, window.bar.query.text)
        self._passages = Tool("text-quote", "Passages", self.browsing.find_passages, scale=0.95)
        self._passages.setToolTip(
            tip("Read the first five pages, and show the best passage of each")
        )
        self.search_page = SearchPage(
            window, self.pickers, self._passages, self.verdicts, self.pane, lambda: self.details
        )
        self.reading = ReadingBeside(context, self.browsing, self.search_page, self.pane.view)
        self._lay_out()
        self._connect_bar()
        self._connect_results()
        self._connect_browsing()
        self.browsing.review_settings()

    @cached_property
    def details(self) -> ResultDetails:
        return ResultDetails(self.on_result, self.pane, self.context.engine.catalog)

    @cached_property
    def history(self) -> HistoryPage:
        page = HistoryPage(self.context)
        page.reopened.connect(self.browsing.reopen)
        page.forgotten.connect(self.forgetting.forget)
        page.clear_wanted.connect(self.forgetting.clear.trigger)
        page.search_wanted.connect(lambda: self.pages.go_to("Search"))
        return page

    @cached_property
    def phones_page(self) -> PhonesPage:
        return PhonesPage(self.context, self.phones)

    @cached_property
    def saved(self) -> SavedSplit:
        page = SavedSplit(self.context, self.frame)
        page.list.search_wanted.connect(lambda: self.pages.go_to("Search"))
        page.reader.sent.connect(self.phones.sending.send_link)
        page.reader.inspected.connect(self.inspector.inspect)
        return page

    @property
    def reader(self) -> ReaderPane | None:
        """The one that is on the screen."""
        if self.pages.name == "Saved":
            return self.saved.reader if self.saved.reader.isVisible() else None
        return self.reading.pane if self.pages.name == "Search" and self.reading.is_open else None

    def search(self, *, fresh: bool = False) -> None:
        """Search for what is in the query box."""
        try:
            query = self.pickers.query(self.frame.bar.query.text())
        except UsageError as error:
            self.context.complain(str(error))
        else:
            self.browsing.start(query, self.pickers.plan, fresh=fresh)

    def search_for(self, text: str) -> None:
        self.frame.bar.query.setText(text)
        self.frame.bar.query.setFocus()
        self.search()

    def search_in_browser(self) -> None:
        """An address is opened, and anything else is searched for."""
        self.completion.stop()
        self.context.run(open_in_browser(self.context, self.frame.bar.query.text()))

    def refresh(self) -> None:
        if self.browsing.search:
            self.browsing.repeat(fresh=True)
        else:
            self.search(fresh=True)

    def back(self) -> None:
        if self.reader:
            self.reader.back()
        elif self.pages.name != "Search":
            self.pages.go_to("Search")
        else:
            self.browsing.back()

    def escape(self) -> None:
        """Closes or stops one thing: whatever is on top."""
        if palette := next((e for e in self.frame.findChildren(Palette) if e.isVisible()), None):
            palette.dismiss()
        elif self.completion.dismiss() or (self.reader and self.reader.finder.dismiss()):
            return
        elif self.reader:
            self.reader.closed.emit()
        elif self.browsing.busy:
            self.browsing.cancel()
        elif self.pages.name != "Search":
            self.pages.go_to("Search")
        elif self.search_page.guest:
            self._close_guest()
        else:
            self.footer.clear()
            self.pane.view.clearSelection()

    def find_words(self) -> None:
        """In what is being read: a page, a raw reply or the saved pages. Else in history."""
        if self.reader and not (self.pages.name == "Saved" and not self.reader.article.hasFocus()):
            self.reader.finder.open()
        elif self.pages.name == "Saved":
            self.saved.enter()
        elif not self.inspector.find_words():
            self.pages.go_to("History")

    def open_palette(self) -> None:
        Palette(
            self.frame,
            listed_actions(self.frame),
            "Result" if self.pane.view.selected else "Search",
        )

    def open_settings(self, page: str = "") -> None:
        from ui.settings.dialog import open_settings  # a tenth of the window's code, seldom needed

        self.context.run(open_settings(self.context, self.frame, page))

    def toggle_inspector(self) -> None:
        if self.search_page.guest is self.inspector and self.pages.name == "Search":
            self._close_guest()
        else:
            self.pages.turn_to("Search")
            self.search_page.host(self.inspector)

    def _lay_out(self) -> None:
        window, query = self.frame, self.frame.bar.query
        self._back = Tool("arrow-left", "Back", self.back, labelled=False)
        self._forward = Tool("arrow-right", "Forward", self.browsing.forward, labelled=False)
        browser = Tool("globe", "Search in the browser", self.search_in_browser, labelled=False)
        self.send = SendButton(query, self.pane.view, self.on_result)
        window.bar.surround((self._back, self._forward), (self.pickers.backend, browser, self.send))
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
        self.pages.turn_to("Search")
        devices = DeviceBar(self.phones.model)
        devices.page_wanted.connect(lambda: self.pages.go_to("Phones"))
        self.footer = Footer(devices)
        window.body.addWidget(self.pages, 1)
        window.body.addWidget(self.footer)
        window.tab_regions += [self.pages, self.footer, window.rail]
        self.inspector.setParent(self.search_page)
        self.inspector.hide()
        self._show_trail()

    def _pages(self) -> dict[str, RailPage]:
        def inspector() -> QWidget:
            if self.search_page.guest is self.inspector:
                self.search_page.host(None)
            return self.inspector

        def find_in_history() -> None:
            self.history.words.setFocus()
            self.history.words.selectAll()

        return {
            "Search": RailPage(
                "search", "s&earch", ("Ctrl+1",), lambda: self.search_page, self._enter_search
            ),
            "History": RailPage(
                "history", "&history", ("Ctrl+H", "Ctrl+2"), lambda: self.history, find_in_history
            ),
            "Saved": RailPage(
                "bookmark",
                "&saved pages",
                ("Ctrl+J", "Ctrl+3"),
                lambda: self.saved,
                lambda: self.saved.enter(),
            ),
            "Phones": RailPage(
                "smartphone",
                "&phones",
                ("Ctrl+P", "Ctrl+4"),
                lambda: self.phones_page,
                lambda: self.phones_page.enter(),
            ),
            "Inspect": RailPage(
                "scan-search",
                "the &inspector",
                ("Ctrl+Shift+I", "Ctrl+5"),
                inspector,
                self.inspector.enter,
            ),
        }

    def _connect_bar(self) -> None:
        context, window, query, sending = (
            self.context,
            self.frame,
            self.frame.bar.query,
            self.phones.sending,
        )
        context.told.connect(self.footer.tell)
        window.bar.private.toggled.connect(self._set_private)
        window.file_dropped.connect(lambda name: self.inspector.classify(Path(name)))
        window.link_dropped.connect(sending.send_link)
        window.closing.connect(context.closing)
        window.activated.connect(context.history_changed)  # the command line may have added some
        window.activated.connect(self.phones.look_for_others)
        self.phones.screenshots.triggered.connect(lambda: self.pages.turn_to("Phones"))
        query.searched.connect(self.search)
        query.sent.connect(lambda: sending.send_typed(query.text()))
        query.left.connect(self._enter_results)
        query.textEdited.connect(
            self.pane.view.put_selection_aside
        )  # the button then sends the query
        self.pickers.picked.connect(self._search_again)
        self.verdicts.inspected.connect(self.inspector.inspect)
        self.verdicts.retried.connect(self.browsing.retry)
        self.inspector.wanted.connect(self._show_inspector)
        SideButtons(window, self.back, self.browsing.forward)

    def _connect_results(self) -> None:
        query, sending = self.frame.bar.query, self.phones.sending
        self.presenter.settings_wanted.connect(self.open_settings)
        self.presenter.query_wanted.connect(self.frame.focus_query)
        self.presenter.search_wanted.connect(self.search_for)
        self.presenter.browser_wanted.connect(self.search_in_browser)
        self.pane.view.left.connect(query.setFocus)
        self.pane.view.left.connect(self.pane.view.clearSelection)
        self.pane.view.typed.connect(query.continue_with)
        self.on_result.explained.connect(self.inspector.explain)
        self.on_result.read_wanted.connect(self._read)
        self.reading.sent.connect(sending.send_link)
        self.reading.inspected.connect(self.inspector.inspect)
        self.completion.read_wanted.connect(self._read_typed)
        self.on_result.sent.connect(sending.send_links)
        self.on_result.qr_wanted.connect(sending.show_qr)
        self.on_result.site_wanted.connect(self._search_site)
        self.forgetting.forgotten.connect(self._forget)

    def _connect_browsing(self) -> None:
        browsing = self.browsing
        browsing.for_phone.connect(self.phones.sending.send_typed)
        browsing.for_browser.connect(self._open_bang)
        browsing.began.connect(self._search_began)
        browsing.reopened.connect(self._search_reopened)
        for signal in (browsing.changed, browsing.reranked):
            signal.connect(self._search_changed)

    def _show_inspector(self) -> None:
        if not self.inspector.isVisible():
            self.toggle_inspector()

    def _read(self, result: Result) -> None:
        self.pages.turn_to("Search")
        if result.image:
            self.search_page.host(self.details)
        else:
            self.reading.read(result)

    def _read_typed(self, link: str) -> None:
        self.pages.turn_to("Search")
        self.reading.read_typed(link)

    def _open_bang(self, link: str) -> None:
        self.context.tell(f"Opening {site_of(link)} in the browser.")
        self.context.browse(link)

    def _search_site(self, site: str) -> None:
        if search := self.browsing.search:
            words = (each for each in search.typed.split() if not each.startswith("site:"))
            self.search_for(f"{' '.join(words)} site:{site}")

    def _forget(self, search: int | None) -> None:
        self.pane.pictures.forget()
        if self.browsing.forget(search):
            self.frame.bar.query.clear()

    def _search_again(self) -> None:
        if self.browsing.search and self.frame.bar.query.text().strip():
            self.search()

    def _search_began(self) -> None:
        self.reading.close()
        if search := self.browsing.search:
            self.footer.clear()
            self.pickers.show_type(search.query.type)
            if self.pages.name != "Inspect":
                self.pages.turn_to("Search")
            if self.search_page.guest is not self.inspector or not self.search_page.is_wide:
                self.search_page.host(None)
        self._name_window()

    def _search_changed(self) -> None:
        outcome = self.browsing.outcome
        self.verdicts.follow(outcome)
        self.inspector.follow(outcome)
        self._show_trail()
        if outcome and outcome.done:
            announce(self.verdicts, for_the_window(outcome.message))

    def _search_reopened(self) -> None:
        if outcome := self.browsing.outcome:
            self.pages.turn_to("Search")
            self.completion.stop()
            if not self.browsing.made_at:  # an old search's filters are not taken over
                self.pickers.show_filters(outcome.query)
            self.frame.bar.query.setText(outcome.search.typed)
            if outcome.results and (self.browsing.made_at or self.pane.view.selected):
                self.pane.view.setFocus()

    def _show_trail(self) -> None:
        self._back.setEnabled(bool(self.browsing.behind))
        self._forward.setEnabled(bool(self.browsing.ahead))
        self._passages.setVisible(self.browsing.has_pages)

    def _set_private(self, on: bool) -> None:
        self.context.private = on
        self.connecting.follow_private_mode()
        if on:
            self.browsing.go_private()
            self._name_window()
        else:
            self.browsing.leave_private()

    def _name_window(self) -> None:
        # Task bars and activity trackers keep window titles, so a private query stays out of it.
        search = None if self.context.private else self.browsing.search
        title = shorten(clean(search.query.text), 60).replace("[*]", "[*][*]") if search else ""
        self.frame.setWindowTitle(f"{title} – Seekpane" if title else "Seekpane")

    def _close_guest(self) -> None:
        self.search_page.host(None)
        self._enter_search()

    def _enter_search(self) -> None:
        (
            self.pane.view
            if self.pane.view.selected and self.pane.isVisible()
            else self.frame.bar.query
        ).setFocus()

    def _enter_results(self) -> None:
        self.pages.turn_to("Search")
        if not self.pane.isVisible():
            self.search_page.host(None)
        if self.pane.has_rows and self.pane.view.rows.items:
            self.pane.view.setFocus()
        else:
            self.pane.notice.focus_first_button()
