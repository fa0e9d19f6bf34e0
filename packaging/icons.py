"""The icon, drawn from its SVG in the formats that installers want."""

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
