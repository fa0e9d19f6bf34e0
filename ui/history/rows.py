"""The rows of History: searches and pages, under headings."""

from datetime import datetime

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.base.links import site_of
from engine.base.text import clean, counted, dotted
from engine.model.outcome import Status
from engine.model.saved import Recalled
from engine.search.bangs import PLAN_NAMES
from engine.sources.catalog import Catalog
from engine.store.history import PastSearch
from ui.common.page_rows import PageLines, aside_width, day_words, paint_page, row_height
from ui.common.wording import query_pattern
from ui.kit import theme
from ui.kit.drawing import row_background, write
from ui.kit.icons import draw_icon
from ui.kit.lists import Index, ListModel
from ui.kit.theme import px

Entry = PastSearch | Recalled
HEADING, MENU = 34, 30  # a heading's height, and the width of the button at a row's end


def day_of(entry: Entry) -> str:
    day = datetime.fromtimestamp(entry.time).date()
    named = {0: "Today", 1: "Yesterday"}.get((datetime.now().date() - day).days)
    return named or f"{day:%A}, {day.day} {day:%B %Y}"


class HistoryModel(ListModel[Entry]):
    """Without words the rows are grouped by day. With words, by their kind."""

    def __init__(self, catalog: Catalog) -> None:
        super().__init__()
        self._catalog = catalog
        self.words = ""

    def summary(self, entry: Entry) -> str:
        if isinstance(entry, Recalled):
            return dotted(site_of(entry.url), entry.saved and "saved")
        words = {Status.EMPTY: "nothing matched", Status.UNAVAILABLE: "search unavailable"}
        names = [PLAN_NAMES.get(each) or self._catalog.lookup(each).name for each in entry.backends]
        asked = ", ".join(names[:2]) + (f" and {len(names) - 2} more" if names[2:] else "")
        return dotted(
            entry.type != "web" and entry.type.title(),
            asked,
            words.get(entry.status, counted(entry.results, "result")),
        )

    def heading(self, row: int) -> str:
        """Returns the group's name for the first row of a group."""
        group = self._group(self.items[row])
        return "" if row and group == self._group(self.items[row - 1]) else group

    def when(self, entry: Entry) -> str:
        if self.words:
            return day_words(entry.time)
        return f"{datetime.fromtimestamp(entry.time):%H:%M}"

    def describe(self, item: Entry) -> str:
        details = dotted(day_of(item), self.summary(item))
        if isinstance(item, Recalled):
            return f"{item.title}\n{details}\n{item.excerpt}".strip()
        return f"{item.query}\n{details}"

    def _group(self, entry: Entry) -> str:
        if self.words:
            return "Pages that you read" if isinstance(entry, Recalled) else "Searches"
        return day_of(entry)


class HistoryDelegate(QStyledItemDelegate):
    def __init__(self, model: HistoryModel) -> None:
        super().__init__()
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        height = row_height(int(isinstance(self._model.items[index.row()], Recalled)))
        return QSize(0, height + (px(HEADING) if self._model.heading(index.row()) else 0))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, colours = self._model, theme.colours()
        entry, muted = model.items[index.row()], colours.of("muted")
        painter.save()
        line = QStyleOptionViewItem(option)
        if heading := model.heading(index.row()):
            area = option.rect.adjusted(px(10), px(13), 0, 0)
            write(painter, area, heading, theme.font(theme.SMALL, bold=True), colours.of("text"))
            line.rect = option.rect.adjusted(0, px(HEADING), 0, 0)
        if row_background(painter, line):
            corner = QRect(
                line.rect.right() - px(MENU - 5), line.rect.top() + px(8), px(16), px(16)
            )
            draw_icon(painter, corner, "ellipsis", muted)
        when = line.rect.adjusted(px(10), px(9), 0, 0)
        write(painter, when, model.when(entry), theme.font(theme.SMALL), muted)
        rest = line.rect.adjusted(px(78 if model.words else 44), 0, -px(MENU - 8), 0)
        if isinstance(entry, Recalled):
            lines = PageLines(entry.url, entry.title, model.summary(entry), (entry.excerpt,))
            paint_page(painter, rest, lines, query_pattern(model.words))
        else:
            self._paint_search(painter, rest, entry)
        painter.restore()

    def _paint_search(self, painter: QPainter, rect: QRect, past: PastSearch) -> None:
        colours, small = theme.colours(), theme.font(theme.SMALL)
        icon = QRect(rect.left() + px(12), rect.top() + px(8), px(16), px(16))
        failed = past.status is Status.UNAVAILABLE
        tone = colours.of("bad" if failed else "muted")
        draw_icon(painter, icon, "circle-alert" if failed else "search", tone)
        area, summary = rect.adjusted(px(38), px(9), -px(10), 0), self._model.summary(past)
        if width := aside_width(summary, area.width()):
            write(painter, area.adjusted(area.width() - width, 0, 0, 0), summary, small, tone)
        query, bold = area.adjusted(0, -px(2), -width - px(16), 0), query_pattern(self._model.words)
        write(painter, query, clean(past.query), theme.font(), colours.of("text"), bold=bold)
