"""The Notes page: shows the chosen highlight in the reader beside the list."""

from engine.model.note import PlacedNote
from ui.context import Context
from ui.notes.page import NotesList
from ui.shell.list_beside_reader import ListBesideReader
from ui.shell.search_page import is_wide
from ui.shell.window import Window


class NotesSplit(ListBesideReader[NotesList]):
    def __init__(self, context: Context, window: Window) -> None:
        super().__init__(context, window, NotesList(context))
        self.list.read_wanted.connect(
            lambda placed, pressed: self._opening.run(self._open(placed, pressed))
        )
        self.list.emptied.connect(self._lose_choice)

    async def _open(self, placed: PlacedNote, pressed: bool) -> None:
        """Shows the saved text at the highlight. Nothing is fetched."""
        note, context = placed.note, self._context
        if not (copy := await context.engine.library.kept_copy(note.url)):
            self._share(reading=False)
            if pressed:
                browse = ("Open in the browser", lambda: context.browse(note.link))
                context.tell("This page's text is no longer saved.", "muted", browse)
            return
        self._share(reading=pressed or is_wide(self._window))
        self.reader.show_saved(copy.page, quote=placed.parts[0] if placed.parts else None)
        if pressed:
            self.reader.take_keyboard()

    def _lose_choice(self) -> None:
        if not self.reader.has_keyboard():  # the highlight may have been deleted there
            self.empty_reader()
