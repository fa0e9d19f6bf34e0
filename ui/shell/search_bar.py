"""The query box, the backend picker and the filters."""

from PySide6.QtCore import Qt, Signal, SignalInstance
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QToolButton

from ui.kit import theme
from ui.kit.picker import Picker
from ui.kit.widgets import ENTER, button, column, row


class QueryBox(QLineEdit):
    searched = Signal()
    sent = Signal()
    left = Signal()  # downwards, for the results

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Search query")
        self.setPlaceholderText("Search the web")
        self.setFont(theme.font(1.2))
        self.setMaxLength(100_000)  # so far past every limit that what Qt cuts is refused anyway
        self.completing = False
        self._last_asked: SignalInstance | None = None
        self.searched.connect(lambda: self._note(self.searched))
        self.sent.connect(lambda: self._note(self.sent))

    def catch_up(self) -> None:
        """Repeat an Enter that came while the engine was loading, when nobody listened."""
        if self._last_asked:
            self._last_asked.emit()

    def _note(self, asked: SignalInstance) -> None:
        self._last_asked = asked

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            to_phone = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            (self.sent if to_phone else self.searched).emit()
        elif event.key() == Qt.Key.Key_Down and not self.completing:
            self.left.emit()
        else:
            super().keyPressEvent(event)


class SearchBar(QFrame):
    settings_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("bar")
        self.query = QueryBox()
        self.backend = Picker("Backend", "Auto")
        self.search = button("Search", self.query.searched.emit, "primary")
        self.send = QToolButton()
        self.send.setText("Send to phone")
        self.send.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.send.clicked.connect(self.query.sent)
        self.time = Picker("Time filter", "Any time", "quiet")
        self.region = Picker("Region", "All regions", "quiet")
        self.safe = Picker("Safe search", "Safe search: moderate", "quiet")
        self.private = button("Private mode", lambda: None, "quiet")
        self.private.setCheckable(True)
        self.private.toggled.connect(self._show_private)
        self.settings = button("Settings", self.settings_wanted.emit, "quiet")
        top = (self.query, self.backend, self.search, self.send)
        for each in top:
            each.setFixedHeight(self.fontMetrics().height() + 22)
        filters = row(self.time, self.region, self.safe, None, self.private, self.settings)
        self.setLayout(column(row(*top), filters, margins=(14, 6, 14, 6), spacing=6))

    def _show_private(self, on: bool) -> None:
        self.private.setText("Private mode: on" if on else "Private mode")
        self.query.setPlaceholderText("Search, saving nothing" if on else "Search the web")
