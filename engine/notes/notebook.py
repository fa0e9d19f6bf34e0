"""The user's highlights and notes, as the window, the command line and agents use them."""

import contextlib
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import SeekpaneError, StoreError, UsageError
from engine.base.folding import without_accents
from engine.base.links import is_web_link
from engine.base.messages import Message
from engine.base.text import UNSAFE, clean, counted, shorten
from engine.base.threads import in_thread
from engine.formats.quotation import quotation, quoted_blocks
from engine.library import Library
from engine.model.cutting import words_between
from engine.model.note import Anchor, Note, PlacedNote
from engine.model.page import Page
from engine.notes.placing import PageText, Position, plain
from engine.store.notes import DeletedNote, NoteStore

LONGEST_NOTE = 100_000  # characters


class NotOnPage(UsageError):
    """The words to highlight are not in the page."""


class Added(NamedTuple):
    placed: PlacedNote
    message: str  # what to tell the user
    has_caveat: bool  # the page was not saved whole, or other highlights lost their place


class Notes:
    def __init__(self, store: NoteStore, library: Library) -> None:
        self._store = store
        self._library = library

    async def add(self, page: Page, start: Position, end: Position, note: str = "") -> Added:
        """Highlights from `start` to `end`, each a block and an offset, and saves the page."""
        text = await in_thread(PageText, page.blocks)
        if not (found := await in_thread(text.selected, start, end)):
            raise UsageError("Select some of the page's text first.")
        return await self._add(page, text, *found, note)

    async def add_words(self, page: Page, words: str, note: str = "") -> Added:
        """As `add`, at the first place where the page has these words."""
        text = await in_thread(PageText, page.blocks)
        if not (found := await in_thread(text.typed, words)):
            raise NotOnPage(
                f"“{shorten(clean(words), 60)}” is not on the page, so nothing was saved. "
                "Copy the words exactly as the page has them."
            )
        return await self._add(page, text, *found, note)

    async def change(self, note: int, text: str) -> Note:
        """Replaces the note on a highlight. With "", only the highlight is left."""
        return await self._store.change(note, _tidy(text))

    async def delete(self, note: int) -> DeletedNote:
        """Its page stays saved. Pass the result to `undo` to bring it back."""
        return await self._store.delete(note)

    async def undo(self, deleted: DeletedNote) -> Note:
        return await self._store.add(deleted.note)

    async def on_page(self, page: Page) -> list[PlacedNote]:
        """A page's notes in the order of its blocks, and then those from an earlier version."""
        notes = await self._store.of_page(page.url)
        placed = await in_thread(_placed, notes, page) if notes else []
        missing = [each.note for each in placed if not each.parts]
        if not missing or (whole := await self._library.read_as_saved(page)) is page:
            return placed
        left_out = {e.note.id for e in await in_thread(_placed, missing, whole) if e.parts}
        return [each._replace(is_left_out=each.note.id in left_out) for each in placed]

    async def of_saved(self, saved: int) -> list[Note]:
        """The notes that deleting this saved page would take with it."""
        return await self._store.of_saved(saved)

    async def find(self, words: str = "", tag: str = "") -> list[PlacedNote]:
        """Notes by page, the page last highlighted first, each placed in its page's saved text.

        Each word may be in the quote, the note, or the page's title, link, tags or note.
        """
        notes = await in_thread(matching, await self._store.all(), words, tag)
        found = []
        for url, of_page in groupby(notes, key=lambda each: each.url):
            found += await in_thread(_placed, list(of_page), await self._saved_text(url))
        return found

    async def export(self, folder: Path) -> str:
        """Writes a Markdown file for each page. Returns what to tell the user."""
        from engine.notes.exporting import Export

        if not (notes := await self._store.all()):
            raise SeekpaneError("There are no notes to export. Highlight some text first.")
        export = await in_thread(Export, folder, await self._store.last_rebuilt())
        for url, of_page in groupby(notes, key=lambda each: each.url):
            page = await self._saved_text(url)
            await in_thread(export.write, await in_thread(_placed, list(of_page), page), page)
        return export.message

    async def _add(self, page: Page, text: PageText, words: str, at: Anchor, note: str) -> Added:
        if not is_web_link(page.url):
            raise UsageError("Only a page with an http or https link can be highlighted.")
        note, said, has_caveat = _tidy(note), "", False
        page = replace(page, url=await self._store.address_for(page.url))
        page = await self._library.read_as_saved(page)  # so that other highlights keep their place
        old = await self._library.readable_copy(page.url)
        if not old or old.blocks != page.blocks:
            saving = await self._library.save(page)
            said, has_caveat = saving.message, page.partial or not saving.has_new_text
            if old and saving.has_new_text and (lost := await self._unplaced_by(old, page)):
                said += f" The page has changed, and no longer has {counted(lost, 'highlight')}."
                said += " Each is kept as from an earlier version."
                has_caveat = True
        stored = await self._store.add(Note(page.url, page.title, words, note, time.time(), at))
        parts = await in_thread(text.find, words, at)
        return Added(PlacedNote(stored, parts), Message("Highlighted.", said), has_caveat)

    async def _unplaced_by(self, old: Page, new: Page) -> int:
        before = {each.note.id for each in await self.on_page(old) if each.parts}
        return sum(e.note.id in before and not e.parts for e in await self.on_page(new))

    async def _saved_text(self, url: str) -> Page | None:
        with contextlib.suppress(StoreError):  # the notes outlive a damaged text
            return await self._store.text(url)
        return None


def quotation_of(page: Page, start: Position, end: Position) -> str:
    """The selection as Markdown, with the title and a link to the place; "" if it has no words."""
    text = PageText(page.blocks)
    if not (found := text.selected(start, end)):
        return ""
    words, anchor = found
    quoted = quoted_blocks(text.find(words, anchor), page.blocks)
    return quotation(quoted, page.title, anchor.link(words, page.url), anchor.page)


def _placed(notes: Sequence[Note], page: Page | None) -> list[PlacedNote]:
    blocks = page.blocks if page else ()
    text = PageText(blocks)

    def place(note: Note) -> PlacedNote:
        parts = text.find(note.quote, note.anchor)
        words = [words_between(blocks[each.block], each.start, each.end) for each in parts]
        is_marked = words != [each.text for each in parts]
        return PlacedNote(note, parts, "\n\n".join(words) if is_marked else "")

    placed = map(place, notes)
    return sorted(placed, key=lambda e: (not e.parts, [(q.block, q.start) for q in e.parts[:1]]))


def matching(notes: Sequence[Note], words: str, tag: str) -> list[Note]:
    wanted = without_accents(plain(words)).split()

    def matches(note: Note) -> bool:
        tags = (f"#{each}" for each in note.tags)
        about = " ".join((note.quote, note.note, note.title, note.url, note.page_note, *tags))
        folded = without_accents(plain(about))
        return all(each in folded for each in wanted)

    return [
        each for each in notes if (not tag or tag in each.tags) and (not wanted or matches(each))
    ]


def _tidy(note: str) -> str:
    """Keeps its lines, and drops the characters that would command a terminal."""
    if len(note) > LONGEST_NOTE:
        raise UsageError(f"A note may have {LONGEST_NOTE:,} characters. Shorten it.")
    return UNSAFE.sub("", "\n".join(note.splitlines())).strip()
