"""The top of the window.

It begins as just the query box, and gains its buttons when all has loaded.
"""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QKeyCombination, QSize, Qt, Signal, SignalInstance
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from ui.kit import theme
from ui.kit.widgets import ENTER, row

_QUOTES = QKeyCombination(Qt.KeyboardModifier.ControlModifier, Qt.Key.Key_E)


class QueryBox(QLineEdit):
    searched = Signal()
    sent = Signal()
    left = Signal()  # downwards, for the results

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Search query")
        self.setPlaceholderText("Search the web")
        self.setObjectName("query")
        theme.set_font(self, 1.1)
        self.setMaxLength(100_000)  # a query that Qt cuts is too long to be sent anyway
        self._last_asked: SignalInstance | None = None
        self.searched.connect(lambda: self._note(self.searched))
        self.sent.connect(lambda: self._note(self.sent))

    def catch_up(self) -> None:
        """Repeat an Enter that came while the engine was loading, when nobody listened."""
        if self._last_asked:
            self._last_asked.emit()

    def _note(self, asked: SignalInstance) -> None:
        self._last_asked = asked

    def event(self, event: QEvent) -> bool:
        # On Linux a text box would keep Ctrl+E for "end of line", and Quotes would never hear it.
        is_offer = event.type() is QEvent.Type.ShortcutOverride
        if is_offer and isinstance(event, QKeyEvent) and event.keyCombination() == _QUOTES:
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            to_phone = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            (self.sent if to_phone else self.searched).emit()
        elif event.key() == Qt.Key.Key_Down:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def sizeHint(self) -> QSize:
        return QSize(theme.px(200), theme.px(34))

    def continue_with(self, text: str) -> None:
        """Adds a key that was typed in the list to the query: a new word or a Backspace."""
        self.setFocus()
        self.end(False)
        if text == "\b":
            self.backspace()
        elif text != "/":  # as on many sites, it only brings the keyboard here
            self.insert(text if self.text()[-1:] in ("", " ") else f" {text}")


class SearchBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.query = QueryBox()
        self.private = QAction("&Private mode", self, checkable=True)
        self.private.toggled.connect(self._show_private)
        # The margins keep the places of the buttons, so that the box hardly moves when they come.
        self._row = row(
            self.query, margins=(8 + 2 * theme.px(32) + 8, 7, theme.px(290), 5), spacing=4
        )
        self.setLayout(self._row)

    def surround(self, before: Sequence[QWidget], after: Sequence[QWidget]) -> None:
        for at, widget in enumerate(before):
            self._row.insertWidget(at, widget)
        for widget in after:
            self._row.addWidget(widget)
        self._row.setContentsMargins(8, 7, 10, 5)

    def _show_private(self, on: bool) -> None:
        self.query.setPlaceholderText("Private: nothing is saved" if on else "Search the web")
