"""Saving: something to a file that the user picks, or a page to the library."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.base.files import write_file
from engine.base.links import is_web_link, site_of
from engine.base.text import shorten
from engine.base.threads import in_thread
from engine.model.page import Page
from engine.model.saved import SavedPage
from ui.context import Context, Latest
from ui.kit.dialogs import pick_file
from ui.kit.tool import Look, Tool


def save(
    context: Context, parent: QWidget, name: str, content: Callable[[], bytes], note: str = ""
) -> None:
    """Asks where to save a file, then makes `content` and writes it off the GUI thread."""

    async def write(path: Path) -> None:
        await in_thread(lambda: write_file(path, content()))
        context.tell(f"Saved {path.name}. {note}")

    pick_file(parent, "Save", lambda path: context.run(write(path)), name)


async def save_page(
    context: Context, url: str, title: str, page: Page | None = None, *, replace: bool = False
) -> None:
    """Saves a page to the library. Fetches it first, unless it is given."""
    library, private = context.engine.library, context.privacy()
    if page and (entry := await library.at_address(page.url)):
        page = dataclasses.replace(page, url=entry.url)  # a #fragment makes no second entry
    if page is None:
        context.tell(f"Fetching {site_of(url)} to save it…", "muted")
        is_saved = is_web_link(url) and await library.by_link(url) is not None
        page = await context.engine.reader.read(url, private=private, fresh=is_saved)
    saved, said, has_new_text = await library.save(page, title, replace=replace)
    said = f"“{shorten(saved.title, 40)}”: {said}"  # the news may outlast the page on the screen
    if private():
        said += " It is kept although private mode is on."
    anyway = ("Replace it", lambda: context.run(save_page(context, url, title, page, replace=True)))
    offer = anyway if page.is_article and not has_new_text else None
    context.tell(said, "good" if has_new_text and not page.partial else "warn", offer)
    context.saved_changed.emit()


class SaveButton(Tool):
    """Shows whether the page that it would save is in the library already."""

    def __init__(
        self, context: Context, save_it: Callable[[], object], look: Look, *, labelled: bool
    ) -> None:
        super().__init__("bookmark", "Save", save_it, look=look, labelled=labelled)
        self._library, self._asking, self._url = context.engine.library, Latest(context), ""
        context.saved_changed.connect(self._ask)

    def follow(self, url: str) -> None:
        if url != self._url:
            self._url = url
            self._show(None)
            self._ask()

    def _ask(self) -> None:
        async def ask() -> None:
            self._show(await self._library.at_address(self._url))

        if is_web_link(self._url):
            self._asking.run(ask(), failed=lambda _: None)  # saving reports its errors
        else:
            self._asking.cancel()

    def _show(self, saved: SavedPage | None) -> None:
        if saved and saved.offline:
            self.present("bookmark-check", "Saved", "good", "Saved. Press to save it anew.")
        elif saved:
            self.present(
                "bookmark-check", "Save", hint="Only its link is saved. Press to try again."
            )
        else:
            self.present("bookmark", "Save", hint="Save to read offline")
