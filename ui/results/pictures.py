"""Loads the thumbnails that are in view, and keeps the latest few in memory."""

import asyncio
from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QObject, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QImageReader, QPainter, QPainterPath

from engine.base.threads import in_thread
from engine.model.outcome import Outcome
from engine.model.result import Result
from ui.context import Context
from ui.kit import theme
from ui.kit.drawing import rounded
from ui.kit.icons import draw_icon
from ui.kit.theme import px

MOST_PIXELS = 16_000_000
KEPT = 60
_FORMATS = (b"jpeg", b"jpg", b"png", b"webp", b"gif")  # not SVG, which can refer to other files


class Pictures(QObject):
    arrived = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._loaded: dict[str, QImage] = {}  # a null image for one that cannot be had
        self._loading: dict[str, asyncio.Task[object]] = {}

    def of(self, result: Result) -> QImage | None:
        return self._loaded.get(result.identity)

    def want(self, results: Sequence[Result], outcome: Outcome, side: int) -> None:
        """Loads the thumbnails of these results, and cancels the loading of all others."""
        wanted = {each.identity: each for each in results if each.image}
        for key in set(self._loading) - set(wanted):
            self._loading.pop(key).cancel()
        for key, result in wanted.items():
            if key not in self._loaded and key not in self._loading:
                self._loading[key] = self._context.run(
                    self._load(result, outcome, side), lambda _: None
                )
        spare = [key for key in self._loaded if key not in wanted]
        for key in spare[: max(0, len(self._loaded) - KEPT)]:
            del self._loaded[key]

    def forget(self) -> None:
        self._loaded.clear()

    async def _load(self, result: Result, outcome: Outcome, side: int) -> None:
        data = await self._context.engine.thumbnails.fetch(result, outcome)
        self._loaded[result.identity] = await in_thread(decoded, data, side)
        self._loading.pop(result.identity, None)
        self.arrived.emit()


def decoded(data: bytes, side: int) -> QImage:
    """Decodes a picture to fit `side`. Gives a null image for a bad or huge one."""
    source = QBuffer()
    source.setData(data)
    reader = QImageReader(source)
    if not data or bytes(reader.format().data()) not in _FORMATS:
        return QImage()
    size = reader.size()
    if not 0 < size.width() * size.height() <= MOST_PIXELS:
        return QImage()
    if max(size.width(), size.height()) > side:
        reader.setScaledSize(
            size.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
        )
    return reader.read()


def paint_picture(
    painter: QPainter, rect: QRect, picture: QImage | None, *, whole: bool = False
) -> None:
    """Fills `rect`, cutting the picture's edges. With `whole`, it is fitted inside instead."""
    colours = theme.colours()
    rounded(painter, rect, colours.hover)
    if picture is None or picture.isNull():
        mark = QRect(0, 0, px(24), px(24))
        mark.moveCenter(rect.center())
        draw_icon(painter, mark, "image" if picture is None else "image-off", QColor(colours.edge))
        return
    modes = Qt.AspectRatioMode
    size = picture.size().scaled(
        rect.size(), modes.KeepAspectRatio if whole else modes.KeepAspectRatioByExpanding
    )
    target, outline = QRect(QPoint(), size), QPainterPath()
    target.moveCenter(rect.center())
    outline.addRoundedRect(rect, px(8), px(8))
    painter.save()
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(target, picture)
    painter.restore()
