"""The easy way to a source: the address of a search, and the word that was searched for."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from ui.kit import theme
from ui.kit.widgets import ENTER, Label, button, column, field, row


class SiteFinder(QFrame):
    asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.address = field("Address of a search", "https://wiki.example/search?q=holiday")
        self.word = field("Word you searched for", "holiday")
        self._heading = Label("Start from a search on the site", bold=True)
        self._about = Label(
            "In your browser, search the site for a word with several results. "
            "Seekpane will ask for that word, and for a nonsense word.",
            "muted",
            theme.SMALL,
        )
        address, word = (
            column(Label(each.accessibleName()), each, spacing=4)
            for each in (self.address, self.word)
        )
        find = column(None, button("Find the rows", self.asked.emit, "primary"))
        self.setLayout(
            column(
                self._heading,
                self._about,
                row(address, word, find, stretch=[5, 2]),
                margins=12,
                spacing=6,
            )
        )

    def make_room(self) -> None:
        """Once there are rows to check, they need the room more."""
        self._heading.hide()
        self._about.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keeps Enter from the dialog, whose main button is another."""
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif self.address.hasFocus() and not self.word.text().strip():
            self.word.setFocus()
        else:
            self.asked.emit()
