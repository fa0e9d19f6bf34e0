"""What the reader paints around a page's text: boxes, bars, marks on words, and pictures."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QRectF, QRegularExpression, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTextBlock

from engine.model.page import Block, BlockKind
from ui.kit import theme
from ui.kit.drawing import rounded
from ui.kit.icons import draw_icon
from ui.kit.theme import px
from ui.reader.styles import QUOTE_STEP


class Shown(NamedTuple):
    """What stands in a figure's frame."""

    image: QImage | None = None
    icon: str = "image"
    note: str = ""  # why there is no image


def paint_behind(painter: QPainter, area: QRect, block: Block, *, from_right: bool) -> None:
    colours, depth = theme.colours(), min(block.quote_depth, 6)
    for step in range(0, depth * px(QUOTE_STEP), px(QUOTE_STEP)):
        left = area.right() - px(2) - step if from_right else area.left() + step
        painter.fillRect(left, area.top() - px(7), px(3), area.height() + px(14), colours.edge)
    if block.kind is BlockKind.CODE:
        box = area.adjusted(px(QUOTE_STEP) * depth, -px(10), 0, px(10))
        rounded(painter, box, colours.window, colours.line)
    elif block.kind is BlockKind.RULE:
        painter.fillRect(area.left(), area.center().y(), area.width(), 1, colours.line)


def paint_copy_button(painter: QPainter, code: QRect) -> QRect:
    """It stays in view while a long piece of code scrolls by. Returns where it is."""
    top = min(max(code.top() - px(5), px(6)), code.bottom() - px(21))
    area, colours = QRect(code.right() - px(31), top, px(26), px(26)), theme.colours()
    rounded(painter, area, colours.surface, colours.line, radius=6)
    draw_icon(painter, area.adjusted(px(6), px(6), -px(6), -px(6)), "copy", colours.of("muted"))
    return area


def matches_in(paragraph: QTextBlock, pattern: QRegularExpression) -> Iterator[QRectF]:
    """Where the pattern's matches are in the document."""
    matches = pattern.globalMatch(paragraph.text())
    while matches.hasNext():
        match = matches.next()
        yield from areas_of(paragraph, match.capturedStart(), match.capturedEnd())


def areas_of(paragraph: QTextBlock, start: int, end: int) -> Iterator[QRectF]:
    """Where a part of a paragraph is in the document."""
    corner = paragraph.document().documentLayout().blockBoundingRect(paragraph).topLeft()
    while start < end and (line := paragraph.layout().lineForTextPosition(start)).isValid():
        stop = min(end, line.textStart() + line.textLength())
        # The glyphs' own bounds hold in text of either direction.
        for glyphs in line.glyphRuns(start, stop - start):
            yield glyphs.boundingRect().translated(corner)
        start = max(stop, start + 1)


def paint_marks(painter: QPainter, areas: list[QRectF], colour: str) -> None:
    """Paints over the text, in a way that changes only its background."""
    modes, is_dark = QPainter.CompositionMode, theme.colours() is theme.DARK
    painter.save()
    painter.setCompositionMode(
        modes.CompositionMode_Lighten if is_dark else modes.CompositionMode_Darken
    )
    for area in areas:
        painter.fillRect(area.toAlignedRect(), QColor(colour))
    painter.restore()


def paint_image(painter: QPainter, area: QRect, image: QImage) -> None:
    """Fits it in the area, on white: a chart's black lines often have no background."""
    size = image.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
    target = QRect(QPoint(), size)
    target.moveCenter(area.center())
    painter.fillRect(target, QColor("white"))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(target, image)


def paint_figure(painter: QPainter, area: QRect, alt: str, shown: Shown) -> None:
    if shown.image:
        paint_image(painter, area, shown.image)
        return
    colours, side = theme.colours(), px(20)
    rounded(painter, area, colours.window, colours.line)
    inner = area.adjusted(px(12), px(6), -px(12), -px(6))
    flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
    painter.setFont(theme.font(0.95))
    metrics = painter.fontMetrics()
    lines = max(1, (inner.height() - side) // metrics.lineSpacing() - 1)
    alt = metrics.elidedText(alt[:600], Qt.TextElideMode.ElideRight, inner.width() * lines * 4 // 5)
    texts = [
        (t, metrics.boundingRect(inner, flags, t).height() if t else 0) for t in (alt, shown.note)
    ]
    top = inner.top() + max(0, inner.height() - side - sum(h + px(4) for _, h in texts)) // 2
    painter.save()
    painter.setClipRect(area)
    icon = QRect(inner.center().x() - side // 2, top, side, side)
    draw_icon(painter, icon, shown.icon, colours.of("muted"))
    top += side + px(4)
    inks = (colours.text, colours.link if shown.icon == "image-down" else colours.muted)
    for (words, height), ink in zip(texts, inks, strict=True):
        painter.setPen(QColor(ink))
        painter.drawText(QRect(inner.left(), top, inner.width(), height), flags, words)
        top += height + px(4)
    painter.restore()
