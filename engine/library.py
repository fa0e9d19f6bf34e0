"""The user's saved pages: saving one with its text, and importing and exporting bookmarks."""

import time
from pathlib import Path

from engine.base.errors import UsageError
from engine.base.files import write_file
from engine.base.links import identity, is_web_link
from engine.base.text import counted
from engine.base.threads import in_thread
from engine.model.page import Page
from engine.model.saved import SavedPage
from engine.store.saved import SavedStore


class Library(SavedStore):
    async def save(self, page: Page, title: str = "") -> tuple[SavedPage, str]:
        """Also gives what to tell the user. A wall's text is never saved, only the link."""
        if not is_web_link(page.url):
            raise UsageError("Only an http or https link can be saved.")
        name = (page.title if page.is_article else "") or title or page.url
        saved = await self.add(
            SavedPage(page.url, name, time=time.time()), page if page.is_article else None
        )
        if page.is_article:
            return saved, f"Saved to read offline. {page.message * page.partial}".strip()
        kept = (
            "The text that was saved before is kept."
            if saved.offline
            else "Only the link is saved."
        )
        return saved, f"{kept} {page.message}"

    async def import_file(self, path: Path) -> str:
        """Fetches nothing. Returns what to tell the user."""
        from engine.formats import bookmarks  # its parsers are slow to load, and rarely needed

        entries, skipped = await in_thread(bookmarks.read_bookmarks, path)
        before = await self.count()
        await self.add_links(entries)
        count = len({identity(each.url) for each in entries})
        known = max(0, count - (await self.count() - before))
        left = f" {known:,} of them had been saved already." * bool(known)
        left += f" Skipped {skipped:,} without an http or https link." * bool(skipped)
        return f"Imported {counted(count, 'bookmark')}, as links without their text.{left}"

    async def export_file(self, path: Path) -> str:
        from engine.formats import bookmarks

        entries = await self.find()
        await in_thread(lambda: write_file(path, bookmarks.write_bookmarks(entries)))
        return f"Exported {counted(len(entries), 'bookmark')} to {path.name}."
