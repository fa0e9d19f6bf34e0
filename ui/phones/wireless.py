"""Connecting and pairing a phone over Wi-Fi."""

from PySide6.QtWidgets import QWidget

from engine.base.messages import in_window
from engine.phone.adb import wireless
from ui.context import Context, Latest
from ui.kit.dialogs import Dialog
from ui.kit.widgets import Label, button, column, field, row

HOW = (
    "On the phone, open Developer options → Wireless debugging. The first time, choose “Pair "
    "device with pairing code” and enter its address and code. After that, enter the address on "
    "the Wireless debugging page itself, with no code."
)


class WirelessDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent, "Connect over Wi-Fi")
        self._fleet = context.engine.fleet
        self.address = field("Address and port", "192.168.1.20:37099")
        self.code = field("Pairing code", "Only to pair")
        self.said = Label()
        self._asking = Latest(context, self.said.complain)
        self.go = self.main_button("Connect", lambda: self._asking.run(self._ask()))
        self.code.textChanged.connect(lambda code: self.go.setText("Pair" if code else "Connect"))
        self.finished.connect(self._asking.cancel)
        fields = row(
            *(column(Label(each.accessibleName()), each) for each in (self.address, self.code))
        )
        buttons = row(None, button("Close", self.reject), self.go)
        self.lay_out(Label(HOW, "muted"), fields, self.said, None, buttons, width=500, height=280)
        self.address.setFocus()

    async def _ask(self) -> None:
        self.said.say("Asking the phone…", "muted")
        if problem := (await self._fleet.refresh()).problem:
            self.said.complain(in_window(problem))
        elif code := self.code.text():
            self.said.say(await wireless.pair(self._fleet.adb, self.address.text(), code), "good")
            self.code.clear()
        else:
            self.said.say(await wireless.connect(self._fleet.adb, self.address.text()), "text")
