"""The Notes page's list, with a reader beside it or, in a narrow window, in its place."""

from PySide6.QtWidgets import QFrame

from engine.model.note import PlacedNote
from ui.context import Context, Latest
from ui.kit.widgets import row
from ui.notes.page import NotesList
from ui.reader.pane import ReaderPane
from ui.shell.page_asking import add_question_bar
from ui.shell.search_page import is_wide
from ui.shell.window import Window


class NotesSplit(QFrame):
    def __init__(self, context: Context, window: Window) -> None:
        super().__init__()
        self._context, self._window, self._opening = context, window, Latest(context)
        self.list, self.reader = NotesList(context), ReaderPane(context)
        add_question_bar(context, self.reader)
        self.reader.setObjectName("side")
        self.setLayout(row(self.list, self.reader, spacing=0, stretch=[4, 7]))
        self.list.read_wanted.connect(
            lambda placed, pressed: self._opening.run(self._open(placed, pressed))
        )
        self.list.emptied.connect(self._lose_choice)
        context.private_tab_closed.connect(self._empty_reader)
        self.reader.closed.connect(lambda: self._back_to_list(reading=False))
        self.reader.left.connect(lambda: self._back_to_list(reading=is_wide(window)))
        window.resized.connect(self._fit)
        self._share(reading=False)

    def enter(self) -> None:
        if self.list.isHidden():
            self._share(reading=False)
        self.list.words.setFocus()
        self.list.words.selectAll()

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
            self._empty_reader()

    def _empty_reader(self) -> None:
        self._opening.cancel()
        self.reader.drop()
        self._share(reading=False)

    def _back_to_list(self, *, reading: bool) -> None:
        self._share(reading=reading)
        self.list.view.setFocus()

    def _fit(self) -> None:
        """A window that becomes narrow keeps the side that has the keyboard."""
        has_room = is_wide(self._window) or self.list.isHidden() or self.reader.has_keyboard()
        self._share(reading=has_room and not self.reader.isHidden())

    def _share(self, *, reading: bool) -> None:
        self.reader.setVisible(reading)
        self.list.setVisible(is_wide(self._window) or not reading)
