"""Screenshots of the phones, and a contact sheet of them. They are kept in memory only."""

import asyncio
from collections.abc import Sequence
from datetime import datetime

from PySide6.QtCore import QBuffer, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QImageWriter, QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from engine.base.errors import SeekpaneError
from engine.base.messages import in_window
from engine.base.text import counted, dotted
from engine.base.threads import in_thread
from engine.phone.phones import Phone, Way
from engine.phone.report.facts import shown
from ui.common.saving import save
from ui.context import Context, Latest
from ui.kit.dialogs import Dialog
from ui.kit.theme import px
from ui.kit.widgets import Line, row
from ui.phones.contact_sheet import Panel, contact_sheet, scaled
from ui.phones.model import PhonesModel, Shot
from ui.phones.wall import SHOT_HEIGHT


class Shots(QObject):
    changed = Signal()

    def __init__(self, context: Context, model: PhonesModel) -> None:
        super().__init__(context)
        self._context, self._model = context, model
        self.taking = Latest(context)
        self.panels: dict[str, Panel] = {}  # by id; a phone that is unplugged since stays here

    @property
    def taken(self) -> list[tuple[Phone, Shot]]:
        pairs = ((each, self._model.shots.get(each.id)) for each in self._model.items)
        return [(phone, shot) for phone, shot in pairs if isinstance(shot, Shot)]

    def take(self) -> None:
        """Takes screenshots of the ticked phones, or else of all that have debugging."""
        phones = self._model.chosen or [each for each in self._model.items if each.way is Way.ADB]
        if not any(each.way is Way.ADB for each in phones):
            self._context.complain(
                "A screenshot needs a phone with USB debugging. Attach or tick one."
            )
            return
        self._model.shots = {each.id: "Taking a screenshot…" for each in phones}
        now = datetime.now().astimezone()
        self.panels = {each.id: Panel(each, self._last_link(each), now) for each in phones}
        self.changed.emit()
        self.taking.run(self._take_all(phones))

    def clear(self) -> None:
        self.taking.cancel()
        self._model.shots, self.panels = {}, {}
        self.changed.emit()

    def copy(self) -> None:
        async def copy() -> None:
            QGuiApplication.clipboard().setImage(await in_thread(contact_sheet, panels))
            self._context.tell("Copied the contact sheet.")

        panels = list(self.panels.values())
        self._context.run(copy())

    def enlarge(self, phone: Phone, parent: QWidget) -> None:
        async def show(shot: Shot) -> None:
            density, side = (
                parent.devicePixelRatioF(),
                parent.screen().availableSize().height() * 0.78,
            )
            image = await in_thread(scaled, shot.png, round(side * density))
            image.setDevicePixelRatio(density)
            picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
            picture.setPixmap(QPixmap.fromImage(image))
            picture.setAccessibleName(f"The screen of {phone.name}")
            dialog = Dialog(parent, "Screenshot")
            name = Line(dotted(phone.name, "from before the last link" if shot.is_old else ""))
            close = row(name, dialog.main_button("Close", dialog.accept), stretch=[1])
            dialog.lay_out(picture, close, width=max(px(420), picture.sizeHint().width() + 36))
            dialog.open()

        if isinstance(shot := self._model.shots.get(phone.id), Shot):
            self._context.run(show(shot))
        else:
            self._context.tell(f"There is no screenshot of {phone.name} to enlarge.", "muted")

    def save(self, parent: QWidget) -> None:
        def png() -> bytes:
            out = QBuffer()
            QImageWriter(out, b"png").write(contact_sheet(panels))
            return bytes(out.data().data())

        panels = list(self.panels.values())
        save(self._context, parent, "phones.png", png)

    async def _take_all(self, phones: Sequence[Phone]) -> None:
        await asyncio.gather(*map(self._take, phones))
        if missing := sum(not each.png for each in self.panels.values()):
            self._context.complain(
                f"{missing} of {counted(len(phones), 'phone')} gave no screenshot."
            )

    async def _take(self, phone: Phone) -> None:
        panel = self.panels[phone.id]
        try:
            png = await self._context.engine.courier.screenshot(phone)
            small = await in_thread(scaled, png, 2 * px(SHOT_HEIGHT))
            if small.isNull():
                raise SeekpaneError("Its picture cannot be shown.")
            self._model.shots[phone.id] = Shot(png, small)
            self.panels[phone.id] = panel._replace(png=png, failure="")
        except SeekpaneError as error:
            self._model.shots[phone.id] = in_window(str(error))
            self.panels[phone.id] = panel._replace(failure=in_window(str(error)))
        self.changed.emit()

    def _last_link(self, phone: Phone) -> str:
        if phone.id not in self._model.news:
            return "No link was sent to it."
        if (delivery := self._model.news[phone.id]) is None:
            return "A link was still being sent."
        link = shown(delivery.url) or "a text"
        if not delivery.succeeded:
            return f"Last link failed ({delivery.reason}): {link}"
        caveat = f", but {delivery.caveat}" if delivery.caveat else ""
        return f"Last link {delivery.outcome}{caveat}: {link}"
