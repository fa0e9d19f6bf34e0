"""A list of things to pick, one line each: for completions and for the palette."""

from typing import Any, NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from ui.kit import theme
from ui.kit.drawing import natural_width, rounded, row_background, step, write
from ui.kit.icons import draw_icon
from ui.kit.lists import Index, ListModel, ListView
from ui.kit.theme import px
from ui.kit.widgets import announce


class Offer(NamedTuple):
    icon: str
    words: str
    detail: str = ""  # beside the words, fainter
    keys: str = ""  # at the right
    value: Any = None


class OfferModel(ListModel[Offer]):
    def describe(self, item: Offer) -> str:
        return ", ".join(filter(None, (item.words, item.detail, item.keys)))


class OfferDelegate(QStyledItemDelegate):
    def __init__(self, model: OfferModel) -> None:
        super().__init__()
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, px(32))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        offer, colours = self._model.items[index.row()], theme.colours()
        body, small, muted = theme.font(), theme.font(theme.SMALL), colours.of("muted")
        painter.save()
        row_background(painter, option)
        area = option.rect.adjusted(px(10), (px(32) - step(body)) // 2, -px(10), 0)
        if offer.icon:
            icon_area = QRect(area.left(), option.rect.top() + px(8), px(16), px(16))
            draw_icon(painter, icon_area, offer.icon, muted)
            area.setLeft(area.left() + px(26))
        if offer.keys:
            width = round(natural_width(offer.keys, small)) + px(14)
            cap = QRect(area.right() - width, option.rect.top() + px(6), width, px(20))
            rounded(painter, cap, colours.window, colours.line, radius=5)
            painter.setFont(small)
            painter.setPen(muted)
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, offer.keys)
            area.setRight(cap.left() - px(8))
        used = min(round(natural_width(offer.words, body)) + 2, area.width())
        write(painter, QRect(area.topLeft(), QSize(used, 0)), offer.words, body, colours.of("text"))
        if offer.detail and area.width() - used > px(60):
            write(painter, area.adjusted(used + px(10), px(1), 0, 0), offer.detail, small, muted)
        painter.restore()


class OfferList(ListView[Offer]):
    """A list of offers. The box above it keeps the keyboard, and calls `step`."""

    def __init__(self, name: str) -> None:
        self.offers = OfferModel()
        super().__init__(name, self.offers, OfferDelegate(self.offers))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setUniformItemSizes(True)
        self.setMinimumHeight(0)

    def choose(self, row: int) -> None:
        super().choose(row)
        if self.chosen and not self.hasFocus():  # a screen reader follows only the keyboard
            announce(self, self.offers.describe(self.chosen))

    def step(self, by: int) -> None:
        at = self.currentIndex().row() if self.chosen else -1 if by > 0 else 0
        if self.offers.items:
            self.choose((at + by) % len(self.offers.items))
