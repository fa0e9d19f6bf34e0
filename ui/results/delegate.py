"""How a result is drawn: address, title, and two lines of snippet."""

import re
from urllib.parse import unquote, urlsplit

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.base.links import site_of
from engine.base.text import clean
from engine.formats.plain import sources
from engine.model.result import Result
from ui.kit import theme
from ui.kit.drawing import rounded, row_background, step, write
from ui.kit.lists import Index
from ui.results.model import More, ResultsModel

VERBS = ("Open", "Copy", "Send", "QR")
PAD_X, PAD_Y = 12, 9
WIDEST = 40  # in line heights; longer lines are hard to read


class ResultDelegate(QStyledItemDelegate):
    def __init__(self, model: ResultsModel) -> None:
        super().__init__()
        self._model = model
        self._small, self._title, self._body = theme.font(0.9), theme.font(1.22), theme.font()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        # One height for all rows, so that a row which changes cannot move another.
        return QSize(0, step(self._small) + step(self._title) + 2 * (step(self._body) + PAD_Y) + 2)

    def verb_at(self, rect: QRect, point: QPoint, result: Result) -> str | None:
        """A click on the title opens it, as in a browser."""
        verb = next((each for each, area in self._verbs(rect) if area.contains(point)), None)
        title = self._title_line(rect)
        width = QFontMetrics(self._title).horizontalAdvance(result.title[:400])
        title.setWidth(min(title.width(), width))
        return verb or ("Open" if title.contains(point) else None)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setClipRect(option.rect)
        item = self._model.items[index.row()]
        if isinstance(item, More):
            self._paint_more(painter, option, item)
        else:
            self._paint_result(painter, option.rect, item, active=row_background(painter, option))
        painter.restore()

    def _paint_result(self, painter: QPainter, rect: QRect, result: Result, active: bool) -> None:
        colours = theme.colours()
        muted, link = colours.of("muted"), QColor(colours.link)
        top = rect.adjusted(PAD_X, PAD_Y, -PAD_X, 0)
        named = "Raised · " * result.raised + sources(result, self._model.names)
        width = min(QFontMetrics(self._small).horizontalAdvance(named) + 2, top.width() * 3 // 5)
        write(painter, top.adjusted(top.width() - width, 0, 0, 0), named, self._small, muted)
        write(painter, top.adjusted(0, 0, -width - 16, 0), address(result.url), self._small, muted)

        title = self._title_line(rect)
        body = QRect(
            title.left(), title.bottom() + 3, min(title.width(), WIDEST * step(self._body)), 0
        )
        if active:
            painter.setFont(self._small)
            painter.setPen(link)
            for verb, area in self._verbs(rect):
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, verb)
                title.setRight(min(title.right(), area.left() - 8))
        write(painter, title, result.title, self._title, link)
        snippet = " · ".join(filter(None, (result.published, result.snippet)))
        write(
            painter, body, snippet, self._body, colours.of("text"), 2, _pattern(self._model.words)
        )

    def _paint_more(self, painter: QPainter, option: QStyleOptionViewItem, more: More) -> None:
        colours = theme.colours()
        pill = QStyleOptionViewItem(option)
        area = QRect(0, 0, step(self._body) * 13, step(self._body) + 18)
        area.moveCenter(option.rect.center())
        pill.rect = area
        if not row_background(painter, pill):
            rounded(painter, area, colours.surface, colours.edge)
        painter.setFont(self._body)
        painter.setPen(QColor(colours.link if more is More.OFFERED else colours.muted))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, more.value)

    def _title_line(self, rect: QRect) -> QRect:
        top = rect.top() + PAD_Y + step(self._small)
        return QRect(rect.left() + PAD_X, top, rect.width() - 2 * PAD_X, step(self._title))

    def _verbs(self, rect: QRect) -> list[tuple[str, QRect]]:
        line = self._title_line(rect)
        right, areas = line.right() + 7, []
        for verb in reversed(VERBS):
            width = QFontMetrics(self._small).horizontalAdvance(verb) + 14
            right -= width
            areas.append((verb, QRect(right, line.top(), width, line.height())))
        return areas


def address(url: str) -> str:
    """The host stays in punycode, so that a look-alike cannot pass for another site."""
    steps = (clean(unquote(part)) for part in urlsplit(url).path.split("/")[:5])
    return " › ".join(filter(None, (site_of(url), *steps)))


def _pattern(query: str) -> str:
    words = [word for word in re.findall(r"\w+", query[:200]) if len(word) > 2 or word > "\u2e7f"]
    # Chinese and Japanese words have no boundary before them.
    parts = (word if word > "\u2e7f" else rf"\b{word}\w*" for word in words)
    return f"(*UCP)(?i){'|'.join(parts)}" if words else ""
