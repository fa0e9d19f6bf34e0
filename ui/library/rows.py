"""The rows of the Saved page."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.base.links import site_of
from engine.base.text import clean, dotted
from engine.model.saved import SavedPage
from ui.common.page_rows import PageLines, day_words, paint_page, row_height
from ui.common.wording import query_pattern
from ui.kit.drawing import row_background
from ui.kit.lists import Index, ListModel


def summary(saved: SavedPage) -> str:
    tags = " ".join(f"#{each}" for each in saved.tags)
    return dotted(site_of(saved.url), tags, "" if saved.offline else "link only", clean(saved.note))


def saved_on(saved: SavedPage) -> str:
    return day_words(saved.time) if saved.time else ""


class SavedModel(ListModel[SavedPage]):
    def __init__(self) -> None:
        super().__init__()
        self.words = ""
        self.excerpts: dict[int, str] = {}  # by id, for the rows that have come into view

    def excerpt(self, saved: SavedPage) -> str:
        """A page that has no text shows its link."""
        return self.excerpts.get(saved.id, "") if saved.offline else saved.url

    def describe(self, item: SavedPage) -> str:
        return (
            f"{item.title}\n{dotted(summary(item), saved_on(item))}\n{self.excerpt(item)}".strip()
        )


class SavedDelegate(QStyledItemDelegate):
    def __init__(self, model: SavedModel) -> None:
        super().__init__()
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, row_height(2))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        saved = self._model.items[index.row()]
        below = (summary(saved), self._model.excerpt(saved))
        lines = PageLines(saved.url, saved.title, saved_on(saved), below)
        painter.save()
        row_background(painter, option)
        paint_page(painter, option.rect, lines, query_pattern(self._model.words))
        painter.restore()
