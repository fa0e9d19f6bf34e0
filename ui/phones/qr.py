"""Links as QR codes."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from engine.base.text import shorten
from engine.base.threads import in_thread
from ui.kit.dialogs import Dialog
from ui.kit.widgets import Label, Line, button, row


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


async def show_qr(parent: QWidget, urls: Sequence[str]) -> None:
    """Shows one code at a time, because a camera would pick any of several."""
    codes, link, advice = QStackedWidget(), Line(), Label()
    for code in [await qr_code(each) for each in urls]:
        codes.addWidget(code)

    def turn(by: int) -> None:
        at = (codes.currentIndex() + by) % len(urls)
        codes.setCurrentIndex(at)
        link.setText(shorten(urls[at], 200))
        place = f"Link {at + 1} of {len(urls)}. " if len(urls) > 1 else ""
        advice.setText(f"{place}Point the phone's camera at this.")

    turn(0)
    dialog = Dialog(parent, "QR code")
    if len(urls) > 1:
        buttons = row(
            button("Previous", lambda: turn(-1)),
            forward := dialog.main_button("Next", lambda: turn(1)),
            None,
            button("Close", dialog.accept),
        )
        dialog.lay_out(advice, codes, link, buttons, width=400)
        forward.setFocus()
    else:
        close = row(link, dialog.main_button("Close", dialog.accept), stretch=[1])
        dialog.lay_out(advice, codes, close, width=400)
    dialog.open()
