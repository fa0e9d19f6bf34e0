"""The strip above a page's text: a caution about it, and what can be done about that."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from engine.base.messages import in_window
from engine.base.remedies import Action, offers
from ui.kit import theme
from ui.kit.tool import Tool
from ui.kit.widgets import Label, row


class Ribbon(QFrame):
    def __init__(self, show_everything: Callable[[], object], turn: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("ribbon")
        self.caution = Label(tone="warn", scale=theme.SMALL)
        self._everything, self._next = (
            Tool(icon, words, act, look="outline", scale=theme.SMALL)
            for icon, words, act in (
                ("unfold-vertical", "Show everything", show_everything),
                ("arrow-right", "Next page", turn),
            )
        )
        self.setLayout(row(self.caution, None, self._everything, self._next, stretch=[100]))

    def present(self, caution: str, *, has_next: bool) -> None:
        self.caution.say(in_window(caution))
        self._next.setVisible(has_next)
        self._everything.setVisible(offers(caution, Action.SHOW_EVERYTHING))
        self.setVisible(bool(caution) or has_next)
