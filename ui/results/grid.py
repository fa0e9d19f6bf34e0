"""How a result is drawn in an image search: its picture, its title and its licence."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.base.links import site_of
from engine.base.text import dotted
from ui.kit import theme
from ui.kit.drawing import row_background, step, write
from ui.kit.lists import Index
from ui.kit.theme import px
from ui.results.delegate import paint_more
from ui.results.model import More, ResultsModel
from ui.results.pictures import Pictures, paint_picture

CELL = 190  # the least width


class GridDelegate(QStyledItemDelegate):
    def __init__(self, model: ResultsModel, pictures: Pictures) -> None:
        super().__init__()
        self._model = model
        self._pictures = pictures
        self.width = 600  # of the whole grid; the view keeps it up to date

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        width = (self.width - 1) // max(1, self.width // px(CELL))
        return QSize(
            width, width * 7 // 10 + step(theme.font()) + step(theme.font(theme.SMALL)) + px(12)
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item, colours = self._model.items[index.row()], theme.colours()
        painter.save()
        if isinstance(item, More):
            paint_more(painter, option, item)
        else:
            row_background(painter, option)
            body, small = theme.font(), theme.font(theme.SMALL)
            area = option.rect.adjusted(px(6), px(6), -px(6), -step(body) - step(small) - px(10))
            paint_picture(painter, area, self._pictures.of(item))
            area.moveTop(area.bottom() + px(5))
            ink = QColor(colours.visited if item.url in self._model.visited else colours.text)
            write(painter, area, item.title, body, ink)
            licence = (item.image and item.image.license) or "Licence unknown"
            caption = dotted(licence, site_of(item.url))
            write(painter, area.translated(0, step(body)), caption, small, colours.of("muted"))
        painter.restore()
