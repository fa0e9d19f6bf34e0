"""The line under the raw text that gives the selector of the chosen place."""

import asyncio

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from engine.base.text import counted
from engine.workbench.selecting import selector_at
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.widgets import Line, announce, button, row

PAUSE = 0.1  # seconds, so that a held arrow key asks once
_HINT = "Click in the reply for the selector of that place."


class PlaceLine(QFrame):
    selector_wanted = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._asking = Latest(context, lambda problem: self._present("", problem))
        self.selector = ""
        self.said = Line(scale=theme.SMALL)
        self._buttons = (
            button("Try it", lambda: self.selector_wanted.emit(self.selector), "link"),
            button("Copy selector", lambda: context.copy(self.selector, "Copied."), "link"),
        )
        self.setLayout(row(self.said, *self._buttons, spacing=4, stretch=[1]))
        self.setFixedHeight(self.sizeHint().height())  # the text above must not jump at a click
        self.clear()

    def clear(self) -> None:
        self._asking.cancel()
        self._present("", _HINT)

    def tell_of(self, text: str, offset: int) -> None:
        self._asking.run(self._ask(text, offset))

    async def _ask(self, text: str, offset: int) -> None:
        await asyncio.sleep(PAUSE)
        selector, count = await self._context.engine.worker.run(selector_at, text, offset)
        said = f"{selector} · {counted(count, 'match', 'matches')}" if selector else _HINT
        self._present(selector, said)
        announce(self, said)

    def _present(self, selector: str, said: str) -> None:
        self.selector = selector
        self.said.say(said, "text" if selector else "muted")
        for each in self._buttons:
            each.setVisible(bool(selector))
