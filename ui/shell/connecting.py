"""When the window keeps connections, and when it opens one ahead of a search."""

import asyncio

from engine.base.typed_links import typed_link
from ui.context import Context, Latest
from ui.shell.pickers import Pickers
from ui.shell.search_bar import QueryBox

PAUSE = 0.15  # seconds to wait after a key, so that most keys cause no work
SHORTEST = 2  # characters


class Connecting:
    def __init__(self, context: Context, box: QueryBox, pickers: Pickers) -> None:
        self._context, self._box, self._pickers = context, box, pickers
        self.opening = Latest(context)
        box.textEdited.connect(self._typed)
        box.searched.connect(self.opening.cancel)
        context.settings_changed.connect(context.engine.connections.drop)
        self.follow_tab()

    def follow_tab(self) -> None:
        self._context.engine.connections.switch(on=not self._context.tab.private)

    def _typed(self) -> None:
        if not self.opening.busy:
            self.opening.run(self._open(), failed=lambda _: None)  # the search will report it

    async def _open(self) -> None:
        await asyncio.sleep(PAUSE)
        text = self._box.text().strip()
        # A bang that is half typed may yet name another service, and an address goes to none.
        if len(text) >= SHORTEST and not text.split()[-1].startswith("!") and not typed_link(text):
            query = self._pickers.query(text)
            await self._context.engine.searcher.connect_early(query, self._pickers.plan)
