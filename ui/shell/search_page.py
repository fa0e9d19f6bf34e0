"""The Search page: a line of types, filters and verdicts, then the list and its side pane."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QWidget

from ui.kit.theme import px
from ui.kit.widgets import UNLIMITED, box, column, row
from ui.results.pane import ResultsPane
from ui.shell.pickers import Pickers
from ui.shell.window import Window

WIDE = 1100  # the window's width from which there is room for both
WIDEST_LIST = 700


def is_wide(window: Window) -> bool:
    return window.width() >= px(WIDE)


class SearchPage(QFrame):
    def __init__(
        self,
        window: Window,
        pickers: Pickers,
        passages: QWidget,
        verdicts: QWidget,
        pane: ResultsPane,
        details: Callable[[], QWidget],
    ) -> None:
        super().__init__()
        self._window, self._pane, self._details = window, pane, details
        self.guest: QWidget | None = None  # what is shown beside the list, in place of the details
        tools = (*pickers.tabs.values(), pickers.filters, passages, verdicts)
        status = row(*tools, margins=(14, 0, 8, 4), spacing=2)
        self._side = QStackedWidget()
        self._side.setObjectName("side")
        self._side.setContentsMargins(1, 0, 0, 0)  # keeps the guest off the border
        self._side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._across = row(pane, self._side, None, spacing=0)
        self.setLayout(column(box(status, "status"), self._across, spacing=0, stretch=[0, 1]))
        window.resized.connect(self._share)
        pane.has_rows_changed.connect(self._share)
        self._share()

    @property
    def is_wide(self) -> bool:
        return is_wide(self._window)

    def host(self, guest: QWidget | None) -> None:
        """Shows `guest` beside the list, or in its place if narrow. None shows the details."""
        self.guest = guest
        self._share()

    def _share(self) -> None:
        pane = self._pane
        beside = self.guest or (self._details() if self.is_wide and pane.has_rows else None)
        if beside:
            if self._side.indexOf(beside) < 0:
                self._side.addWidget(beside)
            self._side.setCurrentWidget(beside)
            beside.show()
        has_side = bool(self.guest) or (self.is_wide and pane.has_rows)
        self._side.setVisible(has_side)
        pane.setVisible(self.is_wide or not self.guest)
        is_list = (
            pane.has_rows and not pane.view.is_grid and self._window.width() > px(WIDEST_LIST + 160)
        )
        pane.setMaximumWidth(px(WIDEST_LIST) if is_list else UNLIMITED)
        shares = (5, 6) if self.guest else (7, 3) if pane.view.is_grid else (6, 5)
        for at, share in enumerate((*shares, 0)):
            self._across.setStretch(at, share)
