"""Asks the page or PDF that is open. Nothing is fetched or stored."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from engine.model.findings import Findings
from engine.model.page import Page
from ui.answers.quotes import Quotes
from ui.context import Context, Latest
from ui.kit.tool import Tool
from ui.kit.widgets import column, field, row

SHARE = 0.4  # of the reader's height, at most


class PageQuestion(QFrame):
    closed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("status")
        self._context, self._asking = context, Latest(context, self._failed)
        self._page: Page | None = None
        self.words = field("Ask this page", "Ask this page, and it is quoted")
        self.quotes = Quotes(context)
        close = Tool("x", "Close the question", self.dismiss, labelled=False)
        bar = row(self.words, Tool("quote", "Ask", self._ask), close, spacing=4)
        self.setLayout(column(bar, self.quotes, margins=(12, 0, 8, 6), spacing=6))
        self.words.returnPressed.connect(self._ask)
        self.quotes.left_upwards.connect(self.words.setFocus)
        self.quotes.typed.connect(self._type)
        self.quotes.hide()
        self.hide()

    def follow(self, page: Page | None) -> None:
        """Forgets the question and its quotes when another page is shown."""
        if not (page and self._page and page.blocks is self._page.blocks):
            self._forget()
            self.words.setText("")  # this also empties the box's undo list
            self.hide()
        self._page = page

    def open(self) -> None:
        if self._page and self._page.is_article:
            self.show()
            self.words.setFocus()
            self.words.selectAll()
        else:
            self._context.tell("There is no text here to ask.", "muted")

    def dismiss(self) -> bool:
        """Closes the bar. Returns False if it was not open."""
        if was_open := self.isVisible():
            self.closed.emit()
            self._forget()
            self.hide()
        return was_open

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.quotes.cards:
            self.quotes.take_keyboard()
        else:
            super().keyPressEvent(event)

    def _type(self, character: str) -> None:
        self.words.setFocus()
        self.words.end(False)
        self.words.insert(character) if character.isprintable() else self.words.backspace()

    def _forget(self) -> None:
        self._asking.cancel()
        self.quotes.clear()
        self.quotes.hide()

    def _ask(self) -> None:
        async def ask(page: Page) -> None:
            self._show(await self._context.engine.answerer.answer(question, [page]), busy=False)

        question = self.words.text()
        if self._page:
            self._forget()
            self._show(Findings(question, awaited=1), busy=True)
            self._asking.run(ask(self._page))

    def _failed(self, problem: str) -> None:
        self._show(Findings("", problem=problem), busy=False)

    def _show(self, findings: Findings, *, busy: bool) -> None:
        self.quotes.show()
        self.quotes.present(findings, busy=busy)
        most = round(self.window().height() * SHARE)
        self.quotes.setFixedHeight(min(self.quotes.height_wanted(self.words.width()) + 2, most))
        if self.quotes.cards and self.words.hasFocus() and self.words.text() == findings.question:
            self.quotes.take_keyboard()
