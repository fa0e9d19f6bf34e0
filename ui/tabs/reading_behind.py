"""Fetches the page of a tab that was opened behind the current one."""

import time
from collections.abc import Callable

from engine.model.page import USUAL, Page
from ui.context import Context
from ui.tabs.places import PageWish


async def read_behind(
    context: Context, wish: PageWish, arrived: Callable[[Page], object], *, private: bool
) -> None:
    """A page that cannot be read is left to the reader, which asks again and offers remedies."""
    engine, began = context.engine, time.time()

    async def keep() -> None:
        context.visited.emit(wish.url)
        await engine.history.note_visit(wish.url)
        await engine.library.remember(page, USUAL, private=lambda: False, began=began)
        context.history_changed.emit()

    page = await engine.reader.read(wish.url, typed=wish.typed, private=lambda: private)
    if page.is_readable:
        arrived(page)
        if not private:  # in a task of its own, which showing the tab does not cancel
            context.run(keep(), failed=lambda _: None)
