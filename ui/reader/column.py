"""A page's text in a column of comfortable width. It is set in steps, and keeps its place."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QImage,
    QResizeEvent,
    QShowEvent,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QTextBrowser, QTextEdit

from engine.model.page import Block, Page
from engine.model.quote import Quote
from ui.kit import theme
from ui.kit.theme import px
from ui.reader import styles
from ui.reader.text_map import PICTURE, Run, TextMap
from ui.reader.typesetter import Typesetter
from ui.tabs.places import TextPlace

# Of typesetting, before the window gets to paint and to read input. Laying it out doubles this.
STEP_SECONDS = 0.004
FURTHEST_SCREENS = 12  # nothing is drawn or fetched for text that is further from the view


class Typography(NamedTuple):
    size: float = 1  # of the text, where 1 is the usual
    width: int = 680  # of the column, at the usual size


class Column(QTextBrowser):
    moved = Signal()  # other text may be in view

    def __init__(self, *, is_whole_page: bool = True) -> None:
        super().__init__()
        self.setObjectName("article")
        self.setAccessibleName("The page's text")
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.typography, self.map = Typography(), TextMap(self.document())
        self._is_whole_page, self._look = is_whole_page, (theme.colours(), theme.font())
        self._setter: Typesetter | None = None
        self._steps: Iterator[None] = iter(())
        self._arrive: Callable[[], bool] | None = None  # scrolls, once enough has been set
        self._quote = Quote("")  # what is highlighted
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._set_more)
        self._moving = QTimer(self, interval=20, singleShot=True)
        self._moving.timeout.connect(self.moved)
        self.verticalScrollBar().valueChanged.connect(self._note_move)
        self.verticalScrollBar().actionTriggered.connect(self._stay)

    @property
    def loading(self) -> bool:
        return self._timer.isActive()

    @property
    def is_arriving(self) -> bool:
        """Whether it is waiting for enough text to scroll to a place."""
        return self._arrive is not None

    @property
    def page(self) -> Page | None:
        return self._setter.page if self._setter else None

    @property
    def blocks(self) -> tuple[Block, ...]:
        return self._setter.page.blocks if self._setter else ()

    @property
    def place(self) -> TextPlace:
        scroll = self.verticalScrollBar().value()
        block, offset = self.map.place_at(self._position_at(0))
        if block < 0 or not scroll:
            return TextPlace(above=scroll)
        return TextPlace(block, offset, scroll - self._top_of(self.map.position_of(block, offset)))

    def set_page(self, page: Page | None) -> None:
        document, size = self.document(), self.typography.size
        self._look, self._arrive, self._quote = (theme.colours(), theme.font()), None, Quote("")
        self._setter, self.map = None, TextMap(document)
        self.setExtraSelections([])
        self.clear()
        document.setDocumentMargin(px(4))
        # Not by `rootFrame`, where PySide would keep a wrapper of every page's frame for ever.
        cursor = QTextCursor(document)
        root = cursor.currentFrame()
        frame = root.frameFormat()
        frame.setTopMargin(px(20 if self._is_whole_page else 4))
        frame.setBottomMargin(px(60 if self._is_whole_page else 0))
        root.setFrameFormat(frame)
        code = QFontMetrics(theme.font(styles.CODE * size, fixed=True))
        self.setTabStopDistance(code.horizontalAdvance("    "))
        self._steps = iter(())
        if page:
            self._setter = Typesetter(document, page, size)
            self.map = self._setter.map
            self._steps = self._setter.steps(with_title=self._is_whole_page)
        self._timer.start()
        self._set_more()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(0)

    def set_typography(self, typography: Typography) -> None:
        before, self.typography = self.typography, typography
        if typography.size != before.size:
            self._set_again()
        if typography != before:
            self._fit_column()

    def show_quote(self, quote: Quote, place: TextPlace | None = None) -> None:
        """Highlights the quote once its block has been set, and scrolls there or to `place`."""
        self._quote = quote

        def arrive() -> bool:
            if not self._has_set(quote.block):
                return False
            offsets = (quote.start, quote.end) if quote.text else (PICTURE, PICTURE)
            start, end = (self.map.position_of(quote.block, each) for each in offsets)
            self._highlight(start, end)
            if place is not None:
                return self._go_to(place)
            top = self._top_of(start)
            if quote.text and top < self.viewport().height() * 0.6:  # in sight, below the title
                return self._scroll_to(0)
            self.setTextCursor(self._cursor_at(start))  # Tab and Find go on from here
            return self._scroll_to(top - px(70 if quote.text else 12))

        self._arrive = arrive
        self._try_to_arrive()

    def clear_quote(self) -> None:
        self._quote = Quote("")
        self.setExtraSelections([])

    def bring_into_view(self, block: int, offset: int) -> None:
        """Scrolls only if that place is out of sight."""
        if self._has_set(block):
            top, height = (
                self._top_of(self.map.position_of(block, offset)),
                self.viewport().height(),
            )
            if not 0 <= top - self.verticalScrollBar().value() <= height - px(50):
                self._scroll_to(top - height // 3)

    def show_place(self, place: TextPlace) -> None:
        self.show_quote(self._quote, place)

    def find_words(self, words: str, *, backwards: bool = False, again: bool = False) -> bool:
        """Goes round at the end."""
        flags = QTextDocument.FindFlag.FindBackward if backwards else QTextDocument.FindFlag(0)
        start = self.textCursor() if again else self._cursor_at(self.textCursor().selectionStart())
        around = self._cursor_at(self.document().characterCount() - 1 if backwards else 0)
        found = (self.document().find(words, each, flags) for each in (start, around))
        if hit := next((each for each in found if not each.isNull()), None):
            top, scroll = self._top_of(hit.position()), self.verticalScrollBar().value()
            self.setTextCursor(hit)
            if self.verticalScrollBar().value() != scroll:  # Qt leaves it at the very edge
                self._scroll_to(top - self.viewport().height() // 3)
        return hit is not None

    def runs_in_view(self, screens: float = 0) -> list[Run]:
        """The text in view, and as many screens above and below."""
        height = self.viewport().height()
        more = round(height * screens)
        return self.map.between(self._position_at(-more), self._position_at(height + more))

    def block_at(self, y: int) -> int:
        return self.map.place_at(self._position_at(y))[0]

    @contextlib.contextmanager
    def steady(self) -> Iterator[None]:
        """Keeps the line at the top of the view where it is, while the layout changes."""
        bar = self.verticalScrollBar()
        if not (scroll := bar.value()):
            yield
            return
        anchor = self._cursor_at(self._position_at(0))
        above = scroll - self._top_of(anchor.position())
        yield
        if (wanted := self._top_of(anchor.position()) + above) != bar.value():
            self._scroll_to(wanted)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        return QImage()  # anything but an image here would make Qt look for the file itself

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):  # over the margins, where Qt would drop it
            self.wheelEvent(event)
            return True
        if event.type() is QEvent.Type.Resize:  # before Qt sizes the text, to lay it out only once
            self._fit_column()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        with self.steady():
            super().resizeEvent(event)
        self._note_move()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._note_move()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.StyleChange and self._look != (
            theme.colours(),
            theme.font(),
        ):
            self._set_again()
            self._fit_column()

    def _fit_column(self) -> None:
        widest = px(self.typography.width * self.typography.size)
        spare = max(px(40), self.width() - widest - 12) if self._is_whole_page else 0
        self.setViewportMargins(spare // 2, 0, spare - spare // 2, 0)

    def _set_again(self) -> None:
        if self.page:
            place, quote, arrive = self.place, self._quote, self._arrive
            self.set_page(self.page)
            if arrive:  # it was still on its way to a place
                self._quote, self._arrive = quote, arrive
                self._try_to_arrive()  # a short page has been set whole by now
            else:
                self.show_quote(quote, place)

    def _set_more(self) -> None:
        ends, cursor = time.monotonic() + STEP_SECONDS, QTextCursor(self.document())
        bar = self.verticalScrollBar()
        is_near = bar.maximum() - bar.value() <= FURTHEST_SCREENS * bar.pageStep()
        cursor.beginEditBlock()  # so that Qt lays out once, at its end
        more = any(time.monotonic() > ends for _ in self._steps)
        cursor.endEditBlock()
        if not more:
            self._timer.stop()
        if (is_near and not self._arrive) or not more:
            self._note_move()
        self._try_to_arrive()

    def _try_to_arrive(self) -> None:
        if self._arrive and (self._arrive() or not self.loading):
            self._arrive = None
            self._note_move()

    def _note_move(self) -> None:
        if not self._moving.isActive():
            self._moving.start()

    def _stay(self) -> None:
        self._arrive = None  # the user has scrolled, and must not be pulled away

    def _has_set(self, block: int) -> bool:
        # The next block must have begun too, or a highlight would grow as text is added.
        return self.map.blocks_begun > block + self.loading

    def _go_to(self, place: TextPlace) -> bool:
        if place.block < 0:
            return self._scroll_to(place.above)
        return self._has_set(place.block) and self._scroll_to(
            self._top_of(self.map.position_of(place.block, place.offset)) + place.above
        )

    def _scroll_to(self, offset: int) -> bool:
        bar = self.verticalScrollBar()
        if not self.loading and offset > bar.maximum():
            self.document().size()  # Qt lays the end out lazily, and the scroll bar would be short
        bar.setValue(offset)
        return bar.value() >= offset

    def _highlight(self, start: int, end: int) -> None:
        cursor, style = self._cursor_at(start), QTextCharFormat()
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        style.setBackground(QColor(theme.colours().tint))
        selection = QTextEdit.ExtraSelection()
        selection.cursor, selection.format = cursor, style
        self.setExtraSelections([selection] if end != start else [])

    def _position_at(self, y: int) -> int:
        y = max(y, -self.verticalScrollBar().value())
        return self.cursorForPosition(QPoint(px(5), y)).position()

    def _top_of(self, position: int) -> int:
        return self.cursorRect(self._cursor_at(position)).top() + self.verticalScrollBar().value()

    def _cursor_at(self, position: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        return cursor
