"""Forgetting a search, a page or a site, with Undo; clearing all history; and expiry."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.base.links import host_of, site_of
from engine.base.text import clean, counted, shorten
from engine.model.saved import Recalled
from engine.store.forgetting import Forgotten
from ui.common.undoing import Restore, Undoing
from ui.context import Context
from ui.kit.commands import command
from ui.kit.dialogs import Caution

CLEARING = (
    "Delete every past search, with its results, replies and cache, and the text of every page "
    "that you have read? The tabs that show them close. Saved pages and highlights stay. "
    "There is no undo."
)


class Forgetting(QObject):
    forgotten = Signal(object)  # a search's id, or None for all
    pages_changed = Signal()  # pages have been forgotten, or have come back

    def __init__(
        self, context: Context, window: QWidget, remember_tabs: Callable[[], Restore]
    ) -> None:
        super().__init__(context)
        self._remember_tabs = remember_tabs
        self._context = context
        self._window = window
        self._undoing = Undoing(context)
        self.clear = command(self, "C&lear history…", self._ask_to_clear, "Ctrl+Shift+Del")
        context.settings_changed.connect(self._expire)
        self._expire()

    def forget_search(self, search: int) -> None:
        async def forget() -> None:
            tabs = self._remember_tabs()
            self.forgotten.emit(search)  # first, so that a running search cannot save itself again
            async with self._undoing.writing:
                gone = await self._context.engine.history.forget_search(search)
                self._offer_undo(
                    gone, tabs, "The search is deleted.", "The search is back in History."
                )

        self._context.run(forget())

    def forget_page(self, page: Recalled) -> None:
        async def forget() -> None:
            tabs = self._remember_tabs()
            async with self._undoing.writing:
                gone = await self._context.engine.library.forget_page(page.url)
                name = f"“{shorten(clean(page.title), 40)}”"
                stays = " It stays in Saved." if gone.saved else ""
                self._offer_undo(gone, tabs, f"Forgot {name}.{stays}", f"{name} is back.")

        self._context.run(forget())

    def forget_site(self, page: Recalled) -> None:
        async def forget() -> None:
            tabs = self._remember_tabs()
            async with self._undoing.writing:
                gone = await self._context.engine.library.forget_site(host_of(page.url))
                pages = f"{counted(len(gone.pages), 'page')} of {site_of(page.url)}"
                stays = f" Saved still has {gone.saved}." if gone.saved else ""
                self._offer_undo(gone, tabs, f"Forgot {pages}.{stays}", f"Brought back {pages}.")

        self._context.run(forget())

    def undo(self) -> bool:
        """Brings back what was forgotten last. Returns whether there was anything."""
        return self._undoing.undo()

    def _offer_undo(
        self, gone: Forgotten, refill_tabs: Restore, news: str, news_of_undo: str
    ) -> None:
        async def restore() -> None:
            is_back = await self._context.engine.library.undo(gone)
            await refill_tabs()
            self._tell_lists(gone)
            cleared = "History has been cleared since, so it cannot come back."
            self._context.tell(news_of_undo if is_back else cleared, "text" if is_back else "warn")

        self._tell_lists(gone)
        self._undoing.offer(restore, news, gone.traces)

    def _tell_lists(self, gone: Forgotten) -> None:
        if gone.pages:
            self.pages_changed.emit()
        self._context.history_changed.emit()

    def _expire(self) -> None:
        async def expire() -> None:
            await self._context.engine.history.find(limit=1)  # opens the database, deletes old rows
            self._context.tell_of_damage()

        self._context.run(expire(), failed=lambda _: None)  # the pane reports damaged settings

    def _ask_to_clear(self) -> None:
        Caution(self._window, CLEARING, "Clear history", lambda: self._context.run(self._clear()))

    async def _clear(self) -> None:
        self.forgotten.emit(None)  # first, so that a running search cannot save itself afterwards
        async with self._undoing.writing:
            self._undoing.clear()
            try:
                await self._context.engine.history.forget()
            finally:
                self.pages_changed.emit()
                self._context.history_changed.emit()
        self._context.tell("History is cleared, with the pages that you read.")
