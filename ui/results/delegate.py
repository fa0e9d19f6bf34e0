"""How a result is drawn in the list: a letter tile, its address, its title and its snippet."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.base.text import dotted
from engine.model.result import Result
from ui.common.wording import query_pattern, tile_name
from ui.kit import theme
from ui.kit.direction import runs_from_right
from ui.kit.drawing import (
    fits,
    letter_tile,
    lines_needed,
    natural_width,
    rounded,
    row_background,
    step,
    write,
)
from ui.kit.icons import draw_icon
from ui.kit.lists import Index
from ui.kit.theme import px
from ui.results.model import More, ResultsModel
from ui.results.wording import address, date_of

# What a row offers under the pointer, from left to right: each verb, and its icon.
VERBS = {
    "Only this site": "funnel",
    "Copy": "copy",
    "Send": "smartphone",
    "Read": "book-open",
    "Open": "external-link",
}


class ResultDelegate(QStyledItemDelegate):
    def __init__(self, model: ResultsModel) -> None:
        super().__init__()
        self._model = model
        self.width = 600  # of a row; the view keeps it up to date
        self.snippet_lines = 2

    @staticmethod
    def usual_height(snippet_lines: int) -> int:
        small, title = step(theme.font(theme.SMALL)), step(theme.font(theme.TITLE))
        return small + title + snippet_lines * step(theme.font()) + 2 * px(6)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        item = self._model.items[index.row()]
        if isinstance(item, More):
            return QSize(0, px(52))
        title, snippet = self._lines(item)
        extra = (title - 1) * step(theme.font(theme.TITLE))
        return QSize(0, self.usual_height(snippet) + extra)

    def verb_at(self, rect: QRect, point: QPoint, result: Result) -> str | None:
        """Returns the verb under the point. On the title it is Open, as in a browser."""
        verb = next((each for each, area in self.verbs(rect) if area.contains(point)), None)
        title = self._title_area(rect, result)
        used = natural_width(result.title, theme.font(theme.TITLE), self._stressed)
        spare = max(0, title.width() - round(used))
        title.adjust(*((spare, 0, 0, 0) if runs_from_right(result.title) else (0, 0, -spare, 0)))
        return verb or ("Open" if title.contains(point) else None)

    def cuts_snippet(self, result: Result) -> bool:
        room, most = self.width - px(46) - px(12), self.snippet_lines
        return lines_needed(result.snippet, theme.font(), room, most + 1) > most

    def verbs(self, rect: QRect) -> list[tuple[str, QRect]]:
        side = px(24)
        left = rect.right() - px(6) - side * len(VERBS)
        return [
            (verb, QRect(left + n * side, rect.top() + px(2), side, side))
            for n, verb in enumerate(VERBS)
        ]

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setClipRect(option.rect)
        item = self._model.items[index.row()]
        if isinstance(item, More):
            paint_more(painter, option, item)
        else:
            row_background(painter, option)
            hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
            self._paint_address(painter, option.rect, item, hovered=hovered)
            self._paint_words(painter, option.rect, item)
        painter.restore()

    def _paint_address(
        self, painter: QPainter, rect: QRect, result: Result, *, hovered: bool
    ) -> None:
        muted, small = theme.colours().of("muted"), theme.font(theme.SMALL)
        area = self._text_area(rect)
        tile = QRect(rect.left() + px(10), rect.top() + px(9), px(26), px(26))
        letter_tile(painter, tile, tile_name(result.url))
        if hovered:
            for verb, place in self.verbs(rect):
                draw_icon(painter, place.adjusted(px(5), px(5), -px(5), -px(5)), VERBS[verb], muted)
            area.setRight(self.verbs(rect)[0][1].left())
        elif corner := dotted(
            "Raised" if result.raised else "",
            "Related" if result.related else "",
            "" if result.publisher else date_of(result),
        ):
            width = round(natural_width(corner, small)) + 2
            write(painter, area.adjusted(area.width() - width, 0, 0, 0), corner, small, muted)
            area.setRight(area.right() - width - px(12))
        where = (
            dotted(result.publisher, date_of(result)) if result.publisher else address(result.url)
        )
        write(painter, area, where, small, muted)

    def _paint_words(self, painter: QPainter, rect: QRect, result: Result) -> None:
        colours, stressed = theme.colours(), self._stressed
        title, (title_lines, snippet_lines) = self._title_area(rect, result), self._lines(result)
        ink = QColor(colours.visited if result.url in self._model.visited else colours.link)
        write(painter, title, result.title, theme.font(theme.TITLE), ink, title_lines, stressed)
        if snippet_lines:
            body = title.translated(0, title.height())
            write(
                painter,
                body,
                result.snippet,
                theme.font(),
                colours.of("text"),
                snippet_lines,
                stressed,
            )

    def _text_area(self, rect: QRect) -> QRect:
        return rect.adjusted(px(46), px(6), -px(12), 0)

    def _title_area(self, rect: QRect, result: Result) -> QRect:
        area = self._text_area(rect).translated(0, step(theme.font(theme.SMALL)))
        area.setHeight(self._lines(result)[0] * step(theme.font(theme.TITLE)))
        return area

    @property
    def _stressed(self) -> str:
        return query_pattern(self._model.words)

    def _lines(self, result: Result) -> tuple[int, int]:
        """Counts the lines of the title and of the snippet, at most two each."""
        room, most = self.width - px(46) - px(12), self.snippet_lines

        def lines(text: str, scale: float) -> int:
            return 1 if fits(text, theme.font(scale), room, self._stressed) else most

        title, snippet = lines(result.title, theme.TITLE), lines(result.snippet, 1)
        return title, snippet if result.snippet else 0


def paint_more(painter: QPainter, option: QStyleOptionViewItem, more: More) -> None:
    colours, pill = theme.colours(), QStyleOptionViewItem(option)
    area = QRect(0, 0, min(px(180), option.rect.width() - px(8)), px(34))
    area.moveCenter(option.rect.center())
    pill.rect = area
    if not row_background(painter, pill):
        rounded(painter, area, colours.surface, colours.edge)
    painter.setFont(theme.font())
    painter.setPen(colours.of("link" if more is More.OFFERED else "muted"))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, more.value)


def paint_placeholders(painter: QPainter, width: int) -> None:
    """Paints the shapes of rows while the first results are awaited."""
    shade, height = theme.colours().hover, ResultDelegate.usual_height(2)
    for top in range(px(9), 4 * height, height):
        rounded(painter, QRect(px(10), top, px(26), px(26)), shade)
        for down, share in ((0, 0.3), (19, 0.6), (41, 0.85)):
            bar = QRect(px(46), top + px(down), round(width * share), px(11))
            rounded(painter, bar, shade, radius=5)
