"""Tells the user, once, that the pages that they read are remembered."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from ui.context import Context
from ui.kit import theme
from ui.kit.tool import Tool
from ui.kit.widgets import Label, button, row
from ui.tabs.tabs import Tabs

TOLD = "told-of-recall"  # in window.ini
WORDS = (
    "Seekpane remembers the pages that you read, so that you can find them by any word. "
    "They stay on this computer, and go with your history."
)
IN_BRIEF = "Pages that you read are remembered, on this computer."
CHANGE = "Change this"


class FirstNotice(QFrame):
    """Stands above an empty tab. Who opens a page without having seen one is told in the footer."""

    def __init__(self, context: Context, tabs: Tabs, shows_failure: Callable[[], bool]) -> None:
        super().__init__()
        self._context, self._tabs, self._shows_failure = context, tabs, shows_failure
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        parts = (
            Label(WORDS, scale=theme.SMALL),
            button(CHANGE, self._open_setting, "link"),
            Tool("x", "Dismiss this notice", self.hide, labelled=False, scale=theme.SMALL),
        )
        self.setLayout(row(*parts, margins=(12, 6, 4, 6), spacing=4, stretch=[1]))
        self.hide()
        tabs.began.connect(self._make_way)
        tabs.switched.connect(self._make_way)
        context.visited.connect(lambda: self._start(in_footer=True))
        self._start(in_footer=False)

    def showEvent(self, event: QShowEvent) -> None:
        self._context.memory.keep(TOLD, "yes")

    def _start(self, *, in_footer: bool) -> None:
        if not self._context.memory.text(TOLD):
            self._context.run(self._tell(in_footer=in_footer), failed=lambda _: None)

    async def _tell(self, *, in_footer: bool) -> None:
        settings = await self._context.engine.config.settings()
        if not (settings.remember_pages and settings.history_days):
            return
        if not in_footer:
            self.setVisible(not self._tabs.current.search)
        elif not self._shows_failure():  # else it waits for the next page
            self._context.memory.keep(TOLD, "yes")
            self._context.tell(IN_BRIEF, choice=(CHANGE, self._open_setting))

    def _make_way(self) -> None:
        if self._tabs.current.search:
            self.hide()

    def _open_setting(self) -> None:
        self.hide()
        self._context.settings_wanted.emit("remember-pages")
