"""The bottom line: the device list, and news of what was just done. It covers nothing."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from engine.base.text import shorten
from ui.kit import theme
from ui.kit.theme import Tone, px
from ui.kit.tool import Tool
from ui.kit.widgets import Choice, Label, announce, box, row


class Footer(QFrame):
    def __init__(self, devices: QWidget) -> None:
        super().__init__()
        self.setObjectName("footer")
        self._is_tucked_away = self._has_phones = False
        self._choice: Choice | None = None
        self.label = Label(scale=theme.SMALL)
        self.label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.action = Tool("", "", self._act, scale=theme.SMALL)
        dismiss = Tool("x", "Dismiss", self.clear, labelled=False, scale=theme.SMALL)
        self.news = box(row(self.label, self.action, dismiss, spacing=2))
        self._devices = devices
        self.setLayout(row(devices, None, self.news, margins=(8, 3, 6, 3), stretch=[400, 1, 900]))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.clear)
        self.clear()

    @property
    def shows_failure(self) -> bool:
        return not (self.news.isHidden() or self._timer.isActive())

    def tell(self, text: str, tone: Tone, choice: Choice | None) -> None:
        """Shows news. A failure stays until it is dismissed, or something else is done."""
        self.label.say(shorten(text, 400), tone)
        self._choice = choice
        self.action.present("", choice[0] if choice else "", "link")
        self.action.setVisible(choice is not None)
        # Short news leaves the rest of the line to the phones.
        words = self.label.fontMetrics().horizontalAdvance(self.label.text())
        self.news.setMaximumWidth(words + self.action.sizeHint().width() + px(48))
        self.news.show()
        self.show()
        self._timer.start(20_000 if choice else 3000 + 50 * len(text[:300]))
        if tone in ("bad", "warn"):
            self._timer.stop()
        announce(self, text)

    def clear(self) -> None:
        self.news.hide()
        self._fit()

    def show_only_news(self, on: bool) -> None:
        """While on, the footer takes room only when it has news."""
        self._is_tucked_away = on
        self._fit()

    def note_phones(self, has_phones: bool) -> None:
        """With no phone too, it takes room only when it has news."""
        self._has_phones = has_phones
        self._devices.setVisible(has_phones)  # else news has the whole line
        self._fit()

    def _fit(self) -> None:
        self.setHidden(self.news.isHidden() and (self._is_tucked_away or not self._has_phones))

    def _act(self) -> None:
        self.clear()
        if self._choice:
            self._choice[1]()
