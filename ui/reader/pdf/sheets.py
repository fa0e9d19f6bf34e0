"""A scrolling column of a PDF's pages. Only the tiles in view are drawn, pixel for pixel."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, product

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from engine.base.errors import SeekpaneError
from engine.reader.pdf.drawn import Box, DrawnPdf, Tile
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.theme import px

TILE = 1024  # pixels
GAP = 12
WIDEST = 960  # of a page, before it is zoomed
ZOOMS = (0.25, 8.0)
_DIMMED = "#d4d4d4"  # paper in the dark theme; inverting it would falsify photographs and charts
_MARKER = "#ffe066"
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1, Qt.Key.Key_0: 0}


class Sheets(QAbstractScrollArea):
    moved = Signal()
    left = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setAccessibleName("The PDF's pages")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.zoom = 1.0
        self.marks: Sequence[Box] = ()
        self.tiles: dict[Tile, QImage] = {}  # those near the view, and stand-ins from another zoom
        self._pdf: DrawnPdf | None = None
        self._points: Sequence[tuple[float, float]] = ()
        self._sizes, self._tops, self._width = list[QSize](), [0], 0
        self._problems: dict[int, str] = {}  # by page
        self._drawing = Latest(context)

    @property
    def count(self) -> int:
        return len(self._sizes)

    @property
    def position(self) -> float:
        """The top of the view: 2.5 is half-way down page 2."""
        return self._position_at(self.verticalScrollBar().value())

    @property
    def page(self) -> int:
        """The page that is being read, from 1."""
        bar, height = self.verticalScrollBar(), self.viewport().height()
        if 0 < bar.maximum() == bar.value():
            return self.count
        return int(self._position_at(bar.value() + min(height // 3, px(200))))

    def present(self, pdf: DrawnPdf | None, points: Sequence[tuple[float, float]] = ()) -> None:
        self._drawing.cancel()
        self._pdf, self._points, self.marks, self.tiles, self._problems = pdf, points, (), {}, {}
        self.zoom = 1
        self._lay_out(1)

    def go_to(self, position: float) -> None:
        if self._sizes:
            index = min(max(int(position), 1), self.count) - 1
            down = (position - index - 1) * (self._sizes[index].height() + GAP)
            self.verticalScrollBar().setValue(round(self._tops[index] + down))

    def mark(self, boxes: Sequence[Box]) -> None:
        """Highlights the boxes, and brings the first into view."""
        self.marks = boxes
        if boxes and not self.viewport().rect().contains(area := self._area_of(boxes[0])):
            down, across = self.verticalScrollBar(), self.horizontalScrollBar()
            down.setValue(down.value() + area.top() - self.viewport().height() // 4)
            across.setValue(across.value() + area.center().x() - self.viewport().width() // 2)
        self.viewport().update()

    def zoom_by(self, steps: float) -> None:
        """0 goes back to the width of the view. The middle of the view stays where it is."""
        down, half = self.verticalScrollBar(), self.viewport().height() // 2
        middle = self._position_at(down.value() + half)
        self.zoom = min(max(self.zoom * 1.25**steps, ZOOMS[0]), ZOOMS[1]) if steps else 1
        self._lay_out(middle)
        down.setValue(down.value() - half)

    def event(self, event: QEvent) -> bool:
        is_shortcut = event.type() is QEvent.Type.ShortcutOverride
        if is_shortcut and isinstance(event, QKeyEvent) and event.key() in _ZOOM_KEYS:
            event.accept()  # here the window's zoom keys are for the pages
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, keys, down = Qt.Key(event.key()), Qt.Key, self.verticalScrollBar()
        if key in _ZOOM_KEYS:
            self.zoom_by(_ZOOM_KEYS[key])
        elif key in (keys.Key_Home, keys.Key_End):
            down.setValue(0 if key == keys.Key_Home else down.maximum())
        elif key in (keys.Key_N, keys.Key_P):
            self.go_to(self.page + (1 if key == keys.Key_N else -1))
        elif key == keys.Key_Space:
            is_back = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            down.setValue(down.value() + (-1 if is_back else 1) * down.pageStep())
        elif key == keys.Key_Left and not self.horizontalScrollBar().maximum():
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        elif event.angleDelta().y():
            self.zoom_by(event.angleDelta().y() / 120)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out(self.position)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.moved.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, view = theme.colours(), self.viewport().rect()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(
                view, QColor(colours.window if colours is theme.DARK else colours.line)
            )
            for number in self._pages_in(view):
                self._paint_page(painter, number)
        if not self._drawing.busy and self._missing():
            self._drawing.run(self._draw_missing())

    def _paint_page(self, painter: QPainter, number: int) -> None:
        sheet, wide = self._sheet(number), self._pixels(number).width()
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        painter.fillRect(sheet, QColor("white"))
        own = (each for each in self.tiles if each.page == number)
        for tile in sorted(own, key=lambda each: each.page_width == wide):  # the sharp ones last
            is_sharp = tile.page_width == wide
            scale = 1 / self.devicePixelRatioF() if is_sharp else sheet.width() / tile.page_width
            area = QRectF(*(scale * each for each in tile[3:])).translated(sheet.topLeft())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not is_sharp)
            painter.drawImage(area, self.tiles[tile])
        if problem := self._problems.get(number):
            painter.setPen(QColor("black"))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(sheet.intersected(self.viewport().rect()), flags, problem)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
        for box in self.marks:
            if box.page == number:
                painter.fillRect(self._area_of(box).adjusted(-2, -2, 2, 2), QColor(_MARKER))
        if theme.colours() is theme.DARK:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            painter.fillRect(sheet, QColor(_DIMMED))

    async def _draw_missing(self) -> None:
        """One at a time, so that a page that was scrolled past is never asked for."""
        while self._pdf and (tile := self._missing()):
            try:
                pixels = await self._pdf.draw(tile)
                form = QImage.Format.Format_RGBX8888
                self.tiles[tile] = QImage(pixels, tile.width, tile.height, form).copy()
            except SeekpaneError as error:
                self._problems[tile.page] = str(error)
            self.viewport().update()
            if len(self.tiles) > 2 * len(near := set(self._tiles_near())):
                self.tiles = {each: self.tiles[each] for each in near if each in self.tiles}

    def _missing(self) -> Tile | None:
        wanted = (each for each in self._tiles_near() if each.page not in self._problems)
        return next((each for each in wanted if each not in self.tiles), None)

    def _tiles_near(self) -> Iterator[Tile]:
        """Those in view, and then those just below it."""
        view, density = self.viewport().rect(), self.devicePixelRatioF()
        for area in (view, view.translated(0, view.height() // 2)):
            for number in self._pages_in(area):
                sheet, size = self._sheet(number), self._pixels(number)
                seen = area.intersected(sheet).translated(-sheet.topLeft())
                rows, columns = (
                    range(
                        int(start * density) // TILE * TILE, min(int(end * density) + 1, most), TILE
                    )
                    for start, end, most in (
                        (seen.top(), seen.bottom(), size.height()),
                        (seen.left(), seen.right(), size.width()),
                    )
                )
                for top, left in product(rows, columns):
                    width, height = min(TILE, size.width() - left), min(TILE, size.height() - top)
                    yield Tile(number, size.width(), size.height(), left, top, width, height)

    def _lay_out(self, position: float) -> None:
        view, down, across = self.viewport(), self.verticalScrollBar(), self.horizontalScrollBar()
        middle = (across.value() + view.width() / 2) / max(self._width, view.width(), 1)
        # Each page gets the same width, so that one wide table does not shrink all the others.
        wide = max(round(min(view.width() - 2 * GAP, px(WIDEST)) * self.zoom), 50)
        self._sizes = [QSize(wide, max(round(wide * min(h / w, 50)), 1)) for w, h in self._points]
        self._tops = [0, *accumulate(each.height() + GAP for each in self._sizes)]
        self._width = wide + 2 * GAP
        for bar, length, seen in (
            (down, self._tops[-1] + GAP, view.height()),
            (across, self._width, view.width()),
        ):
            bar.setRange(0, max(length - seen, 0))
            bar.setPageStep(round(seen * 0.9))
            bar.setSingleStep(px(40))
        across.setValue(round(middle * self._width - view.width() / 2))
        self.go_to(position)
        self.scrollContentsBy(0, 0)

    def _position_at(self, y: int) -> float:
        if not self._sizes:
            return 1
        index = min(max(bisect_right(self._tops, y), 1), self.count) - 1
        return index + 1 + min((y - self._tops[index]) / (self._sizes[index].height() + GAP), 0.999)

    def _pages_in(self, area: QRect) -> range:
        down = self.verticalScrollBar().value()
        first, last = (int(self._position_at(down + y)) for y in (area.top(), area.bottom()))
        return range(first, min(last, self.count) + 1)

    def _sheet(self, number: int) -> QRect:
        """Where a page lies in the view."""
        left = (
            max(self.viewport().width() - self._width, 0) // 2 - self.horizontalScrollBar().value()
        )
        top = self._tops[number - 1] - self.verticalScrollBar().value()
        return QRect(QPoint(left + GAP, top + GAP), self._sizes[number - 1])

    def _pixels(self, number: int) -> QSize:
        return self._sizes[number - 1] * self.devicePixelRatioF()

    def _area_of(self, box: Box) -> QRect:
        sheet = self._sheet(box.page)
        corners = (
            QPoint(round(x * sheet.width()), round(y * sheet.height()))
            for x, y in ((box.left, box.top), (box.right, box.bottom))
        )
        return QRect(*corners).translated(sheet.topLeft())
