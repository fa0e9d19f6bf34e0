"""A page's list, with a reader beside it or, in a narrow window, in its place."""

from typing import Generic, TypeVar

from PySide6.QtWidgets import QFrame

from ui.context import Context, Latest
from ui.kit.widgets import row
from ui.library.page import SavedList
from ui.notes.page import NotesList
from ui.reader.pane import ReaderPane
from ui.shell.page_asking import add_question_bar
from ui.shell.search_page import is_wide
from ui.shell.window import Window
from ui.tabs.places import OpenPage

Listed = TypeVar("Listed", SavedList, NotesList)


class ListBesideReader(QFrame, Generic[Listed]):
    def __init__(self, context: Context, window: Window, listed: Listed) -> None:
        super().__init__()
        self._context, self._window, self._opening = context, window, Latest(context)
        self.list: Listed = listed
        self.reader = ReaderPane(context)
        self.pages_ahead: list[OpenPage] = []  # those that Back has left, for Forward
        self.reader.going_back.connect(lambda: self.pages_ahead.append(self.reader.open_page))
        self.reader.moved_on.connect(self.pages_ahead.clear)
        add_question_bar(context, self.reader)
        self.reader.setObjectName("side")
        self.setLayout(row(self.list, self.reader, spacing=0, stretch=[4, 7]))
        context.pages_deleted.connect(self.pages_ahead.clear)
        self.reader.closed.connect(self.close_reader)
        self.reader.left.connect(self._leave_reader)
        window.resized.connect(self._fit)
        self._share(reading=False)

    def enter(self) -> None:
        if self.list.isHidden():
            self._share(reading=False)
        self.list.words.setFocus()
        self.list.words.selectAll()

    def close_reader(self) -> None:
        self._back_to_list(reading=False)

    def forward(self) -> None:
        """Returns to the page that Back left last."""
        self._share(reading=True)
        self.reader.resume(self.pages_ahead.pop())
        self.reader.take_keyboard()

    def _leave_reader(self) -> None:
        if is_wide(self._window):
            self._back_to_list(reading=True)
        else:
            self.reader.leave()

    def empty_reader(self) -> None:
        self._opening.cancel()
        self.pages_ahead.clear()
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
