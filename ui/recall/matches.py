"""The short list of kept pages that match the search."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QSizePolicy, QStyledItemDelegate, QStyleOptionViewItem

from engine.base.links import site_of
from engine.base.text import dotted
from engine.model.saved import Recalled
from ui.common.page_rows import PageLines, day_words, paint_page, row_height
from ui.common.wording import query_pattern
from ui.kit.drawing import row_background
from ui.kit.lists import Index, ListModel, ListView
from ui.kit.theme import px
from ui.kit.widgets import ENTER

EXCERPTS_FROM = 700  # the window's height from which several matches have room for excerpts


def when_met(page: Recalled) -> str:
    day = day_words(page.time, "on ") if page.time else ""
    return f"You {'read' if page.read else 'saved'} this {day}".strip()


class MatchModel(ListModel[Recalled]):
    query = ""
    has_excerpts = True

    def describe(self, item: Recalled) -> str:
        return f"{when_met(item)}: {item.title}\n{dotted(site_of(item.url), item.excerpt)}"


class MatchDelegate(QStyledItemDelegate):
    def __init__(self, model: MatchModel) -> None:
        super().__init__()
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, row_height(int(self._model.has_excerpts)))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        page = self._model.items[index.row()]
        below = (dotted(site_of(page.url), page.excerpt),) if self._model.has_excerpts else ()
        lines = PageLines(page.url, page.title, when_met(page), below)
        painter.save()
        row_background(painter, option)
        paint_page(painter, option.rect, lines, query_pattern(self._model.query))
        painter.restore()


class Matches(ListView[Recalled]):
    opened = Signal(object, str)  # a Recalled, and the query
    left_upwards = Signal()
    left_downwards = Signal()
    typed = Signal(str)  # a character that belongs in the query box

    def __init__(self) -> None:
        rows = MatchModel()
        super().__init__("Pages that you read or saved", rows, MatchDelegate(rows))
        self.rows = rows
        self.setObjectName("card")
        self.setMinimumHeight(0)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._open)

    def present(self, pages: Sequence[Recalled], query: str) -> None:
        if self.isHidden():  # rows that are on the screen keep their height
            self.selectionModel().clear()
            self.rows.has_excerpts = len(pages) == 1 or self.window().height() >= px(EXCERPTS_FROM)
        self.rows.query = query
        self.rows.fill(pages)
        self.scheduleDelayedItemsLayout()
        self.updateGeometry()

    def enter(self, row: int) -> None:
        self.setFocus()
        self.choose(row)

    def sizeHint(self) -> QSize:
        rows = len(self.rows.items) * row_height(int(self.rows.has_excerpts))
        return QSize(200, rows + 2 * self.frameWidth())

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.sizeHint().height())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() is not Qt.FocusReason.ActiveWindowFocusReason:
            self.clearSelection()  # the results have a selection of their own

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, row = event.key(), self.currentIndex().row()
        is_command = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if key in (*ENTER, Qt.Key.Key_Space, Qt.Key.Key_Right):
            self._open()
        elif key == Qt.Key.Key_Up and row <= 0:
            self.left_upwards.emit()
        elif key == Qt.Key.Key_Down and row == len(self.rows.items) - 1:
            self.left_downwards.emit()
        elif key == Qt.Key.Key_Backspace or (
            event.text() and event.text().isprintable() and not is_command
        ):
            self.typed.emit(event.text())
        else:
            super().keyPressEvent(event)

    def _open(self) -> None:
        if page := self.chosen:
            self.opened.emit(page, self.rows.query)
