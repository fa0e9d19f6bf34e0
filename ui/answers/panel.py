"""The current tab's quotes, or the offer of them: beside the list, or above it if narrow."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from engine.answers.terms import reads_as_question
from engine.model.findings import AnswerStatus
from ui.answers.quotes import Quotes
from ui.context import Context
from ui.kit import keys, theme
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import UNLIMITED, Label, Line, box, column, heading, row
from ui.tabs.tabs import Tabs

SHARE_ABOVE = 0.5  # of the page's height, at most


class AnswerPanel(QFrame):
    asked = Signal()

    def __init__(self, context: Context, tabs: Tabs, list_is_held: Callable[[], bool]) -> None:
        super().__init__()
        self._tabs, self._list_is_held = tabs, list_is_held
        self._room: int | None = None  # the height that it shares with the list, if it is above it
        self._has_opened = False  # to its height above the list
        self.quotes = Quotes(context)
        self.tally = Line(scale=theme.SMALL)
        self._stop = Tool("circle-stop", "Stop", self._stop_reading, scale=theme.SMALL)
        self._again = Tool("rotate-cw", "Read again", self.asked.emit, scale=theme.SMALL)
        close = Tool("x", "Close the quotes", self._close, labelled=False, scale=theme.SMALL)
        title = (heading("From the pages"), self.tally, self._stop, self._again, close)
        self._head = box(row(*title, margins=(2, 0, 8, 0), stretch=[0, 1]))
        self._ask_question = Tool("quote", "Find the answer", self.asked.emit, look="primary")
        self._ask = Tool("quote", "Quote the pages", self.asked.emit, look="outline")
        self._how = Label(
            f"{keys.named('Ctrl+E')} reads the first five pages, and quotes what they say.", "muted"
        )
        offer = (self._ask_question, self._ask, self._how)
        self._offer = box(row(*offer, margins=(2, 2, 12, 2), spacing=12, stretch=[0, 0, 1]))
        self._rule = box(row(), "status")
        self._rule.setFixedHeight(1)
        parts = (self._offer, self._head, self.quotes, self._rule)
        self._column = column(*parts, spacing=4, stretch=[0, 0, 1])
        self._column.addStretch()
        self.setLayout(self._column)
        for signal in (tabs.began, tabs.switched):
            signal.connect(self._start_afresh)
        for signal in (tabs.changed, tabs.quoted):
            signal.connect(self._present)

    def place(self, room: int | None) -> None:
        """Fills the side, or with `room` takes a part of that height above the list."""
        if room != self._room:
            self._room, self._has_opened = room, False
        self._column.setContentsMargins(*((4, 0, 0, 6) if room else (20, 12, 8, 8)))
        self._present()

    def take_keyboard(self) -> None:
        """While pages are read, no quote is selected, so that a better one may still come first."""
        if self.quotes.isVisible():
            is_busy = self._tabs.current.quoting.busy
            self.quotes.setFocus() if is_busy else self.quotes.take_keyboard()

    def _stop_reading(self) -> None:
        self._tabs.current.quoting.stop()

    def _close(self) -> None:
        self.quotes.left.emit()
        self._tabs.current.quoting.show(None)

    def _start_afresh(self) -> None:
        self.quotes.clear()
        self._has_opened = False
        self._present()

    def _present(self) -> None:
        tab = self._tabs.current
        quoting, findings = tab.quoting, tab.quoting.findings
        is_question = bool(tab.search and reads_as_question(tab.search.query.text))
        is_offered = (tab.has_pages or tab.expects_pages) and (is_question or not self._room)
        if (
            not findings
            and (focus := self.window().focusWidget())
            and self.quotes.isAncestorOf(focus)
        ):
            self.quotes.left_upwards.emit()
        self._ask_question.setVisible(is_question)
        self._ask.setVisible(not is_question)
        self._offer.setVisible(not findings)
        self._rule.setVisible(bool(findings and self._room))
        for part in (self._head, self.quotes):
            part.setVisible(bool(findings))
        if findings:
            self.quotes.present(findings, busy=quoting.busy, unfinished=quoting.is_unfinished)
            tally = findings.tally if findings.pages or findings.awaited else ""
            self.tally.setText(f"Stopped: {tally}" if tally and quoting.is_unfinished else tally)
            has_failed = quoting.is_unfinished or findings.status is AnswerStatus.UNAVAILABLE
            self._stop.setVisible(quoting.busy)
            self._again.setVisible(has_failed and not quoting.busy)
        else:
            self.quotes.clear()
        if self.parentWidget():
            self.setVisible(bool(findings) or is_offered)
        self._fit()

    def _fit(self) -> None:
        """Above the list, it takes its room at once, so that arriving quotes move no row."""
        quoting = self._tabs.current.quoting
        if not (self._room and quoting.findings):
            self._has_opened = False
            self.setMinimumHeight(0)
            self.setMaximumHeight(UNLIMITED)
        elif not (self._has_opened and self._list_is_held()):
            self._has_opened, most = True, round(self._room * SHARE_ABOVE)
            wanted = self.quotes.height_wanted(self.width() - 4) + px(26) + 24
            self.setFixedHeight(most if quoting.busy else min(wanted, most))
