"""Lucide's icons, drawn in a colour of the theme and at the screen's own density."""

import functools
import importlib.util
import zipfile
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QColor, QIcon, QImage, QImageReader, QPainter, QPixmap


def draw_icon(painter: QPainter, rect: QRect, name: str, colour: QColor) -> None:
    """Draws an icon that fills the square `rect`."""
    density = painter.device().devicePixelRatioF()
    painter.drawImage(rect, _rendered(name, colour.name(), round(rect.width() * density)))


def icon(name: str, colour: str) -> QIcon:
    """An icon for a widget that Qt paints."""
    made = QIcon()
    for pixels in (16, 24, 32, 48):
        made.addPixmap(QPixmap.fromImage(_rendered(name, colour, pixels)))
    return made


@functools.lru_cache(maxsize=256)
def _rendered(name: str, colour: str, pixels: int) -> QImage:
    source = QBuffer()
    source.setData(_archive().read(f"{name}.svg").replace(b"currentColor", colour.encode()))
    reader = QImageReader(source, b"svg")
    reader.setScaledSize(QSize(pixels, pixels))
    return reader.read()


@functools.cache
def _archive() -> zipfile.ZipFile:
    # The package's own code is for web templates, so only its archive is used.
    package = importlib.util.find_spec("lucide")
    assert package and package.origin
    return zipfile.ZipFile(Path(package.origin).with_name("lucide.zip"))
