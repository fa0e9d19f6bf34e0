"""A state that fills a pane: an icon, a sentence, and buttons for what to do next."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QSizePolicy, QWidget

from ui.kit import theme
from ui.kit.drawing import rounded
from ui.kit.icons import draw_icon
from ui.kit.theme import Tone, px
from ui.kit.widgets import Choice, Label, Scroll, box, button, centred, column, refill, row

WIDEST, MARGIN = 620, 24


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
    def __init__(self, *, keeps_keyboard: bool = False) -> None:
        """Without `keeps_keyboard`, Qt moves it on when the button that has it is replaced."""
        emblem, title, text = Emblem(), Label(scale=theme.LARGE, bold=True), Label(tone="muted")
        buttons, extra = row(), column()
        margins = (MARGIN, 16, MARGIN, 16)
        words = column(emblem, title, text, buttons, extra, margins=margins, spacing=14)
        down = column(None, centred(words, WIDEST), None)
        down.setStretch(2, 2)
        super().__init__(down)
        self._emblem, self.title, self.text = emblem, title, text
        self._buttons, self._extra, self._words = buttons, extra, words
        self._keeps_keyboard = keeps_keyboard
        self._made: list[QWidget] = []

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
        focus = self.window().focusWidget()
        if self._keeps_keyboard and focus and self.isAncestorOf(focus):
            self.setFocus()
        self._made = [
            button(*choice, "" if number else "primary") for number, choice in enumerate(choices)
        ]
        refill(self._buttons, *self._made, None)
        refill(self._extra)
        self._fit_buttons()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_buttons()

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

    def _fit_buttons(self) -> None:
        """Stacks them, all as wide as the widest, where a row would cut their words."""
        gap, ways = self._buttons.spacing(), QBoxLayout.Direction
        widths = [each.sizeHint().width() for each in self._made]
        needed = sum(widths) + gap * len(widths) + 2 * MARGIN
        fits = needed <= min(self.viewport().width(), px(WIDEST))
        self._buttons.setDirection(ways.LeftToRight if fits else ways.TopToBottom)
        for each in self._made:
            each.setMinimumWidth(0 if fits else max(widths))
            self._buttons.setAlignment(each, Qt.AlignmentFlag.AlignLeft)
