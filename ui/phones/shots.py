"""Screenshots of the phones, and a contact sheet of them. They are kept in memory only."""

import asyncio
import math
from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QObject, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QGuiApplication,
    QImage,
    QImageReader,
    QImageWriter,
    QPainter,
    QPixmap,
)
from PySide6.QtWidgets import QLabel, QWidget

from engine.base.errors import SeekpaneError
from engine.base.text import counted, dotted
from engine.base.threads import in_thread
from engine.phone.phones import Phone, Way
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.dialogs import Dialog
from ui.kit.theme import px
from ui.kit.widgets import Line, row
from ui.phones.model import PhonesModel, Shot
from ui.phones.wall import SHOT_HEIGHT
from ui.saving import save

MOST_PIXELS = 40_000_000
SHEET_HEIGHT, SHEET_COLUMNS = 1000, 6


class Shots(QObject):
    changed = Signal()

    def __init__(self, context: Context, model: PhonesModel) -> None:
        super().__init__(context)
        self._context, self._model = context, model
        self.taking = Latest(context)

    @property
    def taken(self) -> list[tuple[Phone, Shot]]:
        pairs = ((each, self._model.shots.get(each.id)) for each in self._model.items)
        return [(phone, shot) for phone, shot in pairs if isinstance(shot, Shot)]

    def take(self) -> None:
        """Of the ticked phones, or with none ticked of all that have debugging."""
        phones = [each for each in self._model.chosen or self._model.items if each.way is Way.ADB]
        if not phones:
            self._context.complain(
                "A screenshot needs a phone with USB debugging. Attach or tick one."
            )
            return
        self._model.shots = {each.id: "Taking a screenshot…" for each in phones}
        self.changed.emit()
        self.taking.run(self._take_all(phones))

    def clear(self) -> None:
        self.taking.cancel()
        self._model.shots = {}
        self.changed.emit()

    def copy(self) -> None:
        async def copy() -> None:
            QGuiApplication.clipboard().setImage(await in_thread(contact_sheet, self.taken))
            self._context.tell("Copied the contact sheet.")

        self._context.run(copy())

    def enlarge(self, phone: Phone, parent: QWidget) -> None:
        async def show(shot: Shot) -> None:
            density, side = (
                parent.devicePixelRatioF(),
                parent.screen().availableSize().height() * 0.78,
            )
            image = await in_thread(_scaled, shot.png, round(side * density))
            image.setDevicePixelRatio(density)
            picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
            picture.setPixmap(QPixmap.fromImage(image))
            picture.setAccessibleName(f"The screen of {phone.name}")
            dialog = Dialog(parent, "Screenshot")
            name = Line(dotted(phone.name, "from before the last link" * shot.is_old))
            close = row(name, dialog.main_button("Close", dialog.accept))
            close.setStretch(0, 1)
            dialog.lay_out(picture, close, width=max(px(420), picture.sizeHint().width() + 36))
            dialog.open()

        if isinstance(shot := self._model.shots.get(phone.id), Shot):
            self._context.run(show(shot))

    def save(self, parent: QWidget) -> None:
        def png() -> bytes:
            out = QBuffer()
            QImageWriter(out, b"png").write(contact_sheet(taken))
            return bytes(out.data().data())

        taken = self.taken
        save(self._context, parent, "phones.png", png)

    async def _take_all(self, phones: Sequence[Phone]) -> None:
        await asyncio.gather(*map(self._take, phones))
        if missing := len(phones) - len(self.taken):
            self._context.complain(
                f"{missing} of {counted(len(phones), 'phone')} gave no screenshot."
            )

    async def _take(self, phone: Phone) -> None:
        try:
            png = await self._context.engine.courier.screenshot(phone)
            small = await in_thread(_scaled, png, 2 * px(SHOT_HEIGHT))
            self._model.shots[phone.id] = (
                "Its picture cannot be shown." if small.isNull() else Shot(png, small)
            )
        except SeekpaneError as error:
            self._model.shots[phone.id] = str(error)
        self.changed.emit()


def contact_sheet(taken: Sequence[tuple[Phone, Shot]]) -> QImage:
    """Each screenshot under its phone's name. Blocks."""
    pictures = [_scaled(shot.png, SHEET_HEIGHT) for _, shot in taken]
    gap, head = 32, 72
    cell = QSize(max(400, *(each.width() for each in pictures)) + gap, SHEET_HEIGHT + head + gap)
    columns = min(len(pictures), SHEET_COLUMNS)
    sheet = QImage(
        cell.width() * columns + gap,
        cell.height() * math.ceil(len(pictures) / columns) + gap,
        QImage.Format.Format_RGB32,
    )
    sheet.fill(QColor(theme.LIGHT.window))
    with QPainter(sheet) as painter:
        font = QFont()
        font.setPixelSize(22)
        painter.setFont(font)
        painter.setPen(QColor(theme.LIGHT.text))
        for number, ((phone, _), picture) in enumerate(zip(taken, pictures, strict=True)):
            down, across = divmod(number, columns)
            corner = QPoint(gap + across * cell.width(), gap + down * cell.height())
            painter.drawText(
                QRect(corner, QSize(cell.width() - gap, head)), 0, f"{phone.name}\n{phone.facts}"
            )
            painter.drawImage(corner + QPoint(0, head), picture)
    return sheet


def _scaled(png: bytes, height: int) -> QImage:
    source = QBuffer()
    source.setData(png)
    reader = QImageReader(source, b"png")
    size = reader.size()
    if not 0 < size.width() * size.height() <= MOST_PIXELS:
        return QImage()
    reader.setScaledSize(size.scaled(height, height, Qt.AspectRatioMode.KeepAspectRatio))
    return reader.read()
