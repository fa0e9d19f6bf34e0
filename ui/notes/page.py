"""The Notes page: every highlight under its page, found by words or by tag, and exported."""

from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame

from engine.base.text import counted
from engine.base.threads import in_thread
from engine.formats.quotation import paragraphs, quotation
from engine.model.note import PlacedNote
from engine.notes.notebook import matching
from ui.common.note_editor import NoteEditor
from ui.common.note_rows import NoteRows
from ui.common.wording import query_pattern
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.commands import widget_command
from ui.kit.dialogs import pick_folder
from ui.kit.lists import move_between
from ui.kit.notice import Notice
from ui.kit.tool import Tool
from ui.kit.widgets import Label, column, field, page_title, row

SHOWN = 500


class NotesList(QFrame):
    read_wanted = Signal(object, bool)  # a PlacedNote, and whether the user pressed for it
    emptied = Signal()
    search_wanted = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._notes, self._finding = context, context.engine.notes, Latest(context)
        self._shown = 0  # the id of the note that the reader was last sent to
        # Placing the notes unpacks their pages, so it is not done again for each key.
        self._all: list[PlacedNote] = []
        self.view, self.editor = NoteRows("Notes", by_page=True), NoteEditor(context)
        self.words = field("Find in notes", "Find in highlights, notes and titles")
        self.tag = QComboBox()
        self.tag.setAccessibleName("Tag")
        self.tag.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.tag.setMaximumWidth(theme.px(180))
        self.hint, self.notice = Label(tone="muted", scale=theme.SMALL), Notice()
        self._tools = (
            Tool("pencil", "Edit the note (N)", self._edit, labelled=False),
            Tool("quote", "Copy as a quotation (Q)", self._copy, labelled=False),
            Tool("trash-2", "Delete the highlight", self._delete, labelled=False),
        )
        title = page_title("Notes", *self._tools, Tool("folder-up", "Export…", self.pick_folder))
        parts = (title, row(self.words, self.tag, stretch=[1]), self.view, self.notice, self.hint)
        listed = column(*parts, margins=(20, 12, 16, 10))
        self.setLayout(column(listed, self.editor, spacing=0, stretch=[1]))
        for each in (self.notice, self.tag):
            each.hide()
        self._connect()
        self._chosen()

    def export(self, folder: Path) -> None:
        async def export() -> None:
            self._context.tell(await self._notes.export(folder))

        self._context.run(export())

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handles the keys that the text box and the list did not use."""
        if not move_between(event, self.words, self.view, self._read):
            super().keyPressEvent(event)

    def _connect(self) -> None:
        for text, act, keys in (
            ("&Read", self._read, ("Return", "Enter", "Space", "Right")),
            ("Edit the &note", self._edit, ("N", "F2")),
            ("Copy as a &quotation", self._copy, ("Q",)),
            ("&Open in the browser", self._open, ("Alt+O",)),
            ("&Delete", self._delete, ("Del",)),
        ):
            self.view.addAction(widget_command(self, text, act, *keys))
        self.words.textChanged.connect(self._refresh)
        self.tag.activated.connect(self._refresh)
        self.view.doubleClicked.connect(self._read)
        self.view.selectionModel().selectionChanged.connect(self._chosen)
        self.editor.done.connect(self.view.setFocus)
        for each in (self, self.view):
            self.editor.undo_by_key_in(each)
        self._context.saved_changed.connect(self._reload)
        self._context.private_tab_closed.connect(self._show_all)

    def _show_all(self) -> None:
        self.tag.setCurrentIndex(0)
        self.words.setText("")
        self._refresh()

    def _reload(self) -> None:
        self._all = []
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self._finding.run(self._find(), self.hint.complain)

    async def _find(self) -> None:
        self._all = placed = self._all or await self._notes.find()
        notes = [each.note for each in placed]
        self._offer_tags(sorted({tag for each in notes for tag in each.tags}, key=str.casefold))
        words, tag = self.words.text(), self.tag.currentData() or ""
        wanted = {each.id for each in await in_thread(matching, notes, words, tag)}
        found = [each for each in placed if each.note.id in wanted]
        self.view.marked = query_pattern(words)
        self.view.fill(found[:SHOWN])
        self._chosen()  # the chosen row may hold another note now
        pages = counted(len({each.note.url for each in found}), "page")
        said = f"{counted(len(found), 'highlight')} in {pages}."
        if len(found) > SHOWN:
            said += f" The first {SHOWN} are listed. Type to find others."
        self.hint.say(said if found else "", "muted")
        had_keyboard = self.view.hasFocus()
        self.view.setVisible(bool(found))
        self.notice.setVisible(not found)
        if found:
            if self.hasFocus():  # it held the keyboard while there was no list
                self.view.setFocus()
            return
        if words or tag:
            self.notice.present("search-x", "No note matches", "", [("Show all", self._show_all)])
        else:
            advice = "Select text in the reader, and press H to highlight it or N to add a note."
            choices = [("Search", self.search_wanted.emit)]
            self.notice.present("highlighter", "Keep the sentences that matter", advice, choices)
        if had_keyboard:
            self.setFocus()

    def _offer_tags(self, tags: list[str]) -> None:
        chosen = self.tag.currentData()
        self.tag.clear()
        self.tag.addItem("All tags", "")
        # A tag whose last note was deleted stays chosen, so that Delete cannot hit another's.
        for each in dict.fromkeys([*tags, chosen] if chosen else tags):
            self.tag.addItem(f"#{each}", each)
        self.tag.setCurrentIndex(max(0, self.tag.findData(chosen)))
        self.tag.setVisible(self.tag.count() > 1)

    def _chosen(self) -> None:
        chosen = self.view.chosen
        before, self._shown = self._shown, chosen.note.id if chosen else 0
        for each in self._tools:
            each.setEnabled(chosen is not None)
        if before != self._shown:
            self.editor.put_away()
            self.read_wanted.emit(chosen, False) if chosen else self.emptied.emit()

    def _read(self) -> None:
        if self.view.chosen:
            self.read_wanted.emit(self.view.chosen, True)

    def _edit(self) -> None:
        if self.view.chosen:
            self.editor.edit(self.view.chosen.note)
            # Once the editor has taken its room.
            QTimer.singleShot(30, self, lambda: self.view.scrollTo(self.view.currentIndex()))

    def _copy(self) -> None:
        if self.view.chosen:
            note = self.view.chosen.note
            quoted = paragraphs(note.quote, quote_depth=1)
            text = quotation(quoted, note.title, note.link, note.anchor.page)
            self._context.copy(text, "Copied the highlight as a quotation.")

    def _open(self) -> None:
        if self.view.chosen:
            self._context.browse(self.view.chosen.note.link)

    def _delete(self) -> None:
        if self.view.chosen:
            self.view.setFocus()
            self.editor.delete(self.view.chosen.note)

    def pick_folder(self) -> None:
        pick_folder(self, "Export the notes to a folder", self.export)
