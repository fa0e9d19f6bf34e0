"""Keeps the open page in the library once it is being read, with the place that was reached."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QTimer

from engine.model.page import USUAL, Page
from engine.model.saved import Position
from ui.context import Context, Latest
from ui.reader.article import Article
from ui.tabs.places import TextPlace

WRITE_MS = 400  # while the text scrolls, its place is written this often


class Visit(NamedTuple):
    """How a page came to the reader."""

    private: Callable[[], bool]
    began: float
    is_copy: bool = False  # it came from the library, and not from its site


class Remembering(QObject):
    def __init__(self, context: Context, article: Article) -> None:
        super().__init__(article)
        self._context, self._library, self._article = context, context.engine.library, article
        self._returning = Latest(context)
        self._is_entered = False  # the user asked for the page, or has turned to its preview
        self._waiting: tuple[Page, Visit] | None = None  # shown, and not yet remembered
        self._url = ""  # of the page whose place is followed
        self._position: Position | None = None  # the last that was seen
        self._writing = QTimer(self, singleShot=True, interval=WRITE_MS)
        self._writing.timeout.connect(self._write)
        article.moved.connect(self._note_place)
        article.verticalScrollBar().actionTriggered.connect(self.enter)
        article.installEventFilter(self)
        context.closing.connect(self.leave)

    def expect(self, *, preview: bool) -> None:
        """Another page is coming. A preview counts as read only once the user turns to it."""
        self.leave()
        self._is_entered = not preview

    def arrived(self, page: Page, visit: Visit, *, go_back: bool) -> None:
        """With `go_back`, it also scrolls to where the page was left."""
        self._waiting = page, visit
        if go_back and page.is_article:
            self._returning.run(self._go_back(page))
        if self._is_entered:
            self.enter()

    def enter(self) -> None:
        self._is_entered = True
        if self._waiting:
            self._context.run(self._remember(*self._waiting))
            self._waiting = None

    def follow(self, page: Page | None) -> None:
        """Follows the place in a page. With its menus shown, its blocks have other numbers."""
        self.leave()
        if page and not page.everything and not self._context.tab.private:
            self._url = page.url

    def leave(self) -> None:
        if self._writing.isActive():
            self._writing.stop()
            self._write()
        self._returning.cancel()
        self._url, self._position, self._waiting = "", None, None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.KeyPress, QEvent.Type.FocusIn):
            self.enter()
        return False

    async def _remember(self, page: Page, visit: Visit) -> None:
        # Remembering a copy again would give its old text today's date.
        if visit.is_copy and await self._library.position(page.url) is not None:
            return
        if await self._library.remember(page, USUAL, private=visit.private, began=visit.began):
            self._context.history_changed.emit()

    async def _go_back(self, page: Page) -> None:
        left = await self._library.position(page.url)
        is_unmoved = not self._article.verticalScrollBar().value()
        if left and left != Position() and left.block < len(page.blocks) and is_unmoved:
            self._position = left
            self._article.show_place(TextPlace(*left))

    def _note_place(self) -> None:
        article = self._article
        is_settled = article.isVisible() and not (article.is_arriving or self._returning.busy)
        if not (self._url and self._is_entered and is_settled) or self._context.tab.private:
            return
        block, offset, _ = article.place
        position = Position(max(block, 0), max(offset, 0))
        if position != (self._position or Position()):
            self._position = position
            if not self._writing.isActive():
                self._writing.start()

    def _write(self) -> None:
        if self._position is not None:
            self._context.run(self._library.set_position(self._url, self._position))
