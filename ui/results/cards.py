"""What stands above the results, or in their place."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from engine.base.links import site_of
from engine.base.text import shorten
from engine.model.result import Answer
from ui.context import Context
from ui.kit.theme import Tone
from ui.kit.widgets import Choice, Label, Scroll, button, column, heading, refill, row, tip


class Notice(Scroll):
    """A whole-pane state: a sentence, and buttons for what to do next."""

    def __init__(self) -> None:
        title, text, buttons = Label(scale=1.5, bold=True), Label(tone="muted", scale=1.05), row()
        words = column(title, text, buttons, spacing=14)
        across = row(None, None, margins=(24, 8, 24, 8))
        across.insertLayout(1, words, 8)
        down = column(None, across, None)
        down.setStretch(2, 2)
        super().__init__(down)
        self.title, self.text, self._buttons = title, text, buttons

    def present(self, title: str, text: str, choices: Sequence[Choice], tone: Tone) -> None:
        self.title.say(shorten(title, 160), tone)
        self.text.say(text.replace("\n", "\n\n"))
        looks = ["primary"] + [""] * len(choices)
        made = (button(*choice, look) for choice, look in zip(choices, looks, strict=False))
        refill(self._buttons, *made, None)

    def focus_first_button(self) -> None:
        if (item := self._buttons.itemAt(0)) and (first := item.widget()):
            first.setFocus()


class Banner(QFrame):
    """Why the web was not searched, and what to do about it."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("warning")
        self.text = Label()
        self._scroll = Scroll(column(self.text), lines=5)
        self._buttons = row(spacing=2)
        self.setLayout(column(self._scroll, self._buttons, margins=(12, 10, 12, 6), spacing=2))

    def present(self, text: str, choices: Sequence[Choice]) -> None:
        self.text.setText(text)
        self._scroll.updateGeometry()
        refill(self._buttons, None, *(button(*choice, "link") for choice in choices))


class AnswerCard(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("card")
        self._answer = Answer("", None, "")
        self._source = heading("")
        self.text = Label(scale=1.05)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._scroll = Scroll(column(self.text), lines=5)
        self._open = button("", lambda: context.browse(self._answer.url or ""), "link")
        copy = button("Copy", lambda: context.copy(self._answer.text, "Copied the answer."), "link")
        copy.setAccessibleName("Copy the answer")
        top = row(self._source, None, self._open, copy, spacing=2)
        self.setLayout(column(top, self._scroll, margins=(12, 5, 8, 10), spacing=0))

    def present(self, answer: Answer, source: str) -> None:
        self._answer = answer
        self._source.setText(f"Answer · {source}".upper())
        self.text.setText(shorten(answer.text, 4000))
        self._scroll.updateGeometry()
        self._open.setText(shorten(site_of(answer.url or ""), 32).replace("&", "&&"))
        self._open.setToolTip(tip(answer.url or ""))
        self._open.setVisible(bool(answer.url))
