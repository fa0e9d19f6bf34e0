"""A drop-down list of choices, each with a value behind its words."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QStyledItemDelegate

MOST_LETTERS, MOST_IF_SHORT = 18, 6


class Picker(QComboBox):
    """A drop-down list, which shows `first` until it is given its choices."""

    def __init__(self, name: str, first: str, look: str = "") -> None:
        super().__init__()
        self._most_letters = MOST_LETTERS
        self.setAccessibleName(name)
        self.setAccessibleDescription(name)  # on Linux, Qt gives the choice as the name
        self.setProperty("look", look)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setMaxVisibleItems(14)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.currentTextChanged.connect(self._fit)
        self.addItem(first)

    @property
    def value(self) -> str:
        return str(self.currentData())

    def choose(self, value: str) -> None:
        self.setCurrentIndex(max(0, self.findData(value)))

    def offer(self, choices: Mapping[str, str], chosen: str) -> None:
        self.clear()
        for value, text in choices.items():
            self.addItem(text, value)
        self.view().setMinimumWidth(max(map(self._width, choices.values())))
        self.choose(chosen)

    def keep_short(self, on: bool) -> None:
        self._most_letters = MOST_IF_SHORT if on else MOST_LETTERS
        self._fit(self.currentText())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.FontChange:
            self._fit(self.currentText())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # each notch would start a search, which may cost a credit

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Opens the list. Left to Qt, each arrow or letter would start a search."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) or event.text().isalnum():
            self.showPopup()
            self.view().keyboardSearch(event.text())
        else:
            super().keyPressEvent(event)

    def _fit(self, text: str) -> None:
        self.setFixedWidth(min(self._width(text), self._width("n" * self._most_letters)))

    def _width(self, text: str) -> int:
        return self.fontMetrics().horizontalAdvance(text) + 42
