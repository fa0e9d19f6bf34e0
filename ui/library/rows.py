"""The rows of the Saved page."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.base.links import site_of
from engine.base.text import clean, dotted
from engine.model.saved import SavedPage
from ui.common.wording import tile_name
from ui.kit import theme
from ui.kit.drawing import letter_tile, row_background, write
from ui.kit.lists import Index, ListModel
from ui.kit.theme import px


def summary(saved: SavedPage) -> str:
    tags = " ".join(f"#{each}" for each in saved.tags)
    return dotted(site_of(saved.url), tags, "" if saved.offline else "link only", clean(saved.note))


class SavedModel(ListModel[SavedPage]):
    def describe(self, item: SavedPage) -> str:
        return f"{item.title}\n{summary(item)}"


class SavedDelegate(QStyledItemDelegate):
    def __init__(self, model: SavedModel) -> None:
        super().__init__()
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, px(50))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        saved, colours, rect = self._model.items[index.row()], theme.colours(), option.rect
        painter.save()
        row_background(painter, option)
        tile = QRect(rect.left() + px(10), rect.top() + px(12), px(26), px(26))
        letter_tile(painter, tile, tile_name(saved.url))
        area = rect.adjusted(px(46), px(7), -px(10), 0)
        write(painter, area, saved.title, theme.font(1.06), colours.of("text"))
        second_line = area.translated(0, px(20))
        write(painter, second_line, summary(saved), theme.font(theme.SMALL), colours.of("muted"))
        painter.restore()
