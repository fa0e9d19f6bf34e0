"""The list of the user's own sources. A change takes effect at once."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from engine.base.text import dotted
from engine.base.threads import in_thread
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.dialogs import Caution
from ui.kit.tool import Tool
from ui.kit.widgets import Label, Line, box, button, column, refill, row
from ui.settings.source_form import SourceForm


class OwnSourcesBox(QFrame):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._rows = column(spacing=4)
        self.said = Label(scale=theme.SMALL)
        self._working = Latest(context, self.said.complain)
        about = Label(
            "A company wiki, a forum or any other site with a search box, or a service that "
            "answers in JSON, RSS or Atom. These changes take effect at once.",
            "muted",
            theme.SMALL,
        )
        self.add = button("Add a source…", lambda: SourceForm(context, self).open())
        self.setLayout(
            column(
                Label("Your own sources", bold=True),
                about,
                self._rows,
                row(self.add, None),
                self.said,
                spacing=6,
            )
        )
        context.settings_changed.connect(self._refresh)
        self.destroyed.connect(self._working.cancel)
        self._refresh()
        context.settings_changed.connect(self.changed)

    def _refresh(self) -> None:
        catalog = self._context.engine.catalog
        own = [
            (each.file, dotted(each.name, each.bang and f"!{each.bang}", each.address))
            for each in catalog.values()
            if each.file
        ]
        own += [
            (each.file, f"{each.file.name} · cannot be used") for each in catalog.faulty.values()
        ]
        refill(self._rows, *(self._row(*each) for each in own))
        self.said.say("\n".join(catalog.problems), "bad")

    def _row(self, file: Path, words: str) -> QWidget:
        edit = Tool(
            "pencil",
            f"Edit {file.stem}",
            lambda: self._working.run(self._edit(file)),
            labelled=False,
        )
        text = f"Delete {words}? Its past searches will still reopen."
        remove = Tool(
            "trash-2",
            f"Remove {file.stem}",
            lambda: Caution(self, text, "Delete", lambda: self._working.run(self._remove(file))),
            labelled=False,
        )
        return box(row(Line(words, "text"), edit, remove, margins=(10, 2, 2, 2), spacing=0), "card")

    async def _edit(self, file: Path) -> None:
        declared = await in_thread(self._context.engine.own_sources.declaration, file)
        SourceForm(self._context, self, file, declared).open()

    async def _remove(self, file: Path) -> None:
        await in_thread(self._context.engine.own_sources.remove, file)
        await self._context.engine.config.load()
        self._context.settings_changed.emit()
