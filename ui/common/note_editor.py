"""Edits a highlight's note, which is stored as it is typed, and deletes a highlight with Undo."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from engine.base.errors import SeekpaneError
from engine.base.text import clean
from engine.model.note import Note
from engine.store.notes import DeletedNote
from ui.common.undoing import Undoing
from ui.context import Context
from ui.kit import theme
from ui.kit.keys import named
from ui.kit.tool import Tool
from ui.kit.widgets import ENTER, Line, column, row

STORE_MS = 500  # while a note is typed, it is stored this often
NOT_STORED = "This note is not stored. Copy it before you close it."


class NoteEditor(QFrame):
    toggled = Signal()  # it has opened or closed
    done = Signal()  # the keyboard can go back

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("notes")
        self._context, self._notes = context, context.engine.notes
        self.note: Note | None = None
        self._is_changed = False
        # By id and time: the note that a list may still show, and what has been typed since.
        self._edited: dict[tuple[int, float], tuple[str, str]] = {}
        self._undoing = Undoing(context)
        self._heading, self.box = Line(scale=theme.SMALL), QPlainTextEdit()
        self.box.setAccessibleName("Note")
        self.box.setTabChangesFocus(True)
        self.box.installEventFilter(self)
        self.box.textChanged.connect(self._typed)
        self._storing = QTimer(self, singleShot=True, interval=STORE_MS)
        self._storing.timeout.connect(self._store)
        tools = (
            Tool("trash-2", "Delete highlight", self._delete_open, scale=theme.SMALL),
            Tool("check", "Done", self.finish, scale=theme.SMALL),
        )
        head = row(self._heading, *tools, spacing=4, stretch=[1])
        self.setLayout(column(head, self.box, margins=(12, 6, 12, 10), spacing=4))
        context.closing.connect(self._store)
        self.hide()

    def edit(self, note: Note) -> None:
        self.put_away()
        self._show_heading(note)
        old, typed = self._edited.get((note.id, note.time), (None, ""))
        self.box.setPlainText(typed if note.note == old else note.note)
        self.box.moveCursor(QTextCursor.MoveOperation.End)
        line = self.box.fontMetrics().lineSpacing()
        lines = max(1, min(5, self.window().height() // line // 6))  # the text keeps its room
        self.box.setFixedHeight(line * lines + 16)
        self.note = note
        self.show()
        self.box.setFocus()
        self.toggled.emit()

    def adopt(self, draft: Note, stored: Note) -> None:
        """The highlight of a `draft`, which has no id and could be typed in, is now stored."""
        is_open = self.note is draft
        if is_open:
            self.put_away()
        typed = self._edited.pop((0, draft.time), ("", ""))[1]
        text = "\n".join(filter(None, (stored.note, typed)))
        if typed:
            self._edited[stored.id, stored.time] = stored.note, text
            self._context.run(self._write(stored.id, text, is_last=True))
        if is_open:
            self.edit(stored)

    def warn_unstored(self, note: Note) -> None:
        """Says so in the editor itself, because other news may take the footer."""
        if self.note is note:
            self._heading.say(NOT_STORED, "bad")
            self.box.setPlaceholderText("")

    def finish(self) -> None:
        self.put_away()
        self.done.emit()

    def put_away(self) -> None:
        self._store(is_last=True)
        self.note, self._is_changed = None, False
        self.box.clear()
        self.box.clearFocus()  # Qt would hand the keyboard to whatever comes next
        self.hide()
        self.toggled.emit()

    def delete(self, note: Note) -> None:
        async def delete() -> None:
            async with self._undoing.writing:
                gone = await self._notes.delete(note.id)
            self._context.saved_changed.emit()
            said = "The highlight is deleted. Its page stays saved."
            self._undoing.offer(lambda: restore(gone), said, gone.traces)

        async def restore(gone: DeletedNote) -> None:
            await self._notes.undo(gone)
            self._context.saved_changed.emit()
            self._context.tell("The highlight is back.")

        if self.note and self.note.id == note.id:
            self.finish()
        self._context.run(delete())

    def undo_by_key_in(self, widget: QWidget) -> None:
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes its keys before the window's shortcuts can."""
        if not isinstance(event, QKeyEvent) or event.type() is QEvent.Type.KeyRelease:
            return False
        act: Callable[[], object] | None
        if watched is self.box:
            with_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            ends = event.key() == Qt.Key.Key_Escape or (with_control and event.key() in ENTER)
            act = self.finish if ends else None
        else:
            undoes = self._undoing.is_possible and event.matches(QKeySequence.StandardKey.Undo)
            act = self._undoing.undo if undoes else None
        if act:
            event.accept()
            if event.type() is QEvent.Type.KeyPress:
                act()
        return act is not None

    def _show_heading(self, note: Note) -> None:
        self._heading.say(f"“{clean(note.quote[:300])}”", "muted")
        hint = f"A note. It is kept as you type, and {named('Esc')} closes it."
        self.box.setPlaceholderText(hint)

    def _delete_open(self) -> None:
        if self.note and self.note.id:
            self.delete(self.note)

    def _typed(self) -> None:
        if self.note and not self._storing.isActive():
            self._storing.start()

    def _store(self, *, is_last: bool = False) -> None:
        self._storing.stop()
        note, text = self.note, self.box.toPlainText()
        if note and (text != note.note or self._is_changed):
            self._edited[note.id, note.time], self._is_changed = (note.note, text), True
            if note.id:
                self._context.run(self._write(note.id, text, is_last=is_last))

    async def _write(self, note: int, text: str, *, is_last: bool) -> None:
        """Lists hear only of the last change, since filling one may take a while."""
        try:
            async with self._undoing.writing:
                await self._notes.change(note, text)
        except SeekpaneError:
            if self.note and self.note.id == note:
                self.warn_unstored(self.note)
            raise
        if self.note and self.note.id == note:
            self._show_heading(self.note)
        if is_last:
            self._context.saved_changed.emit()
