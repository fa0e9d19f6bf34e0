"""A link as a QR code."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.base.text import shorten
from engine.base.threads import in_thread
from ui.kit.dialogs import Dialog
from ui.kit.widgets import Label, Line, row


class Code(QWidget):
    def __init__(self, modules: list[bytes]) -> None:
        super().__init__()
        self.setAccessibleName("QR code")
        side = len(modules)
        # Black on white in either theme: cameras expect it.
        shades = bytes(0 if dark else 255 for line in modules for dark in line)
        self.image = QImage(shades, side, side, side, QImage.Format.Format_Grayscale8).copy()
        self.setMinimumSize(QSize(1, 1) * max(side * 2, 260))

    def paintEvent(self, event: QPaintEvent) -> None:
        side = min(self.width(), self.height()) // self.image.width() * self.image.width()
        area = QRect(0, 0, side, side)
        area.moveCenter(self.rect().center())
        with QPainter(self) as painter:
            painter.drawImage(area, self.image)


async def qr_code(text: str) -> Code:
    def encode() -> list[bytes]:
        from engine.phone.qr import qr_modules  # segno takes 50 ms and 4 MB, and is seldom wanted

        return qr_modules(text)

    return Code(await in_thread(encode))


async def show_qr(parent: QWidget, url: str) -> None:
    code = await qr_code(url)
    dialog = Dialog(parent, "QR code")
    close = row(Line(shorten(url, 200)), dialog.main_button("Close", dialog.accept))
    close.setStretch(0, 1)
    dialog.lay_out(Label("Point the phone's camera at this."), code, close, width=400)
    dialog.open()
