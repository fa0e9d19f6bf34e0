"""A state that fills a pane: an icon, a sentence, and buttons for what to do next."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from ui.kit import theme
from ui.kit.drawing import rounded
from ui.kit.icons import draw_icon
from ui.kit.theme import Tone, px
from ui.kit.widgets import Choice, Label, Scroll, box, button, centred, column, refill, row


class Emblem(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.glyph = "search"
        self.tone: Tone = "link"
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(px(48), px(48))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, inset = theme.colours(), px(12)
        with QPainter(self) as painter:
            fill = colours.tint if self.tone == "link" else colours.warn_tint
            rounded(painter, self.rect(), fill, radius=14)
            inner = self.rect().adjusted(inset, inset, -inset, -inset)
            draw_icon(painter, inner, self.glyph, colours.of(self.tone))


class Notice(Scroll):
    def __init__(self) -> None:
        emblem, title, text = Emblem(), Label(scale=theme.LARGE, bold=True), Label(tone="muted")
        buttons, extra = row(), column()
        words = column(emblem, title, text, buttons, extra, margins=(24, 16, 24, 16), spacing=14)
        down = column(None, centred(words, 620), None)
        down.setStretch(2, 2)
        super().__init__(down)
        self._emblem, self.title, self.text = emblem, title, text
        self._buttons, self._extra, self._words = buttons, extra, words

    def present(
        self,
        icon: str,
        title: str,
        text: str = "",
        choices: Sequence[Choice] = (),
        *,
        failed: bool = False,
    ) -> None:
        self._emblem.glyph, self._emblem.tone = icon, "warn" if failed else "link"
        self._emblem.update()
        self.title.say(title if len(title) <= 160 else f"{title[:159]}…")
        self.text.say(text.replace("\n", "\n\n"))
        self._words.insertWidget(3 if len(text) > 300 else 2, self.text)  # the buttons stay in view
        made = (
            button(*choice, "" if number else "primary") for number, choice in enumerate(choices)
        )
        refill(self._buttons, *made, None)
        refill(self._extra)

    def append(self, *widgets: QWidget) -> None:
        """Adds content below the buttons, until the next `present`."""
        refill(self._extra, *widgets)

    def offer_evidence(self, show: Callable[[], object]) -> None:
        self.append(box(row(button("Why? See the evidence", show, "link"), None)))

    def focus_first_button(self) -> None:
        if first := next(
            (each for each in self.findChildren(QAbstractButton) if each.isVisible()), None
        ):
            first.setFocus(Qt.FocusReason.TabFocusReason)
