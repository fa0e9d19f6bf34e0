"""A picture, as large as the window allows."""

from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.base.text import shorten
from ui.kit.dialogs import Dialog
from ui.kit.widgets import Label, row
from ui.reader.decorations import paint_image


class Enlarged(Dialog):
    def __init__(self, window: QWidget, image: QImage, caption: str) -> None:
        super().__init__(window, "Picture")
        self._image, self._room = image, QWidget()
        self._room.setAccessibleName(caption or "Picture")
        self._room.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        words = Label(shorten(caption, 400), "muted")
        below = row(words, self.main_button("Close", self.accept), stretch=[1])
        self.lay_out(self._room, below, width=window.width() - 40, height=window.height() - 40)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_image(painter, self._room.geometry(), self._image)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.accept()
