"""Deleting past searches: one, all of them, or those that have expired."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ui.context import Context
from ui.kit.commands import command
from ui.kit.dialogs import Caution


class Forgetting(QObject):
    forgotten = Signal(object)  # a search's id, or None for all

    def __init__(self, context: Context, window: QWidget) -> None:
        super().__init__(context)
        self._context = context
        self._window = window
        self.clear = command(self, "C&lear history…", self._ask_to_clear, "Ctrl+Shift+Del")
        context.settings_changed.connect(self._expire)
        self._expire()

    def forget(self, search: int | None) -> None:
        self._context.run(self._forget(search))

    def _expire(self) -> None:
        async def expire() -> None:
            await self._context.engine.history.find(limit=1)  # opens the database, deletes old rows
            self._context.tell_of_damage()

        self._context.run(expire(), failed=lambda _: None)  # the pane reports damaged settings

    def _ask_to_clear(self) -> None:
        text = "Delete every past search, with its results, replies and cache? There is no undo."
        Caution(self._window, text, "Clear history", lambda: self.forget(None))

    async def _forget(self, search: int | None) -> None:
        self.forgotten.emit(search)  # first, so that a running search cannot save itself afterwards
        try:
            await self._context.engine.history.forget(search)
        finally:
            self._context.history_changed.emit()
        self._context.tell("The search is deleted." if search else "History is cleared.")
