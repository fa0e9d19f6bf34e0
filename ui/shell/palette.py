"""Ctrl+K: every action, found by typing, with its key beside it."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame

from ui.kit.commands import keys_of
from ui.kit.offers import Offer, OfferList
from ui.kit.theme import px
from ui.kit.widgets import ENTER, Label, box, centred, column, field
from ui.shell.menus import Listed
from ui.shell.window import Window


def _offer(listed: Listed) -> Offer:
    icon = "check" if listed.action.isChecked() else "chevron-right"
    return Offer(icon, listed.words, listed.menu, keys_of(listed.action), listed.action)


class Palette(QFrame):
    def __init__(self, window: Window, actions: Iterable[Listed], first_menu: str) -> None:
        super().__init__(window)
        self.setObjectName("shade")
        self._first_menu = first_menu
        self._came_from = window.focusWidget()
        self._offers = [_offer(each) for each in actions if each.action.isEnabled()]
        self.words = field("Find an action", "Type what you want to do")
        self.words.setObjectName("query")
        self.words.textChanged.connect(self._filter)
        self.words.installEventFilter(self)
        self.list = OfferList("Actions")
        self.list.clicked.connect(self._run)
        self._nothing = Label("No action matches. Try other words.", "muted")
        card = box(column(self.words, self._nothing, self.list, margins=8), "overlay")
        card.setFixedHeight(min(px(420), window.height() - px(80)))
        whole = column(centred(column(card), 580), None, margins=(16, px(56), 16, 16))
        self.setLayout(whole)
        self._cover_window()
        window.resized.connect(self._cover_window)
        self._filter("")
        self.show()
        self.words.setFocus()

    def dismiss(self) -> None:
        if self.isVisible():
            self.words.removeEventFilter(self)
            if self._came_from and self.words.hasFocus():
                self._came_from.setFocus()
            self.hide()
            self.deleteLater()

    def _cover_window(self) -> None:
        self.setGeometry(self.window().rect())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.dismiss()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.FocusOut:
            self.dismiss()
        elif isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress:
            steps = {
                Qt.Key.Key_Down: 1,
                Qt.Key.Key_Tab: 1,
                Qt.Key.Key_Up: -1,
                Qt.Key.Key_Backtab: -1,
            }
            if by := steps.get(Qt.Key(event.key())):
                self.list.step(by)
            elif event.key() in ENTER:
                self._run()
            return bool(by) or event.key() in ENTER
        return False

    def _filter(self, text: str) -> None:
        typed = text.lower().split()
        found = [
            each
            for each in self._offers
            if all(w in f"{each.words} {each.detail}".lower() for w in typed)
        ]
        # With nothing typed, those with a key come first: they are the everyday ones.
        found.sort(
            key=lambda each: (
                not each.words.lower().startswith(text.lower().strip()),
                not each.keys,
                each.detail != self._first_menu,
                each.detail in ("File", "Edit"),
            )
        )
        self.list.offers.fill(found)
        self._nothing.setVisible(not found)
        if found:
            self.list.choose(0)

    def _run(self) -> None:
        if offer := self.list.chosen:
            self.dismiss()
            offer.value.trigger()
