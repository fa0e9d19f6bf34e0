"""Fills the window's frame with its parts, and connects them."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from ui.completion import Completion
from ui.context import Context
from ui.history import HistoryPanel
from ui.inspector.dock import Inspector
from ui.phones.panel import PhonesPanel
from ui.pickers import Pickers
from ui.results.actions import ResultActions
from ui.results.pane import ResultsPane
from ui.searching import Searching
from ui.settings.dialog import open_settings


class Workspace(QSplitter):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.pickers = Pickers(context)
        self.pane = ResultsPane(context)
        self.phones = PhonesPanel(context)
        self.history = HistoryPanel(context)
        self.inspector = Inspector(context)
        self.searching = Searching(context, self.pane, self.pickers)
        self.completion = Completion(context, self.pickers)
        self.on_result = ResultActions(context, self.pane.view, self.phones.sending)
        self.sidebar = QSplitter(Qt.Orientation.Vertical)
        self._lay_out()
        self._connect()

    def find_words(self) -> None:
        """In history; or in the raw reply, for someone who is in the inspector."""
        words, focus = self.history.words, self.context.window.focusWidget()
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
        window = self.context.window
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
        self.restoreState(window.recall_layout("columns"))
        self.sidebar.restoreState(window.recall_layout("sidebar"))
        self.sidebar.setHidden(window.recall("sidebar-hidden") == "true")
        window.restoreState(window.recall_layout("docks"))
        # The results come first for Tab, although the sidebar stands to their left.
        window.tab_regions += [self.pane, self.sidebar, self.inspector, self.context.toast]

    def _connect(self) -> None:
        context, window, sending = self.context, self.context.window, self.phones.sending
        query = window.bar.query
        window.bar.send.setMenu(self.phones.engines)
        window.bar.settings_wanted.connect(lambda: context.run(open_settings(context)))
        window.file_dropped.connect(lambda name: self.inspector.classify(Path(name)))
        window.link_dropped.connect(sending.send_link)
        window.closing.connect(self._remember)
        query.sent.connect(lambda: sending.send_typed(query.text()))
        query.left.connect(self._enter_results)
        self.pane.view.left.connect(query.setFocus)
        self.pane.chips.inspected.connect(self.inspector.inspect)
        self.on_result.explained.connect(self.inspector.explain)
        self.searching.for_phone.connect(sending.send_typed)
        self.searching.changed.connect(lambda: self.inspector.follow(self.searching.outcome))
        self.history.reopened.connect(self.searching.reopen)
        self.history.forgotten.connect(self.searching.forget)
        window.activated.connect(context.history_changed)  # the command line may have added some

    def _enter_results(self) -> None:
        if self.pane.view.isVisible() and self.pane.view.rows.items:
            self.pane.view.setFocus()
        else:
            self.pane.notice.focus_first_button()

    def _remember(self) -> None:
        window = self.context.window
        window.memory.setValue("columns", self.saveState())
        window.memory.setValue("sidebar", self.sidebar.saveState())
        window.memory.setValue("sidebar-hidden", str(self.sidebar.isHidden()).lower())
        window.memory.setValue("docks", window.saveState())
