"""What the Phones page shows while there is no phone: the four ways to add one."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout

from engine.base.messages import in_window
from ui.context import Context
from ui.kit import theme
from ui.kit.notice import Emblem
from ui.kit.theme import px
from ui.kit.widgets import Choice, Label, Scroll, box, button, centred, column, refill, row
from ui.phones.desk import Desk

_ABOUT = "Send it links and text. With debugging on, Seekpane also sees whether a page loaded."
_USB = (
    "On an Android phone, tap Build number seven times, and turn on Developer options → USB "
    "debugging. Plug it in, and tap Allow."
)
_WIFI = "The same with no cable. Turn on Developer options → Wireless debugging, and pair it."
_KDE = "A phone that is paired with KDE Connect on this computer appears here by itself."
_NTFY = "Any iPhone or Android gets links as notifications, in the free app ntfy."


class Ways(Scroll):
    def __init__(self, context: Context, desk: Desk) -> None:
        title, grid = Label("No phone yet", scale=theme.LARGE, bold=True), QGridLayout()
        problem, remedies = Label(tone="warn"), row()
        parts = (title, Label(_ABOUT, "muted"), grid, problem, remedies, None)
        super().__init__(centred(column(*parts, margins=12, spacing=10), 820))
        self._context, self._grid, self.problem, self._remedies = context, grid, problem, remedies
        pairing = ("Pair by QR code…", desk.by_qr.trigger)
        self._cards = [
            _card("usb", "USB", _USB, ("Look again", desk.look_again)),
            _card("wifi", "Wi-Fi", _WIFI, ("Connect…", desk.wireless.trigger), pairing),
            _card("link", "KDE Connect", _KDE, ("Look for it", desk.look_again)),
            _card("bell", "ntfy", _NTFY, ("Set up ntfy…", desk.by_ntfy.trigger)),
        ]
        grid.setSpacing(10)
        self._arrange(2)

    def tell_of(self, problem: str) -> None:
        """`problem` is why phones with debugging cannot be listed, if so."""
        if in_window(problem) != self.problem.text():
            refill(self._remedies, *(button(*e) for e in self._context.buttons(problem)), None)
        self.problem.say(in_window(problem))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange(2 if self.width() > px(680) else 1)

    def _arrange(self, across: int) -> None:
        for number, card in enumerate(self._cards):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(number, across))
        for number in range(2):
            self._grid.setColumnStretch(number, int(number < across))


def _card(icon: str, name: str, text: str, *choices: Choice) -> QFrame:
    emblem = Emblem()
    emblem.glyph = icon
    buttons = row(*(button(*each) for each in choices), None)
    words = column(Label(name, bold=True), Label(text, "muted"), None, buttons, spacing=6)
    return box(row(column(emblem, None), words, margins=12, spacing=12, stretch=[0, 1]), "card")
