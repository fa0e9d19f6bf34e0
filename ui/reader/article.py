"""A page's text in a column of comfortable width, with a Copy button on each piece of code."""

import time
from bisect import bisect_left
from collections.abc import Callable, Iterator

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFontMetrics,
    QGuiApplication,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QFrame, QMenu, QTextBrowser, QTextEdit

from engine.model.page import Block, BlockKind, Page
from engine.model.quote import Quote
from ui.kit import theme
from ui.kit.commands import command
from ui.kit.drawing import rounded
from ui.kit.icons import draw_icon
from ui.kit.theme import px
from ui.kit.widgets import tip
from ui.reader.typesetter import Typesetter
from ui.tabs.places import TextPlace

WIDEST = 720
# Of typesetting, before the window gets to paint and to read input. Laying it out doubles this.
STEP_SECONDS = 0.004


class Article(QTextBrowser):
    followed = Signal(str)  # a link, to be read here
    opened = Signal(str)  # a link, for the browser
    copied = Signal(str)  # a piece of code
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("article")
        self.setAccessibleName("The page's text")
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.anchorClicked.connect(self._follow)
        self.highlighted.connect(lambda url: self.setToolTip(tip(self._link(url.toString()))))
        self._page: Page | None = None
        self._marked, self._look = "", (theme.colours(), theme.font())
        self._setter: Typesetter | None = None
        self._steps: Iterator[None] = iter(())
        self._arrive: Callable[[], bool] = lambda: True  # scrolls, once enough has been set
        self._quote = Quote("")  # what is highlighted
        self._buttons: list[tuple[QRect, str]] = []
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._set_more)

    @property
    def loading(self) -> bool:
        return self._timer.isActive()

    def present(self, page: Page | None, marked: str = "") -> None:
        self._page, self._marked, self._look = page, marked, (theme.colours(), theme.font())
        self._arrive, self._quote = lambda: True, Quote("")
        self.setExtraSelections([])
        self.clear()
        self.document().setDocumentMargin(px(4))
        self.setTabStopDistance(QFontMetrics(theme.font(fixed=True)).horizontalAdvance("    "))
        self._setter = Typesetter(self.document(), page, marked) if page else None
        self._steps = self._setter.steps() if self._setter else iter(())
        self._timer.start()
        self._set_more()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def show_quote(self, quote: Quote, offset: int | None = None) -> None:
        """Highlights the quote once its block has been set, and scrolls there or to `offset`."""
        self._quote = quote

        def arrive() -> bool:
            # The next block must have begun too, or the highlight would grow as text is added.
            if not self._setter or len(self._setter.starts) <= quote.block + self.loading:
                return False
            start, end = (
                self._setter.position_of(quote.block, n) for n in (quote.start, quote.end)
            )
            self._highlight(start, end)
            if offset is not None:
                return self._scroll_to(offset)
            top = self.cursorRect(self._cursor_at(start)).top() + self.verticalScrollBar().value()
            if quote.text and top < self.viewport().height() * 0.6:  # in sight, below the title
                return self._scroll_to(0)
            return self._scroll_to(top - px(70 if quote.text else 8))

        self._arrive = arrive
        self._set_more()

    @property
    def marked(self) -> str:
        return self._marked

    @property
    def place(self) -> TextPlace:
        return TextPlace(above=self.verticalScrollBar().value())

    def show_place(self, place: TextPlace) -> None:
        self._arrive = lambda: self._scroll_to(place.above)
        self._set_more()

    def find_words(self, words: str, *, backwards: bool = False, again: bool = False) -> bool:
        """Goes round at the end."""
        flags = QTextDocument.FindFlag.FindBackward if backwards else QTextDocument.FindFlag(0)
        start = self.textCursor() if again else self._cursor_at(self.textCursor().selectionStart())
        around = self._cursor_at(self.document().characterCount() - 1 if backwards else 0)
        found = (self.document().find(words, each, flags) for each in (start, around))
        if hit := next((each for each in found if not each.isNull()), None):
            self.setTextCursor(hit)
        return hit is not None

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        return QImage()  # anything but an image here would make Qt look for the file itself

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = max(px(20), (self.width() - px(WIDEST) - 12) // 2)
        if side != self.viewportMargins().left():
            self.setViewportMargins(side, 0, side, 0)
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if (
            event.type() is QEvent.Type.StyleChange
            and self._page
            and self._look != (theme.colours(), theme.font())
        ):
            offset = (
                self.verticalScrollBar().value()
                * theme.font().pointSizeF()
                / self._look[1].pointSizeF()
            )
            quote = self._quote
            self.present(self._page, self._marked)
            self.show_quote(quote, round(offset))

    def paintEvent(self, event: QPaintEvent) -> None:
        seen = list(self._in_view())
        with QPainter(self.viewport()) as painter:
            for area, block in seen:
                _paint_behind(painter, area, block)
        super().paintEvent(event)
        self._buttons = [
            (_copy_button(area), block.text) for area, block in seen if block.kind is BlockKind.CODE
        ]
        with QPainter(self.viewport()) as painter:
            for area, _ in self._buttons:
                rounded(painter, area, theme.colours().surface, theme.colours().line, radius=6)
                draw_icon(
                    painter,
                    area.adjusted(px(6), px(6), -px(6), -px(6)),
                    "copy",
                    theme.colours().of("muted"),
                )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Left and not event.modifiers():
            self.left.emit()
        elif event.key() == Qt.Key.Key_C and not event.modifiers() and self._buttons:
            self.copied.emit(self._buttons[0][1])
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point, shapes = event.position().toPoint(), Qt.CursorShape
        acts = self._code_at(point) is not None or self.anchorAt(point)
        self.viewport().setCursor(shapes.PointingHandCursor if acts else shapes.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        elsewhere = (
            event.button() is Qt.MouseButton.MiddleButton
            or event.modifiers() & Qt.KeyboardModifier.ControlModifier
        )
        if (
            code := self._code_at(point)
        ) is not None and event.button() is Qt.MouseButton.LeftButton:
            self.copied.emit(code)
        elif elsewhere and (link := self._link(self.anchorAt(point))):
            self.opened.emit(link)
        else:
            super().mouseReleaseEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if link := self._link(self.anchorAt(event.pos())):
            menu.addAction(command(menu, "&Read here", lambda: self.followed.emit(link)))
            menu.addAction(command(menu, "&Open in the browser", lambda: self.opened.emit(link)))
            menu.addAction(
                command(menu, "Copy &link", lambda: QGuiApplication.clipboard().setText(link))
            )
        if self.textCursor().hasSelection():
            menu.addAction(command(menu, "&Copy", self.copy))
        menu.addAction(command(menu, "Select &all", self.selectAll))
        menu.popup(event.globalPos())

    def _set_more(self) -> None:
        ends, cursor = time.monotonic() + STEP_SECONDS, QTextCursor(self.document())
        cursor.beginEditBlock()  # so that Qt lays out once, at its end
        more = any(time.monotonic() > ends for _ in self._steps)
        cursor.endEditBlock()
        if not more:
            self._timer.stop()
        if self._arrive() or not more:
            self._arrive = lambda: True

    def _scroll_to(self, offset: int) -> bool:
        if not self.loading:
            self.document().size()  # Qt lays the end out lazily, and the scroll bar would be short
        self.verticalScrollBar().setValue(offset)
        return self.verticalScrollBar().value() >= offset

    def _highlight(self, start: int, end: int) -> None:
        cursor, selection, style = (
            self._cursor_at(start),
            QTextEdit.ExtraSelection(),
            QTextCharFormat(),
        )
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        style.setBackground(QColor(theme.colours().tint))
        selection.cursor, selection.format = cursor, style
        self.setExtraSelections([selection] if end > start else [])

    def _cursor_at(self, position: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        return cursor

    def _in_view(self) -> Iterator[tuple[QRect, Block]]:
        seen = self.viewport().rect().adjusted(0, -px(40), 0, px(40))
        top, bottom = (
            self.cursorForPosition(each).position() for each in (seen.topLeft(), seen.bottomRight())
        )
        stretches = self._setter.decorated if self._setter else []
        for start, end, block in stretches[
            bisect_left(stretches, top, key=lambda each: each.end) :
        ]:
            if start > bottom:
                break
            first, last = (self.cursorRect(self._cursor_at(each)) for each in (start, end))
            left = px(4) + px(26) * min(block.list_depth, 8)
            yield (
                QRect(QPoint(left, first.top()), QPoint(seen.right() - px(4), last.bottom())),
                block,
            )

    def _code_at(self, point: QPoint) -> str | None:
        return next((code for area, code in self._buttons if area.contains(point)), None)

    def _link(self, anchor: str) -> str:
        return self._setter.links[int(anchor)] if self._setter and anchor.isdecimal() else ""

    def _follow(self, anchor: QUrl) -> None:
        if link := self._link(anchor.toString()):
            self.followed.emit(link)


def _paint_behind(painter: QPainter, area: QRect, block: Block) -> None:
    colours = theme.colours()
    for depth in range(min(block.quote_depth, 6)):
        painter.fillRect(
            area.left() + depth * px(18),
            area.top(),
            px(3),
            area.height() + px(8),
            QColor(colours.edge),
        )
    if block.kind is BlockKind.CODE:
        rounded(
            painter,
            area.adjusted(px(18) * min(block.quote_depth, 6), -px(10), 0, px(10)),
            colours.window,
            colours.line,
        )
    elif block.kind is BlockKind.RULE:
        painter.fillRect(area.left(), area.center().y(), area.width(), 1, QColor(colours.line))


def _copy_button(code: QRect) -> QRect:
    return QRect(code.right() - px(31), code.top() - px(5), px(26), px(26))
