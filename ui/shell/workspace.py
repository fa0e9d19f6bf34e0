"""Fills the window's frame with its parts, and connects them."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from engine.base.errors import UsageError
from engine.base.text import clean, shorten
from engine.core import Engine
from ui.browsing import Browsing
from ui.context import Context
from ui.history.panel import HistoryPanel
from ui.inspector.dock import Inspector
from ui.phones.panel import PhonesPanel
from ui.results.actions import ResultActions
from ui.results.pane import ResultsPane
from ui.results.presenter import Presenter
from ui.settings.dialog import open_settings
from ui.shell.completion import Completion
from ui.shell.pickers import Pickers
from ui.shell.toast import Toast
from ui.shell.window import Window


class Workspace(QSplitter):
    def __init__(self, window: Window, engine: Engine) -> None:
        super().__init__()
        self.frame = window
        self.context = context = Context(engine, window.memory, window)
        context.private = window.bar.private.isChecked()
        self.toast = Toast(window)
        self.browsing = Browsing(context)
        self.pickers = Pickers(context, window.bar)
        self.pane = ResultsPane(context)
        self.presenter = Presenter(context, self.browsing, self.pane)
        self.phones = PhonesPanel(context)
        self.history = HistoryPanel(context)
        self.inspector = Inspector(context, window.bar.query.text)
        self.completion = Completion(context, window.bar.query, self.pickers)
        self.on_result = ResultActions(context, self.pane.view)
        self.sidebar = QSplitter(Qt.Orientation.Vertical)
        self._lay_out()
        self._connect()
        self.browsing.review_settings()

    def search(self, *, fresh: bool = False) -> None:
        """Search for what is in the query box."""
        try:
            query = self.pickers.query(self.frame.bar.query.text())
        except UsageError as error:
            self.context.complain(str(error))
        else:
            self.browsing.start(query, self.frame.bar.backend.value, fresh=fresh)

    def refresh(self) -> None:
        if self.browsing.search:
            self.browsing.repeat(fresh=True)
        else:
            self.search(fresh=True)

    def find_words(self) -> None:
        """In history; or in the raw reply, for someone who is in the inspector."""
        words, focus = self.history.words, self.frame.focusWidget()
        if focus and self.inspector.isAncestorOf(focus) and self.inspector.panel.attempt:
            details = self.inspector.panel.details
            details.setCurrentWidget(details.raw)
            words = details.raw.words
        else:
            self.sidebar.show()
        words.setFocus()
        words.selectAll()

    def show_phones(self) -> None:
        self.sidebar.show()
        self.phones.view.setFocus()

    def _lay_out(self) -> None:
        window = self.frame
        self.sidebar.setObjectName("sidebar")
        self.sidebar.setMinimumWidth(190)
        for splitter, parts in (
            (self.sidebar, (self.phones, self.history)),
            (self, (self.sidebar, self.pane)),
        ):
            for part in parts:
                splitter.addWidget(part)
            splitter.setChildrenCollapsible(False)
            splitter.setStretchFactor(1, 1)
        self.sidebar.setSizes([200, 400])
        self.setSizes([min(250, window.width() // 4), 600])
        window.body.addWidget(self)
        window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self.inspector)
        window.resizeDocks([self.inspector], [window.height() * 2 // 5], Qt.Orientation.Vertical)
        self.inspector.hide()
        self.restoreState(window.memory.layout("columns"))
        self.sidebar.restoreState(window.memory.layout("sidebar"))
        self.sidebar.setHidden(window.memory.text("sidebar-hidden") == "true")
        window.restoreState(window.memory.layout("docks"))
        # The results come first for Tab, although the sidebar stands to their left.
        window.tab_regions += [self.pane, self.sidebar, self.inspector, self.toast]

    def _connect(self) -> None:
        context, window, browsing = self.context, self.frame, self.browsing
        query, sending = window.bar.query, self.phones.sending
        context.told.connect(self.toast.pop)
        window.bar.send.setMenu(self.phones.engines)
        window.bar.private.toggled.connect(self._set_private)
        window.bar.settings_wanted.connect(lambda: context.run(open_settings(context, window)))
        window.file_dropped.connect(lambda name: self.inspector.classify(Path(name)))
        window.link_dropped.connect(sending.send_link)
        window.closing.connect(context.closing)
        window.closing.connect(self._remember)
        window.activated.connect(context.history_changed)  # the command line may have added some
        query.searched.connect(self.search)
        query.sent.connect(lambda: sending.send_typed(query.text()))
        query.left.connect(self._enter_results)
        self.pickers.picked.connect(self._search_again)
        self.presenter.settings_wanted.connect(window.bar.settings_wanted)
        self.presenter.query_wanted.connect(window.focus_query)
        self.pane.view.left.connect(query.setFocus)
        self.pane.chips.inspected.connect(self.inspector.inspect)
        self.on_result.explained.connect(self.inspector.explain)
        self.on_result.sent.connect(sending.send_link)
        self.on_result.qr_wanted.connect(sending.show_qr)
        browsing.for_phone.connect(sending.send_words)
        browsing.began.connect(self._search_began)
        browsing.reopened.connect(self._search_reopened)
        for signal in (browsing.changed, browsing.reranked):
            signal.connect(lambda: self.inspector.follow(browsing.outcome))
        self.history.reopened.connect(browsing.reopen)
        self.history.forgotten.connect(self._forget)

    def _forget(self, search: int | None) -> None:
        if self.browsing.forget(search):
            self.frame.bar.query.clear()

    def _search_again(self) -> None:
        if self.browsing.search and self.frame.bar.query.text().strip():
            self.search()

    def _search_began(self) -> None:
        if self.browsing.search:
            self.toast.hide()
        self._name_window()

    def _search_reopened(self) -> None:
        if outcome := self.browsing.outcome:
            self.frame.bar.query.setText(outcome.search.typed)
            if outcome.results:
                self.pane.view.setFocus()

    def _set_private(self, on: bool) -> None:
        self.context.private = on
        if on:
            self.browsing.go_private()
            self._name_window()

    def _name_window(self) -> None:
        # Task bars and activity trackers keep window titles, so a private query stays out of it.
        search = None if self.context.private else self.browsing.search
        title = shorten(clean(search.query.text), 60).replace("[*]", "[*][*]") if search else ""
        self.frame.setWindowTitle(f"{title} – Seekpane" if title else "Seekpane")

    def _enter_results(self) -> None:
        if self.pane.view.isVisible() and self.pane.view.rows.items:
            self.pane.view.setFocus()
        else:
            self.pane.notice.focus_first_button()

    def _remember(self) -> None:
        window = self.frame
        window.memory.keep("columns", self.saveState())
        window.memory.keep("sidebar", self.sidebar.saveState())
        window.memory.keep("sidebar-hidden", str(self.sidebar.isHidden()).lower())
        window.memory.keep("docks", window.saveState())
