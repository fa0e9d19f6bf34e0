"""What stands above the results."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from engine.base.links import site_of
from engine.base.text import dotted, shorten
from engine.model.outcome import CALCULATOR
from engine.model.result import Answer
from ui.context import Context
from ui.kit import theme
from ui.kit.tool import Tool
from ui.kit.widgets import Choice, Label, Line, Scroll, button, column, refill, row


class Banner(QFrame):
    """Why the web was not searched, and what to do about it."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("warning")
        self.title = Label(tone="warn", bold=True)
        self.text = Label(scale=theme.SMALL)
        self._scroll = Scroll(column(self.text), lines=3)
        self._buttons = row(spacing=2)
        self.setLayout(
            column(self.title, self._scroll, self._buttons, margins=(12, 8, 12, 4), spacing=2)
        )

    def present(self, title: str, text: str, choices: Sequence[Choice]) -> None:
        self.title.setText(title)
        self.text.setText(text)
        self._scroll.updateGeometry()
        refill(self._buttons, None, *(button(*choice, "link") for choice in choices))


class AnswerCard(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("card")
        self._answer = Answer("", None, "")
        self.text = Label()
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._scroll = Scroll(column(self.text), lines=3)
        self._source = Line(scale=theme.SMALL)
        self._open = Tool(
            "external-link",
            "Open the answer's page",
            lambda: context.browse(self._answer.url or ""),
            labelled=False,
            scale=theme.SMALL,
        )
        copy = Tool(
            "copy",
            "Copy the answer",
            lambda: context.copy(self._answer.text, "Copied the answer."),
            labelled=False,
            scale=theme.SMALL,
        )
        words = column(self._source, self._scroll, spacing=1)
        tools = column(row(self._open, copy, spacing=0), None)
        self.setLayout(row(words, tools, margins=(12, 6, 4, 7), spacing=4, stretch=[1]))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def present(self, answer: Answer, source: str) -> None:
        self._answer = answer
        origin = dotted(f"Answer from {source}", site_of(answer.url or ""))
        is_own = answer.source == CALCULATOR
        self._source.setText("Calculator, on this computer" if is_own else origin)
        self.text.setText(shorten(answer.text, 4000))
        self._scroll.updateGeometry()
        self._open.setVisible(bool(answer.url))
