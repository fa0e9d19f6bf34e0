"""The icon, drawn from its SVG in the formats that installers want."""

import struct
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

SVG = Path(__file__).parents[1] / "ui/kit/icons/seekpane.svg"


def draw(target: Path, size: int) -> Path:
    """The target's suffix gives the format."""
    target.parent.mkdir(parents=True, exist_ok=True)
    reader = QImageReader(str(SVG))
    reader.setScaledSize(QSize(size, size))
    if not reader.read().save(str(target)):
        raise SystemExit(f"Qt could not draw {target}: {reader.errorString()}")
    return target


def draw_for_windows(target: Path) -> Path:
    """An .ico of several sizes. Qt writes only one, which Windows would blur in a menu."""
    sizes = (16, 24, 32, 48, 64, 256)
    pictures = [draw(target.with_suffix(".png"), size).read_bytes() for size in sizes]
    index, at = struct.pack("<3H", 0, 1, len(sizes)), 6 + 16 * len(sizes)
    for size, picture in zip(sizes, pictures, strict=True):
        index += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(picture), at)
        at += len(picture)
    target.write_bytes(b"".join([index, *pictures]))
    return target
