"""Painting that lists and buttons share."""

import re
import zlib
from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, QRectF, QRegularExpression, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetrics,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from ui.kit import theme
from ui.kit.direction import runs_from_right
from ui.kit.theme import px

_STRESSED = QFont.Weight.DemiBold
# Latin, Greek and Cyrillic, whose letters keep their widths whatever stands beside them.
_SIMPLE_LETTERS = re.compile("[ -~\u00ae-\u024f\u0391-\u045f\u2010-\u2027]*")


def rounded(painter: QPainter, rect: QRect, fill: str, edge: str = "", radius: int = 8) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(edge or fill))
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), px(radius), px(radius))


def row_background(painter: QPainter, option: QStyleOptionViewItem) -> bool:
    """Paints a row's background. Returns whether it is selected or under the pointer."""
    colours, state = theme.colours(), QStyle.StateFlag
    edge = colours.link if option.state & state.State_HasFocus else ""
    if option.state & state.State_Selected or edge:
        rounded(painter, option.rect, colours.tint, edge)
    elif option.state & state.State_MouseOver:
        rounded(painter, option.rect, colours.hover)
    else:
        return False
    return True


def letter_tile(painter: QPainter, rect: QRect, name: str) -> None:
    """Marks a site by its initial, in a colour of its own. Nothing is fetched for it."""
    hue, dark = zlib.crc32(name.encode(errors="replace")) % 360, theme.colours() is theme.DARK
    rounded(
        painter, rect, QColor.fromHsl(hue, *((70, 58) if dark else (150, 232))).name(), radius=7
    )
    painter.setPen(QColor.fromHsl(hue, *((170, 205) if dark else (150, 62))))
    painter.setFont(theme.font(rect.height() / px(27), bold=True))
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, name[:1].upper())


def fits(text: str, font: QFont, width: int, bold: str = "") -> bool:
    """Tells whether text fits on one line. Clear cases skip the layout, which is slow."""
    if len(text) > 200:  # no list is that wide
        return False
    if _SIMPLE_LETTERS.fullmatch(text):
        regular, stressed = _letter_widths(font)
        if sum(map(stressed.__getitem__, text)) < width * 0.9:
            return True
        if sum(map(regular.__getitem__, text)) > width * 1.25:  # kerning may draw letters together
            return False
    return natural_width(text, font, bold) <= width


class _LetterWidths(dict[str, float]):
    def __init__(self, font: QFont) -> None:
        self._metrics = QFontMetricsF(font)

    def __missing__(self, letter: str) -> float:
        return self.setdefault(letter, self._metrics.horizontalAdvance(letter))


@lru_cache(maxsize=8)
def _letter_widths(font: QFont) -> tuple[_LetterWidths, _LetterWidths]:
    stressed = QFont(font)
    stressed.setWeight(_STRESSED)
    return _LetterWidths(font), _LetterWidths(stressed)


@lru_cache(maxsize=4096)
def natural_width(text: str, font: QFont, bold: str = "") -> float:
    """Returns the width of the text on one line."""
    layout = _flow(text[:300], font, 10**5, 1, bold)  # its lines need it alive
    return layout.lineAt(0).naturalTextWidth()


def write(
    painter: QPainter,
    rect: QRect,
    text: str,
    font: QFont,
    colour: QColor,
    lines: int = 1,
    bold: str = "",
) -> None:
    """Draws at most `lines` lines, then an ellipsis. `bold` is a pattern of words to stress."""
    painter.setPen(colour)
    layout = _laid_out(text[: 400 * lines], font, rect.width(), lines, bold)
    layout.draw(painter, QPointF(rect.topLeft()))


def lines_needed(text: str, font: QFont, width: int, most: int) -> int:
    return _laid_out(text[: 400 * most], font, width, most, "").lineCount() if text else 0


@lru_cache(maxsize=32)
def step(font: QFont) -> int:
    """The distance between two lines."""
    return round(QFontInfo(font).pixelSize() * 1.4)


@lru_cache(maxsize=256)
def _laid_out(text: str, font: QFont, width: int, lines: int, bold: str) -> QTextLayout:
    layout = _flow(text, font, width, lines, bold)
    units = text.encode("utf-16-le", "replace")  # Qt counts UTF-16 units
    last = layout.lineAt(layout.lineCount() - 1)
    if last.textStart() + last.textLength() < len(units) // 2:
        head, tail = (
            part.decode("utf-16-le", "ignore")
            for part in (units[: last.textStart() * 2], units[last.textStart() * 2 :])
        )
        for room in range(width, 0, -24):  # bold words are wider than the metrics know
            cut = head + QFontMetrics(font).elidedText(tail, Qt.TextElideMode.ElideRight, room)
            layout = _flow(cut, font, width, lines + 1, bold)
            if layout.lineCount() <= lines:
                break
    return layout


def _flow(text: str, font: QFont, width: int, lines: int, bold: str) -> QTextLayout:
    layout = QTextLayout(text, font)
    layout.setCacheEnabled(True)
    from_right, ways = runs_from_right(text), Qt.LayoutDirection
    side = Qt.AlignmentFlag.AlignRight if from_right else Qt.AlignmentFlag.AlignLeft
    option = QTextOption(side | Qt.AlignmentFlag.AlignAbsolute)
    option.setTextDirection(ways.RightToLeft if from_right else ways.LeftToRight)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setFormats(_stresses(text, bold) if bold else [])
    layout.beginLayout()
    for number in range(lines):
        if not (line := layout.createLine()).isValid():
            break
        line.setLineWidth(width)
        # On one baseline, however tall the font that another script falls back to.
        top = number * step(font) + QFontMetrics(font).ascent() - line.ascent()
        line.setPosition(QPointF(0, top))
    layout.endLayout()
    return layout


def _stresses(text: str, pattern: str) -> list[QTextLayout.FormatRange]:
    style = QTextCharFormat()
    style.setFontWeight(_STRESSED)
    stresses = []
    matches = QRegularExpression(pattern).globalMatch(text)
    while matches.hasNext():
        match, stress = matches.next(), QTextLayout.FormatRange()
        stress.start, stress.length = match.capturedStart(), match.capturedLength()
        stress.format = style
        stresses.append(stress)
    return stresses
