"""The Saved page: opens the chosen page in the reader beside the list."""

from engine.base.errors import DamagedRecord
from engine.model.saved import SavedPage
from ui.context import Context
from ui.library.page import SavedList
from ui.shell.list_beside_reader import ListBesideReader
from ui.shell.search_page import is_wide
from ui.shell.window import Window
from ui.tabs.places import PageWish


class SavedSplit(ListBesideReader[SavedList]):
    def __init__(self, context: Context, window: Window) -> None:
        super().__init__(context, window, SavedList(context))
        self.list.read_wanted.connect(
            lambda saved, pressed: self._opening.run(self._open(saved, pressed))
        )
        self.list.emptied.connect(self.empty_reader)

    async def _open(self, saved: SavedPage, pressed: bool) -> None:
        """Shows a saved page's text. One with no text is fetched, but only on a press."""
        try:
            page = await self._context.engine.library.page(saved.id)
        except DamagedRecord as error:
            self._context.complain(str(error))
            page = None
        words = self.list.model.words
        found = await self._context.engine.library.excerpts([saved], words) if words else {}
        # The reader is shown first, because it scrolls to the match at the width that it has.
        self._share(reading=pressed or (bool(page) and is_wide(self._window)))
        if page:
            self.reader.show_saved(page, words, found[saved.id].quote if found else None)
        elif pressed:
            self.reader.read(PageWish(saved.url, saved.title))
        if pressed:
            self.reader.take_keyboard()
