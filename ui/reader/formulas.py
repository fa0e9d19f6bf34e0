"""Has the worker draw the formulas near the view, and puts each in the place of its TeX."""

import math
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QPointF, QSize
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QImageReader, QPainter, QTextCharFormat

from engine.base.errors import SeekpaneError
from engine.base.threads import in_thread
from engine.drawing.formulas import Drawing, Formula, draw_formulas
from ui.context import Context, Latest
from ui.reader import styles
from ui.reader.article import Article
from ui.reader.column import FURTHEST_SCREENS
from ui.reader.text_map import Run

AT_ONCE = 4  # the worker does one job at a time, and a page may be waiting for it
# Each is drawn once, in this size and colour, and is scaled and tinted for where it stands.
SIZE, INK = 20, "#010203"
LARGER = 1.17  # than the text, since the letters of mathematics are small for their size
MOST_PIXELS = 4_000_000
_ALIGNMENT = QTextCharFormat.VerticalAlignment


class Line(NamedTuple):
    """The text in which a formula stands. Lengths are in pixels."""

    size: float
    descent: float
    x_height: float
    colour: str
    density: float


class Formulas:
    def __init__(self, context: Context, article: Article) -> None:
        self._context, self._article = context, article
        self._drawings: dict[Formula, Drawing | None] = {}
        self._drawing = Latest(context)
        self._count = 0
        article.moved.connect(self._refresh)

    def reset(self) -> None:
        self._drawings = {}

    def _refresh(self) -> None:
        if not self._drawing.busy and self._waiting():
            self._drawing.run(self._draw())

    def _waiting(self) -> list[tuple[Run, Formula]]:
        """The next few, from those in view outwards."""
        for screens in (0, 1, 3, FURTHEST_SCREENS) if self._article.isVisible() else ():
            runs = self._article.runs_in_view(screens)
            if waiting := [(run, run.formula) for run in runs if run.formula]:
                return waiting[:AT_ONCE]
        return []

    async def _draw(self) -> None:
        article = self._article
        while waiting := self._waiting():
            text_map, known = article.map, self._drawings
            lines = [self._line(run) for run, _ in waiting]
            if new := list({formula for _, formula in waiting if formula not in known}):
                try:
                    drawn = await self._context.engine.worker.run(draw_formulas, new, SIZE, INK)
                except SeekpaneError:  # they stay as TeX
                    drawn = [None] * len(new)
                known.update(zip(new, drawn, strict=True))
            images = await in_thread(list, map(_image, [known[f] for _, f in waiting], lines))
            if article.map is text_map:
                with article.steady():
                    self._place([run for run, _ in waiting], images)

    def _line(self, run: Run) -> Line:
        style = run.cursor().charFormat()
        font = QFont(self._article.font())
        font.setPointSizeF(style.font().pointSizeF() / styles.TEX)
        metrics, size = QFontMetricsF(font), font.pointSizeF() * self._article.logicalDpiY() / 72
        colour, density = style.foreground().color().name(), self._article.devicePixelRatioF()
        return Line(size, metrics.descent(), metrics.xHeight(), colour, density)

    def _place(self, runs: list[Run], images: list[tuple[QImage, bool] | None]) -> None:
        whole = runs[0].cursor()
        whole.beginEditBlock()
        for run, made in zip(runs, images, strict=True):
            run.formula = None
            if made:
                (image, is_deep), cursor = made, run.cursor()
                self._count += 1
                width, old = image.deviceIndependentSize().width(), cursor.charFormat()
                style = styles.image(self._article.document(), f"tex:{self._count}", image, width)
                font = QFont(self._article.font())
                font.setPointSizeF(old.font().pointSizeF() / styles.TEX)
                style.setFont(font)
                style.setAnchor(old.isAnchor())
                style.setAnchorHref(old.anchorHref())
                way = _ALIGNMENT.AlignMiddle if is_deep else _ALIGNMENT.AlignBaseline
                style.setVerticalAlignment(way)
                cursor.insertText("\ufffc", style)
                self._article.map.became_image(run)
        whole.endEditBlock()


def _image(drawing: Drawing | None, line: Line) -> tuple[QImage, bool] | None:
    """Pads a drawing so that its baseline will be the text's, and says whether it is deep.

    Qt can put an image's foot at the font's descent, or its middle a quarter of an x above the
    baseline. The second is for a formula that reaches lower than the letters do.
    """
    if not drawing:
        return None
    scale, density = line.size * LARGER / SIZE, line.density
    width, height, depth = (each * scale for each in drawing[1:])
    if not 0 < width * height * density**2 < MOST_PIXELS:
        return None
    if is_deep := depth > line.descent + 0.5:
        half = max(height - depth - line.x_height / 4, depth + line.x_height / 4)
        tall = math.ceil(2 * half)
        baseline = tall / 2 + line.x_height / 4
    else:
        tall = math.ceil(height - depth + line.descent)
        baseline = tall - line.descent
    source = QBuffer()
    source.setData(drawing.svg.replace(INK.encode(), line.colour.encode()))
    reader = QImageReader(source, b"svg")
    reader.setScaledSize(QSize(max(1, round(width * density)), max(1, round(height * density))))
    size = QSize(round(math.ceil(width + 2) * density), round(tall * density))
    drawn, image = reader.read(), QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    if drawn.isNull() or image.isNull():
        return None
    image.fill(0)
    with QPainter(image) as painter:
        top = max(0, round((baseline + depth - height) * density))
        painter.drawImage(QPointF(round(density), top), drawn)
    image.setDevicePixelRatio(density)
    return image, is_deep
