"""The open page's highlights: making them, listing them, and editing their notes."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame

from engine.base.links import is_web_link
from engine.base.messages import Message
from engine.base.text import counted, dotted
from engine.base.threads import in_thread
from engine.model.note import Note, PlacedNote
from engine.model.page import OPENING, Page
from engine.notes.notebook import quotation_of
from ui.common.note_editor import NoteEditor
from ui.common.note_rows import NoteRows
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.commands import widget_command
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import Line, box, column, row
from ui.reader import caret
from ui.reader.article import Article

HOW_TO_SELECT = "Select some text first: drag over it, or press S for a sentence."


class Highlights(QFrame):
    """The strip below the text. It shows once the page has a highlight."""

    def __init__(
        self, context: Context, article: Article, with_pictures: Callable[[Page], Page]
    ) -> None:
        super().__init__()
        self._context, self._notes, self._article = context, context.engine.notes, article
        self._with_pictures, self._finding = with_pictures, Latest(context)
        self.editor, self.rows = NoteEditor(context), NoteRows("Highlights", by_page=False)
        self._count = Line(scale=theme.SMALL)
        self._list = Tool("list", "List (L)", self.toggle_list, scale=theme.SMALL)
        self._list.setCheckable(True)
        head = row(self._count, self._list, margins=(12, 0, 0, 0), stretch=[1])
        self._strip = box(column(head, self.rows, margins=(4, 2, 8, 2), spacing=0), "notes")
        self.setLayout(column(self._strip, self.editor, spacing=0))
        self.tool = Tool("highlighter", "Highlight the selection (H)", self.add, labelled=False)
        self._bind_keys()
        article.highlight_pressed.connect(self._edit)
        self.rows.selectionModel().selectionChanged.connect(self._show_chosen)
        self.rows.doubleClicked.connect(self._edit_chosen)
        self.editor.done.connect(
            lambda: (self.rows if self.rows.isVisible() else article).setFocus()
        )
        self.editor.toggled.connect(self._share)
        context.saved_changed.connect(self._find)
        self.follow()

    def follow(self) -> None:
        """The article has another page, or none."""
        self.editor.put_away()
        self.rows.hide()
        self._list.setChecked(False)
        self._show([])
        self._find()

    def add(self, *, with_note: bool = False) -> None:
        async def add(page: Page, start: tuple[int, int], end: tuple[int, int]) -> None:
            placed, said, has_caveat = await self._notes.add(self._with_pictures(page), start, end)
            if private():
                said = Message(said, "It is kept although private mode is on.")
            context.saved_changed.emit()
            if with_note:
                self.editor.adopt(draft, placed.note)
                self._keep_in_view(placed)
            choice = ("Add a note", partial(self._edit_by_id, placed.note.id))
            context.tell(said, "warn" if has_caveat else "good", None if with_note else choice)

        def failed(why: str) -> None:
            context.complain(why)
            self.editor.warn_unstored(draft)

        context, private = self._context, self._context.privacy()
        self._article.select_quote()
        page, selection = self._article.page, self._article.selection
        ends, words = selection.ends, " ".join(each.text for each in selection.quotes()[:5])
        draft = Note("", "", words, time=time.time())
        if not (page and ends):
            context.tell(HOW_TO_SELECT, "muted")
        elif page.rule == OPENING:
            context.tell("The PDF is still being read. Highlight it once it is whole.", "muted")
        elif not is_web_link(page.url):
            context.tell("This is a file on your computer, so it cannot be highlighted.", "muted")
        else:
            self._article.deselect()
            self._article.clear_quote()
            if with_note:  # at once, or the first letters of the note would be the reader's keys
                self.editor.edit(draft)
            context.run(add(page, *ends), failed)

    def write_note(self) -> None:
        """On the highlight at the selection or the caret, or else on a new one."""
        self._article.select_quote()
        if placed := self._article.highlight_at_cursor():
            self._edit(placed)
        else:
            self.add(with_note=True)

    def copy_quotation(self) -> None:
        async def copy(page: Page, start: tuple[int, int], end: tuple[int, int]) -> None:
            if quoted := await in_thread(quotation_of, page, start, end):
                self._context.copy(quoted, "Copied the selection as a quotation.")
            else:
                self._context.tell(HOW_TO_SELECT, "muted")

        self._article.select_quote()
        if (page := self._article.page) and (ends := self._article.selection.ends):
            self._context.run(copy(page, *ends))
        else:
            self._context.tell(HOW_TO_SELECT, "muted")

    def toggle_list(self) -> None:
        if not self.rows.notes.items:
            self._context.tell("This page has no highlights. Select text and press H.", "muted")
        elif self.rows.isHidden():
            self.rows.show()
            self._fit_list()
            self.rows.setFocus()
        else:
            self._article.setFocus()
            self._article.clear_quote()
            self.rows.hide()
        self._list.setChecked(not self.rows.isHidden())

    def dismiss(self) -> bool:
        """For Esc: closes the note, or else the list. False if neither was open."""
        if self.editor.isVisible():
            self.editor.finish()
        elif self.rows.isVisible():
            self.toggle_list()
        else:
            return False
        return True

    def _send_text(self) -> None:
        self._article.select_quote()
        if text := "\n\n".join(each.text for each in self._article.selection.excerpt()):
            self._context.text_for_phone.emit(text)
        else:
            self._context.tell(HOW_TO_SELECT, "muted")

    def _bind_keys(self) -> None:
        article, rows = self._article, self.rows

        def bound(text: str, act: Callable[[], object], *keys: str) -> QAction:
            action = widget_command(self, text, act, *keys)
            action.setShortcutVisibleInContextMenu(True)
            return action

        def select(*, extend: bool) -> None:
            article.setFocus()
            if article.map.runs:
                caret.select_sentence(article, article.map.runs[0].start, extend=extend)

        def toggle_caret() -> None:
            article.setFocus()
            caret.toggle_caret(article)

        def delete() -> None:
            self._delete(article.highlight_at_cursor())

        listing = bound("&List the highlights", self.toggle_list, "L")
        article.selection_actions = [
            bound("&Highlight", self.add, "H"),
            bound("Highlight with a &note", self.write_note, "N"),
            bound("Copy as a &quotation", self.copy_quotation, "Q"),
            bound("&Send to the phone", self._send_text, "P"),
        ]
        article.addActions(
            [
                *article.selection_actions,
                listing,
                bound("Select a sentence", partial(select, extend=False), "S"),
                bound("Select one more sentence", partial(select, extend=True), "Shift+S"),
                bound("Select with a caret", toggle_caret, "F7"),
                bound("Delete the highlight", delete, "Del"),
            ]
        )
        rows.addActions(
            [
                bound("Edit the &note", self._edit_chosen, "Return", "Enter", "N"),
                bound("&Delete", lambda: self._delete(rows.chosen), "Del"),
                bound("&Close the list", self.toggle_list, "L"),
            ]
        )
        for each in (article, rows):
            self.editor.undo_by_key_in(each)

    def _find(self) -> None:
        async def find(page: Page) -> None:
            self._show(await self._notes.on_page(page))

        if (page := self._article.page) and is_web_link(page.url) and page.rule != OPENING:
            self._finding.run(find(page))
        else:
            self._finding.cancel()

    def _show(self, notes: list[PlacedNote]) -> None:
        if len(notes) < len(self.rows.notes.items):  # its words must not stay tinted
            self._article.clear_quote()
        self._article.set_highlights(notes)
        if self.rows.hasFocus() and not notes:
            self.toggle_list()
        self.rows.fill(notes)
        earlier = sum(each.is_from_earlier_version for each in notes)
        lost = f"{earlier:,} from an earlier version of the page" if earlier else ""
        self._count.say(dotted(counted(len(notes), "highlight"), lost), "warn" if lost else "muted")
        self._share()

    def _share(self) -> None:
        """The list gives way to a note, so that a small window still shows the text."""
        self._strip.setVisible(bool(self.rows.notes.items) and not self.editor.note)
        self._fit_list()

    def _fit_list(self) -> None:
        if self.rows.isVisible():
            heights = map(self.rows.sizeHintForRow, range(min(len(self.rows.notes.items), 8)))
            self.rows.setFixedHeight(min(sum(heights) + px(4), self.window().height() // 4))

    def _show_chosen(self) -> None:
        if self.rows.hasFocus() and (chosen := self.rows.chosen) and chosen.parts:
            self._article.show_quote(chosen.parts[0])

    def _edit(self, placed: PlacedNote) -> None:
        self.editor.edit(placed.note)
        self._keep_in_view(placed)

    def _keep_in_view(self, placed: PlacedNote) -> None:
        def keep_in_view() -> None:
            for part in placed.parts[:1] if self.editor.note else ():
                self._article.bring_into_view(part.block, part.start)

        QTimer.singleShot(30, self, keep_in_view)  # once the editor has taken its room

    def _edit_chosen(self) -> None:
        if self.rows.chosen:
            self._edit(self.rows.chosen)

    def _edit_by_id(self, note: int) -> None:
        if placed := next((e for e in self.rows.notes.items if e.note.id == note), None):
            self._edit(placed)
        else:
            self._context.tell("That highlight's page is closed. Find it in Notes.", "muted")

    def _delete(self, placed: PlacedNote | None) -> None:
        if placed:
            self.editor.delete(placed.note)
        else:
            self._context.tell("Choose a highlight first. L lists them.", "muted")
