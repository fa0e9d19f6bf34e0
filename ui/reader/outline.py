"""The headings of a page. It shows the one that is being read, and jumps to any."""

from bisect import bisect_right
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.model.page import BlockKind, Page
from ui.kit import theme
from ui.kit.drawing import row_background, step, write
from ui.kit.lists import Index, ListModel, ListView
from ui.kit.theme import px
from ui.kit.widgets import ENTER
from ui.reader.selection import is_undrawn

WIDTH = 220


class Heading(NamedTuple):
    words: str
    block: int  # -1 for the title
    depth: int = 0


class Headings(ListModel[Heading]):
    def describe(self, item: Heading) -> str:
        return item.words


class _Delegate(QStyledItemDelegate):
    def __init__(self, model: Headings) -> None:
        super().__init__()
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, px(28))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        heading = self._model.items[index.row()]
        font = theme.font(0.95, bold=heading.block < 0)
        painter.save()
        is_lit = row_background(painter, option)
        left, top = px(10 + 12 * heading.depth), (px(28) - step(font)) // 2
        area: QRect = option.rect.adjusted(left, top, -px(6), 0)
        write(painter, area, heading.words, font, theme.colours().of("text" if is_lit else "muted"))
        painter.restore()


class Outline(ListView[Heading]):
    picked = Signal(int)  # a block's number
    done = Signal()  # the keyboard may go back to the text

    def __init__(self) -> None:
        self.headings = Headings()
        super().__init__("Outline", self.headings, _Delegate(self.headings))
        self.setUniformItemSizes(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._pick)

    def sizeHint(self) -> QSize:
        return QSize(px(WIDTH), 0)

    def present(self, page: Page | None) -> None:
        blocks = enumerate(page.blocks if page else ())
        found = [(n, each) for n, each in blocks if each.kind is BlockKind.HEADING][:1000]
        levels = sorted({each.level for _, each in found})
        rows = [
            Heading("".join(s.text for s in b.spans if not is_undrawn(s)), n, levels.index(b.level))
            for n, b in found
        ]
        self.headings.fill([Heading(page.title or "Top", -1), *rows] if page and rows else [])

    def follow(self, block: int) -> None:
        """Shows that this block is being read."""
        row = bisect_right(self.headings.items, block, key=lambda each: each.block) - 1
        if row >= 0 and row != self.currentIndex().row():
            self.choose(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_Right):
            self.done.emit()
            return
        before = self.chosen
        super().keyPressEvent(event)
        if self.chosen != before:
            self._pick()

    def _pick(self) -> None:
        if self.chosen:
            self.picked.emit(self.chosen.block)
