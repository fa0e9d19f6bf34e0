"""A list of highlights: each one's words and note, under its page's title if that is wanted."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.base.links import site_of
from engine.base.text import clean, dotted
from engine.model.note import PlacedNote
from ui.common.wording import tile_name
from ui.kit import theme
from ui.kit.drawing import letter_tile, lines_needed, row_background, step, write
from ui.kit.lists import Index, ListModel, ListView
from ui.kit.theme import px

EARLIER = "From an earlier version of the page"
LEFT_OUT = "In a part that only Show everything shows"
HEAD, INSET = 50, 24  # the height of a page's title, and the room on the left of a highlight


class NoteModel(ListModel[PlacedNote]):
    def describe(self, item: PlacedNote) -> str:
        parts = (f"“{item.words}”", item.note.note, _why_unmarked(item), item.note.title)
        return "\n".join(filter(None, parts))


class NoteRows(ListView[PlacedNote]):
    def __init__(self, name: str, *, by_page: bool) -> None:
        self.notes = NoteModel()
        self._delegate = _Delegate(self, by_page)
        super().__init__(name, self.notes, self._delegate)
        self.marked = ""  # a pattern for the words to stress

    def fill(self, notes: list[PlacedNote]) -> None:
        """The chosen highlight stays chosen. If it has gone under the keyboard, the next is."""
        row = self.currentIndex().row()
        chosen, ids = self.chosen, [each.note.id for each in notes]
        if chosen and chosen.note.id not in ids:
            self.selectionModel().clear()  # or Qt would choose a neighbour among the old rows
        self.notes.fill(notes)
        self.doItemsLayout()
        if chosen and chosen.note.id in ids:
            self.choose(ids.index(chosen.note.id))
        elif chosen and notes and self.hasFocus():
            self.choose(row)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():  # a row is as tall as its text
            self.scheduleDelayedItemsLayout()


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: NoteRows, by_page: bool) -> None:
        super().__init__()
        self._view, self._by_page = view, by_page

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        text = sum(lines * step(theme.font(scale)) for _, scale, _, lines in self._texts(index))
        return QSize(0, self._head(index) + text + px(16))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, own = theme.colours(), QStyleOptionViewItem(option)
        painter.save()
        if head := self._head(index):
            self._paint_head(painter, option.rect, index)
        own.rect = option.rect.adjusted(0, head, 0, 0)
        row_background(painter, own)
        area = own.rect.adjusted(px(INSET), px(8), -px(10), 0)
        for number, (text, scale, tone, lines) in enumerate(self._texts(index)):
            font = theme.font(scale)
            if not number:
                bar = QRect(area.left() - px(12), area.top(), px(4), lines * step(font))
                is_placed = self._view.notes.items[index.row()].parts
                painter.fillRect(bar, QColor(colours.good if is_placed else colours.edge))
            write(painter, area, text, font, colours.of(tone), lines, self._view.marked)
            area.translate(0, lines * step(font))
        painter.restore()

    def _paint_head(self, painter: QPainter, rect: QRect, index: Index) -> None:
        note, colours = self._view.notes.items[index.row()].note, theme.colours()
        tile = QRect(rect.left() + px(10), rect.top() + px(15), px(26), px(26))
        letter_tile(painter, tile, tile_name(note.url))
        area = rect.adjusted(px(46), px(10), -px(10), 0)
        write(painter, area, note.title, theme.font(1.06, bold=True), colours.of("text"))
        about = dotted(site_of(note.url), " ".join(f"#{each}" for each in note.tags))
        small = theme.font(theme.SMALL)
        write(painter, area.translated(0, px(20)), about, small, colours.of("muted"))

    def _head(self, index: Index) -> int:
        row, items = index.row(), self._view.notes.items
        is_first = not row or items[row - 1].note.url != items[row].note.url
        return px(HEAD) if self._by_page and is_first else 0

    def _texts(self, index: Index) -> list[tuple[str, float, theme.Tone, int]]:
        """Each text of a row, with its size, its tone and its number of lines."""
        placed = self._view.notes.items[index.row()]
        width = self._view.viewport().width() - px(INSET) - px(10)
        texts: list[tuple[str, float, theme.Tone]] = [
            (clean(placed.words[:1200]), 1, "text"),
            (dotted(*map(clean, placed.note.note[:1200].splitlines())), 0.95, "muted"),
            (_why_unmarked(placed), theme.SMALL, "warn"),
        ]
        return [
            (text, scale, tone, lines_needed(text, theme.font(scale), width, 3))
            for text, scale, tone in texts
            if text
        ]


def _why_unmarked(placed: PlacedNote) -> str:
    return "" if placed.parts else LEFT_OUT if placed.is_left_out else EARLIER
