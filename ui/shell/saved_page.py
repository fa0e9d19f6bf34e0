"""The Saved page's list, with a reader beside it or, in a narrow window, in its place."""

from PySide6.QtWidgets import QFrame

from engine.base.errors import DamagedRecord
from engine.model.saved import SavedPage
from ui.context import Context, Latest
from ui.kit.widgets import row
from ui.library.page import SavedList
from ui.reader.pane import ReaderPane
from ui.shell.page_asking import add_question_bar
from ui.shell.search_page import is_wide
from ui.shell.window import Window
from ui.tabs.places import PageWish


class SavedSplit(QFrame):
    def __init__(self, context: Context, window: Window) -> None:
        super().__init__()
        self._context, self._window = context, window
        self._opening = Latest(context)
        self.list, self.reader = SavedList(context), ReaderPane(context)
        add_question_bar(context, self.reader)
        self.reader.setObjectName("side")
        self.setLayout(row(self.list, self.reader, spacing=0, stretch=[4, 7]))
        self.list.read_wanted.connect(
            lambda saved, pressed: self._opening.run(self._open(saved, pressed))
        )
        self.list.emptied.connect(self._empty_reader)
        context.private_tab_closed.connect(self._empty_reader)
        self.reader.closed.connect(self.close_reader)
        self.reader.left.connect(self._back_to_list)
        window.resized.connect(lambda: self._share(reading=not self.reader.isHidden()))
        self._share(reading=False)

    def close_reader(self) -> None:
        self._share(reading=False)
        self.list.view.setFocus()

    def enter(self) -> None:
        if self.list.isHidden():
            self._share(reading=False)
        self.list.words.setFocus()
        self.list.words.selectAll()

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

    def _empty_reader(self) -> None:
        self._opening.cancel()
        self.reader.drop()
        self._share(reading=False)

    def _back_to_list(self) -> None:
        self._share(reading=is_wide(self._window))
        self.list.view.setFocus()

    def _share(self, *, reading: bool) -> None:
        self.reader.setVisible(reading)
        self.list.setVisible(is_wide(self._window) or not reading)
