"""Ctrl+F in the reader."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from engine.base.text import counted
from ui.kit import theme
from ui.kit.tool import Tool
from ui.kit.widgets import ENTER, Label, field, row
from ui.reader.article import Article
from ui.reader.pdf.view import PagesView


class Finder(QFrame):
    def __init__(self, article: Article | PagesView) -> None:
        super().__init__()
        self._article = article
        self.words = field("Find in the page", "Find in the page")
        self.said = Label(tone="muted", scale=theme.SMALL)
        self.said.setWordWrap(False)
        self.words.textChanged.connect(lambda: self._find())
        earlier = Tool(
            "chevron-up",
            "Previous match",
            lambda: self._find(backwards=True, again=True),
            labelled=False,
        )
        later = Tool("chevron-down", "Next match", lambda: self._find(again=True), labelled=False)
        self.setLayout(row(self.words, self.said, earlier, later, margins=(12, 0, 8, 6), spacing=4))
        self.hide()

    def open(self) -> None:
        if self._article.isVisible():
            self.show()
            self.words.setFocus()
            self.words.selectAll()

    def dismiss(self) -> bool:
        """Closes the find bar. Returns False if it was not open."""
        if was_open := self.isVisible():
            self._article.setFocus()
            self._mark("")
            self.hide()
        return was_open

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._find(
                backwards=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier), again=True
            )
        else:
            super().keyPressEvent(event)

    def _mark(self, words: str) -> None:
        if isinstance(self._article, Article):
            self._article.sought = words
            self._article.viewport().update()

    def _find(self, *, backwards: bool = False, again: bool = False) -> None:
        words = self.words.text()
        self._mark(words)
        if words and self._article.find_words(words, backwards=backwards, again=again):
            count = self._article.toPlainText().lower().count(words.lower())
            self.said.say(counted(count, "match", "matches"), "muted")
        else:
            self.said.say(words and self._why_not(), "warn")

    def _why_not(self) -> str:
        if isinstance(self._article, Article):
            return "Still loading…" if self._article.loading else "Not found"
        return "Not found" if self._article.toPlainText() else "This PDF has no text"
