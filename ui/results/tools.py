"""One line of what can be done with the selected result, below the quotes."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QMenu

from engine.base.text import dotted
from engine.formats.plain import sources
from ui.common.saving import SaveButton
from ui.context import Context
from ui.kit import theme
from ui.kit.tool import Tool
from ui.kit.widgets import Line, column, row
from ui.results.actions import ResultActions
from ui.results.model import ResultsModel


class ResultTools(QFrame):
    def __init__(self, context: Context, actions: ResultActions, rows: ResultsModel) -> None:
        super().__init__()
        self.setObjectName("notes")
        self._actions, self._rows = actions, rows
        self.title = Line(scale=theme.SMALL)
        self._save = SaveButton(context, actions.save.trigger, "plain", labelled=True)
        small, menu = partial(Tool, labelled=False), QMenu(self)
        menu.addActions([actions.only, actions.raise_site, actions.block, actions.why])
        site = Tool("funnel", "Site and rank")
        site.opens(menu)
        tools = row(
            Tool("book-open", "Read", actions.read.trigger),
            Tool("external-link", "Open", actions.open.trigger),
            self._save,
            small("copy", "Copy link", actions.copy.trigger),
            small("smartphone", "Send to a phone", actions.send.trigger),
            small("qr-code", "QR code", actions.qr.trigger),
            None,
            site,
            spacing=0,
        )
        named = row(self.title, margins=(10, 0, 0, 0))
        self.setLayout(column(named, tools, margins=(12, 8, 8, 4), spacing=2))
        # A moment later, so that the rows are painted first and a held arrow key stays smooth.
        self._soon = QTimer(self, singleShot=True, interval=15)
        self._soon.timeout.connect(self._present)
        actions.changed.connect(self._soon.start)
        self._present()

    def _present(self) -> None:
        targets = self._actions.targets
        self.setEnabled(bool(targets))
        self._save.follow(targets[0].url if len(targets) == 1 else "")
        if len(targets) == 1:
            found_by = sources(targets[0], self._rows.names)
            self.title.setText(dotted(found_by and f"Found by {found_by}", targets[0].title))
        else:
            self.title.setText(f"{len(targets)} results are selected" if targets else "")
