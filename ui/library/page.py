"""The Saved page: find by any word, tag, note, import and export."""

from collections.abc import Awaitable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from engine.base.text import counted, shorten
from engine.model.saved import SavedPage
from engine.store.forgetting import Forgotten
from ui.common.page_rows import row_height
from ui.common.undoing import Undoing
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.commands import widget_command
from ui.kit.dialogs import pick_file
from ui.kit.keys import named
from ui.kit.lists import ListView, move_between
from ui.kit.notice import Notice
from ui.kit.tool import Tool
from ui.kit.widgets import Label, box, column, field, page_title, row
from ui.library.rows import SavedDelegate, SavedModel

SHOWN = 300
EXCERPTS_AT_ONCE = 30  # rows, from the first one in view


class SavedList(QFrame):
    read_wanted = Signal(object, bool)  # a SavedPage, and whether the user pressed for it
    emptied = Signal()
    search_wanted = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._library = context, context.engine.library
        self._finding, self._excerpting = Latest(context), Latest(context)
        self._labelled: SavedPage | None = None
        self._to_choose: SavedPage | None = None  # once the list has been filled again
        self._undoing = Undoing(context)
        self._excerpted: set[int] = set()  # the pages whose excerpt is up to date
        self.model = SavedModel()
        self.view = ListView("Saved pages", self.model, SavedDelegate(self.model))
        self.view.setUniformItemSizes(True)
        self.words = field("Find in saved pages", "Find by any word of the page, or a tag")
        self.tags, self.note = (
            field("Tags", "Tags, with commas between them"),
            field("Note", "A note"),
        )
        self.hint, self.notice = Label(tone="muted", scale=theme.SMALL), Notice()
        delete = Tool("trash-2", "Delete", self._delete, labelled=False)
        self._editor = box(row(self.tags, self.note, delete, spacing=6))
        tools = (
            Tool("file-down", "Import…", self.pick_import),
            Tool("file-up", "Export…", self.pick_export),
        )
        parts = (self.words, self.view, self.notice, self.hint, self._editor)
        self.setLayout(column(page_title("Saved", *tools), *parts, margins=(20, 12, 16, 10)))
        for each in (self.notice, self._editor):
            each.hide()
        self._connect()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def undo(self) -> bool:
        """Brings back the page that was deleted last. Returns whether there was one."""
        return self._undoing.undo()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handles the keys that the text box and the list did not use."""
        if not move_between(event, self.words, self.view, self._read):
            super().keyPressEvent(event)

    def _connect(self) -> None:
        for text, act, keys in (
            ("&Read", self._read, ("Return", "Enter", "Space", "Right")),
            ("&Open in the browser", self._open, ("Alt+O",)),
            ("&Delete", self._delete, ("Del",)),
        ):
            self.view.addAction(widget_command(self, text, act, *keys))
        self.words.textChanged.connect(self._refresh)
        self.view.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.view.doubleClicked.connect(self._read)
        self.view.selectionModel().selectionChanged.connect(self._chosen)
        for each in (self.tags, self.note):
            each.editingFinished.connect(self._store_labels)
        self._context.saved_changed.connect(self._refresh)
        self._context.private_tab_closed.connect(self._forget_private)
        self._context.closing.connect(self._store_labels)

    def _forget_private(self) -> None:
        self.view.selectionModel().clear()
        self.words.setText("")

    def _refresh(self) -> None:
        if self.isVisible():
            self._finding.run(self._find(), self.hint.complain)

    async def _find(self) -> None:
        words = self.words.text()
        found = await self._library.find(words, SHOWN + 1)
        chosen, ids = self._to_choose or self.view.chosen, [each.id for each in found[:SHOWN]]
        self._to_choose = None
        self._excerpting.cancel()
        if words != self.model.words:
            self.model.words, self.model.excerpts = words, {}
            self.view.scrollToTop()
        self.model.fill(found[:SHOWN])
        self._excerpted.clear()
        self._scrolled()
        if chosen and chosen.id in ids:
            self.view.choose(ids.index(chosen.id))
        else:
            self.view.selectionModel().clear()
            self._chosen()
        more = f"Only the latest {SHOWN} are listed. Type to find others."
        self.hint.say(more if len(found) > SHOWN else "", "muted")
        self._context.tell_of_damage()
        had_keyboard = self.view.hasFocus()
        self.view.setVisible(bool(found))
        self.notice.setVisible(not found)
        if words and not found:
            self.notice.present(
                "search-x", "No saved page matches", "", [("Show all", self.words.clear)]
            )
        elif not found:
            choices = [("Search", self.search_wanted.emit), ("Import bookmarks…", self.pick_import)]
            advice = f"{named('Ctrl+D')} saves a result with its text."
            self.notice.present("bookmark", "Keep pages to read offline", advice, choices)
        if had_keyboard and not found:
            self.setFocus()
        elif found and self.hasFocus():
            self.view.setFocus()

    def _scrolled(self) -> None:
        self._excerpting.run(self._load_excerpts(), self.hint.complain)

    async def _load_excerpts(self) -> None:
        """An excerpt takes unpacking a page, so only the rows in view get one."""
        first = self.view.verticalScrollBar().value() // row_height(2)
        for saved in self.model.items[first : first + EXCERPTS_AT_ONCE]:
            if saved.offline and saved.id not in self._excerpted:
                found = await self._library.excerpts([saved], self.model.words)
                self.model.excerpts |= {page: each.excerpt for page, each in found.items()}
                self._excerpted.add(saved.id)
                self.view.viewport().update()

    def _chosen(self) -> None:
        self._store_labels()
        before, self._labelled = self._labelled, self.view.chosen
        self._editor.setVisible(self._labelled is not None)
        if not (saved := self._labelled):
            self.emptied.emit()
        elif not before or before.id != saved.id:
            self.tags.setText(", ".join(saved.tags))
            self.note.setText(saved.note)
            self.read_wanted.emit(saved, False)

    def _store_labels(self) -> None:
        async def store(saved: int, tags: Sequence[str] | None, note: str | None) -> None:
            async with self._undoing.writing:
                await self._library.label(saved, tags, note)
            self._refresh()

        # A field that was not edited is left as it is: an imported tag may hold a comma.
        typed = [each.strip("# ") for each in self.tags.text().split(",")]
        tags = typed if self.tags.isModified() else None
        note = self.note.text() if self.note.isModified() else None
        if self._labelled and (tags, note) != (None, None):
            self._context.run(store(self._labelled.id, tags, note))
            self.tags.setModified(False)
            self.note.setModified(False)

    def _read(self) -> None:
        if saved := self.view.chosen:
            self.read_wanted.emit(saved, True)

    def _open(self) -> None:
        if saved := self.view.chosen:
            self._context.browse(saved.url)

    def _delete(self) -> None:
        async def delete(saved: SavedPage) -> None:
            async with self._undoing.writing:
                gone = await self._library.delete(saved.id)
            if self.view.chosen and self.view.chosen.id == saved.id:
                at, listed = self.view.currentIndex().row(), self.model.items
                self._to_choose = next(iter(listed[at + 1 :] or listed[:at][-1:]), None)
            self._context.pages_deleted.emit()
            self._context.saved_changed.emit()
            notes = f", with {counted(len(gone.notes), 'highlight')}" if gone.notes else ""
            said = f"The page is deleted{notes}."
            self._undoing.offer(lambda: restore(saved, gone), said, gone.traces)

        async def restore(saved: SavedPage, gone: Forgotten) -> None:
            await self._library.undo(gone)
            self._to_choose = saved
            self._context.saved_changed.emit()
            self._context.tell(f"“{shorten(saved.title, 40)}” is back.")

        self._store_labels()
        self.view.setFocus()  # a text box would keep Ctrl+Z for itself
        if saved := self.view.chosen:
            self._context.run(delete(saved))

    def pick_import(self) -> None:
        pick_file(
            self, "Import bookmarks", lambda path: self._report(self._library.import_file(path))
        )

    def pick_export(self) -> None:
        pick_file(
            self,
            "Save",
            lambda path: self._report(self._library.export_file(path)),
            "bookmarks.html",
        )

    def _report(self, work: Awaitable[str]) -> None:
        async def report() -> None:
            self._context.tell(await work)
            self._context.saved_changed.emit()

        self._context.run(report())
