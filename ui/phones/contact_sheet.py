"""One picture of every phone that was asked for a screenshot, with its link and the time."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QImageReader, QPainter, QTextOption

from engine.base.text import shorten
from engine.phone.phones import Phone
from ui.kit import theme

MOST_PIXELS = 40_000_000
HEIGHT, LEAST_WIDTH, COLUMNS, GAP = 1000, 460, 6, 32


class Panel(NamedTuple):
    phone: Phone
    link: str  # in words: the last one that was sent to it, and what became of that
    time: datetime
    png: bytes = b""
    failure: str = "It had not answered yet."  # why there is no `png`

    @property
    def caption(self) -> str:
        when = f"{self.time:%Y-%m-%d %H:%M:%S %z}"
        return "\n".join((self.phone.name, self.phone.facts, when, shorten(self.link, 400)))


def contact_sheet(panels: Sequence[Panel]) -> QImage:
    """Draws the screenshots on one sheet, with the reason for each missing one. Blocks."""
    pictures = [scaled(each.png, HEIGHT) for each in panels]
    width = max(LEAST_WIDTH, *(each.width() for each in pictures))
    font, wrapped = QFont(), QTextOption()
    font.setPixelSize(22)
    wrapped.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    ruler = QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(ruler) as painter:
        painter.setFont(font)
        room = QRect(0, 0, width, HEIGHT)
        heights = [painter.boundingRect(room, each.caption, wrapped).height() for each in panels]
    head = math.ceil(max(heights)) + GAP // 2
    cell, columns = QSize(width + GAP, head + HEIGHT + GAP), min(len(panels), COLUMNS)
    sheet = QImage(
        cell.width() * columns + GAP,
        cell.height() * math.ceil(len(panels) / columns) + GAP,
        QImage.Format.Format_RGB32,
    )
    sheet.fill(QColor(theme.LIGHT.window))
    with QPainter(sheet) as painter:
        painter.setFont(font)
        for number, (panel, picture) in enumerate(zip(panels, pictures, strict=True)):
            down, across = divmod(number, columns)
            corner = QPoint(GAP + across * cell.width(), GAP + down * cell.height())
            painter.setPen(QColor(theme.LIGHT.text))
            painter.drawText(QRect(corner, QSize(width, head)), panel.caption, wrapped)
            screen = QRect(corner + QPoint(0, head), QSize(width, HEIGHT))
            if panel.png:
                painter.drawImage(screen.topLeft(), picture)
            else:
                painter.setPen(theme.LIGHT.of("bad"))
                painter.drawRect(screen)
                inside = screen.adjusted(GAP, GAP, -GAP, -GAP)
                painter.drawText(inside, f"No screenshot.\n{panel.failure}", wrapped)
    return sheet


def scaled(png: bytes, height: int) -> QImage:
    source = QBuffer()
    source.setData(png)
    reader = QImageReader(source, b"png")
    size = reader.size()
    if not 0 < size.width() * size.height() <= MOST_PIXELS:
        return QImage()
    reader.setScaledSize(size.scaled(height, height, Qt.AspectRatioMode.KeepAspectRatio))
    return reader.read()
