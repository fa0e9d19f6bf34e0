"""The Search page: a line of types, filters and verdicts, then the list and its side pane."""

from collections.abc import Callable

from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy, QStackedWidget, QWidget

from ui.answers.panel import AnswerPanel
from ui.kit.notice import Notice
from ui.kit.theme import px
from ui.kit.widgets import UNLIMITED, box, column, row
from ui.reader.pane import ReaderPane
from ui.results.pane import ResultsPane
from ui.shell.pickers import Pickers
from ui.shell.window import Window
from ui.tabs.tabs import Tabs

WIDE = 1100  # the window's width from which there is room for both
WIDEST_LIST = 700


def is_wide(window: Window) -> bool:
    return window.width() >= px(WIDE)


class SearchPage(QFrame):
    def __init__(
        self,
        window: Window,
        tabs: Tabs,
        pickers: Pickers,
        quote_button: QWidget,
        verdicts: QWidget,
        pane: ResultsPane,
        answers: AnswerPanel,
        tools: Callable[[], QWidget],
        details: Callable[[], QWidget],
    ) -> None:
        super().__init__()
        self._window, self._pane, self._details = window, pane, details
        self.guest: QWidget | None = None  # what is shown beside the list, in place of the quotes
        self._tabs = tabs
        self._answers, self._tools = answers, tools
        self._beside = column(spacing=0)
        self._beside.addStretch()
        self._quotes_side = box(column(self._beside, spacing=0, stretch=[1]))
        choices = row(*pickers.tabs.values(), pickers.filters, quote_button, None, spacing=2)
        self._status = status = row(choices, verdicts, margins=(14, 0, 8, 4), spacing=2)
        self._side = QStackedWidget()
        self._side.setObjectName("side")
        self._side.setContentsMargins(1, 0, 0, 0)  # keeps the guest off the border
        self._side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._across = row(pane, self._side, None, spacing=0)
        self._status_box = box(status, "status")
        self.setLayout(column(self._status_box, self._across, spacing=0, stretch=[0, 1]))
        window.resized.connect(self._place_verdicts)
        window.resized.connect(self._share)
        pane.has_rows_changed.connect(self._share)
        self._place_verdicts()
        self._share()

    @property
    def is_wide(self) -> bool:
        return is_wide(self._window)

    def host(self, guest: QWidget | None) -> None:
        """Shows `guest` beside the list, or in its place if narrow. None shows the quotes."""
        self.guest = guest
        self._share()

    def _usual_side(self) -> QWidget:
        if self._pane.view.is_grid:
            return self._details()
        if (layout := self._quotes_side.layout()) and layout.indexOf(self._tools()) < 0:
            layout.addWidget(self._tools())
        return self._quotes_side

    def _place_answers(self) -> None:
        home = self._beside if self.is_wide else self._pane.top
        if home.indexOf(self._answers) < 0:
            home.insertWidget(0, self._answers, 1 if self.is_wide else 0)
        self._answers.place(None if self.is_wide else self._window.height() - px(130))

    def _place_verdicts(self) -> None:
        """In a cramped window they get a line of their own, so that a failure can be read."""
        is_below, ways = self._window.is_cramped, QBoxLayout.Direction
        self._status.setDirection(ways.TopToBottom if is_below else ways.LeftToRight)
        self._status.setStretch(1, 0 if is_below else 1)

    def _share(self) -> None:
        pane = self._pane
        self._place_answers()
        beside = self.guest or (self._usual_side() if self.is_wide and pane.has_rows else None)
        if beside:
            if self._side.indexOf(beside) < 0:
                self._side.addWidget(beside)
            self._side.setCurrentWidget(beside)
            beside.show()
        has_side = bool(self.guest) or (self.is_wide and pane.has_rows)
        self._side.setVisible(has_side)
        # In a tab with no search, a page has the whole width.
        is_alone = isinstance(self.guest, ReaderPane | Notice) and not self._tabs.current.search
        pane.setVisible(not self.guest or (self.is_wide and not is_alone))
        is_covered = isinstance(self.guest, ReaderPane) and self._window.is_cramped
        self._status_box.setHidden(is_covered)  # it is about the list, and the page needs the room
        is_list = (
            pane.has_rows and not pane.view.is_grid and self._window.width() > px(WIDEST_LIST + 160)
        )
        pane.setMaximumWidth(px(WIDEST_LIST) if is_list else UNLIMITED)
        shares = (5, 6) if self.guest else (7, 3) if pane.view.is_grid else (6, 5)
        for at, share in enumerate((*shares, 0)):
            self._across.setStretch(at, share)
