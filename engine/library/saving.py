"""The user's saved pages: saving one with its text, and importing and exporting bookmarks."""

import contextlib
import dataclasses
import time
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import DamagedRecord, SeekpaneError, StoreError, UsageError
from engine.base.files import write_file
from engine.base.links import identity, is_web_link
from engine.base.messages import Message
from engine.base.text import counted
from engine.base.threads import in_thread
from engine.model.page import READER_VERSION, Page, ReadOptions
from engine.model.saved import SavedPage
from engine.store import pages
from engine.store.database import Database
from engine.store.kept_pictures import SAVED_PICTURES_MB, pictures_to_keep
from engine.store.page_packing import unpack_page
from engine.store.replacing import reason_to_keep
from engine.store.saved import SavedStore

_KEPT = "The text that was saved before is kept."


class Saving(NamedTuple):
    saved: SavedPage
    message: str  # what to tell the user
    has_new_text: bool


class SavedPages(SavedStore):
    def __init__(
        self, database: Database, read_again: Callable[[Page, ReadOptions], Awaitable[Page]]
    ) -> None:
        super().__init__(database)
        self._read_again = read_again

    async def page(self, saved: int) -> Page | None:
        """The saved text. If an older reader made it, it is first read again from its bytes."""
        old = await super().page(saved)
        if not old or not old.exchanges or old.reader_version >= READER_VERSION:
            return old
        new = await self._read_again(old, ReadOptions(old.everything))
        new = dataclasses.replace(new, pictures=old.pictures)
        if not new.is_article and new.verdict is not old.verdict:
            return old
        with contextlib.suppress(StoreError):  # it is shown even if it cannot be stored
            await self.replace_text(saved, new)
        return dataclasses.replace(new, rule=old.rule)

    async def save(self, page: Page, title: str = "", *, replace: bool = False) -> Saving:
        """A wall's text is never saved, only the link.

        Saved text gives way only to the same page, whole, unless the user asks to `replace` it.
        """
        if not is_web_link(page.url):
            raise UsageError("Only an http or https link can be saved.")
        link = SavedPage(page.url, title or page.url, time=time.time())
        old, kept = await self.readable_copy(page.url), _KEPT
        if not old and (old := await self._read_copy(page.url)):
            kept = "The text that you read before is saved."
        if not page.is_readable:
            said = Message(kept if old else "Only the link is saved.", page.message)
            return Saving(await self.add(link, with_read_text=bool(old)), said, has_new_text=False)
        if old and old.everything:  # so that highlights in its menus keep their place
            page = await self.read_as_saved(page)
        if old and not replace and (reason := await self._reason_to_keep(old, page)):
            saved = await self.add(link, with_read_text=True)
            return Saving(saved, f"{kept} {reason}", has_new_text=False)
        pictures, left_out = pictures_to_keep(page, old.pictures if old else {})
        page = dataclasses.replace(page, pictures=pictures)
        saved = await self.add(link._replace(title=page.title or link.title), page)
        caution = f" {page.message}" if page.partial else ""
        if left_out:
            caution += (
                f" Left out {counted(left_out, 'picture')}: "
                f"a page keeps {SAVED_PICTURES_MB} MB of them."
            )
        return Saving(saved, f"Saved to read offline.{caution}", has_new_text=True)

    async def readable_copy(self, url: str) -> Page | None:
        """None if the link has no saved text, or if its record is damaged."""
        if saved := await self.by_link(url):
            with contextlib.suppress(DamagedRecord):
                return await self.page(saved.id)
        return None

    async def read_as_saved(self, page: Page) -> Page:
        """All of the page, menus too, if that is how it was saved. Else the page as it is."""
        old = page.has_bytes and not page.everything and await self.readable_copy(page.url)
        if not (old and old.everything):
            return page
        whole = await self._read_again(page, ReadOptions(everything=True))
        return whole if whole.is_article else page

    async def _reason_to_keep(self, old: Page, new: Page) -> str:
        """A site's menus stay when its article has gone, so the texts are compared without too."""
        reason = await in_thread(reason_to_keep, old, new)
        if reason or not old.everything:
            return reason
        return await in_thread(reason_to_keep, await self._own_text(old), await self._own_text(new))

    async def _own_text(self, page: Page) -> Page:
        if page.everything and page.has_bytes:
            plain = await self._read_again(page, ReadOptions())
            return plain if plain.is_article else page
        return page

    async def _read_copy(self, url: str) -> Page | None:
        """The text that was kept from reading it. One with its menus is no measure for another."""
        row = await self._database.read(lambda db: pages.by_link(db, url))
        if row and row.page is not None:
            with contextlib.suppress(DamagedRecord):
                page = await in_thread(unpack_page, row.url, row.page)
                return None if page.everything else page
        return None

    async def import_file(self, path: Path) -> str:
        """Fetches nothing. Returns what to tell the user."""
        from engine.formats import bookmarks  # its parsers are slow to load, and rarely needed

        entries, skipped, is_cut = await in_thread(bookmarks.read_bookmarks, path)
        before = await self.count()
        await self.add_links(entries)
        count = len({identity(each.url) for each in entries})
        known = max(0, count - (await self.count() - before))
        said = [f"Imported {counted(count, 'bookmark')}, as links without their text."]
        if known:
            said.append(f"{known:,} of them had been saved already.")
        if skipped:
            said.append(f"Skipped {skipped:,} without an http or https link.")
        if is_cut:
            said.append("The file is cut short, so some may be missing. Export it again.")
        return " ".join(said)

    async def export_file(self, path: Path) -> str:
        from engine.formats import bookmarks

        entries = await self.find()
        await in_thread(_check_replaceable, path, entries, await self.last_loss())
        await in_thread(lambda: write_file(path, bookmarks.write_bookmarks(entries)))
        return f"Exported {counted(len(entries), 'bookmark')} to {path.name}."


def _check_replaceable(path: Path, entries: Sequence[SavedPage], last_loss: float | None) -> None:
    """Refuses to export over a file that may be the only copy of some bookmarks. Blocks."""
    from engine.formats import bookmarks

    try:
        old = path.stat()
    except OSError:  # there is none, or writing will say what is wrong
        return
    if not path.is_file() or not old.st_size:
        return
    if not entries:
        raise SeekpaneError(f"Nothing is saved, so {path.name} is left as it is.")
    if last_loss is not None and old.st_mtime <= last_loss:
        with contextlib.suppress(UsageError):  # it holds no bookmarks
            links = {identity(each.url) for each in bookmarks.read_bookmarks(path).entries}
            if lacking := links - {identity(each.url) for each in entries}:
                raise SeekpaneError(
                    f"{path.name} is left as it is: it has {counted(len(lacking), 'bookmark')} "
                    "that Seekpane lacks since its database was damaged. Import it first, or "
                    "export to another file."
                )
