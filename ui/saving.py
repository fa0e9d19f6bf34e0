"""Saving: something to a file that the user picks, or a page to the library."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.base.files import write_file
from engine.base.links import site_of
from engine.base.threads import in_thread
from engine.model.page import Page
from ui.context import Context
from ui.kit.dialogs import pick_file


def save(
    context: Context, parent: QWidget, name: str, content: Callable[[], bytes], note: str = ""
) -> None:
    """`content` is made off the GUI thread, once the user has chosen a place."""

    async def write(path: Path) -> None:
        await in_thread(lambda: write_file(path, content()))
        context.tell(f"Saved {path.name}. {note}")

    pick_file(parent, "Save", lambda path: context.run(write(path)), name)


async def save_page(context: Context, url: str, title: str, page: Page | None = None) -> None:
    """Fetches the page, unless it is given."""
    if page is None:
        context.tell(f"Fetching {site_of(url)} to save it…", "muted")
        page = await context.engine.reader.read(url, private=lambda: context.private)
    _, said = await context.engine.library.save(page, title)
    said += " It is kept although private mode is on." * context.private
    context.tell(said, "good" if page.is_article and not page.partial else "warn")
    context.saved_changed.emit()
