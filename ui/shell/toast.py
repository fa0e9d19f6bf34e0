"""A passing message. It floats over the window, so that it moves nothing."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from engine.base.text import shorten
from ui.kit.theme import Tone
from ui.kit.widgets import Choice, Label, button, row


class Toast(QFrame):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("toast")
        self._window = window
        self._choice: Choice | None = None
        self.label = Label()
        self.action = button("", self._act, "link")
        dismiss = button("Dismiss", self.hide, "quiet")
        self._row = row(self.label, self.action, dismiss, margins=(14, 8, 8, 8))
        self._row.setStretch(0, 1)
        self.setLayout(self._row)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def pop(self, text: str, tone: Tone, choice: Choice | None) -> None:
        self.label.say(shorten(text, 600), tone)
        self._choice = choice
        self.action.setText(choice[0] if choice else "")
        self.action.setVisible(choice is not None)
        self.show()
        self.raise_()
        self._place()
        self._window.installEventFilter(self)
        self._timer.start(20_000 if tone == "bad" or choice else 2500 + 40 * len(text[:300]))
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._place()
        return False

    def _act(self) -> None:
        self.hide()
        if self._choice:
            self._choice[1]()

    def _place(self) -> None:
        around = self._row.sizeHint().width() - self.label.sizeHint().width()
        wanted = self.label.fontMetrics().horizontalAdvance(self.label.text()) + around + 12
        width = min(wanted, 680, self._window.width() - 32)
        height = self._row.totalHeightForWidth(width)
        left = (self._window.width() - width) // 2
        self.setGeometry(left, self._window.height() - height - 18, width, height)
