"""Pairing for wireless debugging by a QR code."""

from PySide6.QtWidgets import QWidget

from engine.base.errors import SeekpaneError
from engine.phone.adb import wireless
from ui.context import Context, Latest
from ui.kit.dialogs import Dialog
from ui.kit.theme import px
from ui.kit.widgets import Label, button, column, refill, row
from ui.phones.qr import qr_code

HOW = "On the phone, open Developer options → Wireless debugging → Pair device with QR code."


class PairingDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent, "Pair by QR code")
        self._fleet, pairing = context.engine.fleet, Latest(context, self._failed)
        self.said, self._code = Label("Asking adb…", "muted"), column()
        again = button("New code", lambda: pairing.run(self._pair()))
        buttons = row(None, again, self.main_button("Close", self.accept))
        self.lay_out(
            Label(HOW), self._code, self.said, None, buttons, width=px(420), height=px(460)
        )
        self.finished.connect(pairing.cancel)
        pairing.run(self._pair())

    async def _pair(self) -> None:
        if problem := (await self._fleet.refresh()).problem:
            raise SeekpaneError(problem)
        offer = await wireless.offer_pairing(self._fleet.adb)
        refill(self._code, await qr_code(offer.qr_text))
        self.said.say("Waiting for the phone to scan it…", "muted")
        self.said.say(await wireless.pair_by_qr(self._fleet.adb, offer), "good")
        refill(self._code)

    def _failed(self, why: str) -> None:
        refill(self._code)
        self.said.say(why, "bad")
