"""Importing and removing lists of bangs and of sites. It takes effect at once."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame

from engine.base.text import counted
from engine.base.threads import in_thread
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.dialogs import pick_file
from ui.kit.tool import Tool
from ui.kit.widgets import Label, Line, box, button, column, refill, row

ABOUT = (
    "Import Kagi's bangs.json, or the rules for whole sites from a uBlacklist list or a Goggle. "
    "Your own bangs and rules overrule them."
)


class ListsBox(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._rows = column(spacing=4)
        self.said = Label()
        self._working = Latest(context, self.said.complain)
        pick = button("Import a list…", lambda: pick_file(self, "Import a list", self.take))
        self.setLayout(
            column(
                Label("Imported lists", bold=True),
                Label(ABOUT, "muted", theme.SMALL),
                self._rows,
                row(pick, None),
                self.said,
            )
        )
        self.destroyed.connect(self._working.cancel)
        self._working.run(self._list())

    def take(self, path: Path) -> None:
        async def take() -> None:
            self.said.say((await self._context.engine.import_list(path)).message, "good")
            await self._changed()

        self._working.run(take())

    def _remove(self, name: str) -> None:
        async def remove() -> None:
            await in_thread(self._context.engine.lists.remove, name)
            self.said.say(f"Removed {name}.", "muted")
            await self._changed()

        self._working.run(remove())

    async def _changed(self) -> None:
        self._context.settings_changed.emit()
        await self._list()

    async def _list(self) -> None:
        sizes = await in_thread(self._context.engine.lists.sizes)
        refill(self._rows, *(self._row(*each) for each in sizes.items()))

    def _row(self, name: str, size: int) -> QFrame:
        words = Line(f"{name} · {counted(size, 'entry', 'entries')}", "text")
        remove = Tool("trash-2", f"Remove {name}", partial(self._remove, name), labelled=False)
        return box(row(words, remove, margins=(10, 2, 2, 2)), "card")
