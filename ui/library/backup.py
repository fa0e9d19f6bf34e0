"""File → Back up… and Restore…"""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine.base.messages import in_window
from engine.base.text import clean
from ui.context import Context, Latest, Work
from ui.kit.commands import command
from ui.kit.dialogs import Dialog, pick_file
from ui.kit.widgets import Label, row

LONGEST_NEWS = 200  # characters; more than that is said in a dialog, which waits to be read


class BackupActions(QObject):
    def __init__(self, context: Context, window: QWidget) -> None:
        super().__init__(context)
        self._context, self._window = context, window
        self._working = Latest(context)
        self.actions = (
            command(self, "Bac&k up…", self._pick_target),
            command(self, "&Restore…", lambda: pick_file(window, "Restore a backup", self.restore)),
        )

    def back_up(self, path: Path) -> None:
        async def write() -> None:
            self._report("Back up", await self._context.engine.backup.write(path))

        self._start(f"Writing {clean(path.name)}…", write)

    def restore(self, path: Path) -> None:
        context = self._context

        async def merge() -> None:
            try:
                said = await context.engine.backup.restore(path)
            finally:  # one that stopped may have added some
                context.settings_changed.emit()
                context.history_changed.emit()
                context.saved_changed.emit()
            self._report("Restore", said)

        self._start(f"Restoring {clean(path.name)}…", merge)

    def _pick_target(self) -> None:
        from engine.backup.backups import ENDING  # slow to load, and rarely needed

        pick_file(self._window, "Back up", self.back_up, f"seekpane-{date.today()}{ENDING}")

    def _start(self, news: str, work: Callable[[], Work]) -> None:
        if self._working.busy:
            self._context.tell("A backup or a restore is running. Wait until it ends.", "warn")
        else:
            self._context.tell(news, "muted")
            self._working.run(work())

    def _report(self, title: str, said: str) -> None:
        if len(said) <= LONGEST_NEWS:
            self._context.tell(said, "good")
            return
        self._context.tell(f"{said.partition('. ')[0]}.", "good")
        dialog = Dialog(self._window, title)
        close = dialog.main_button("Close", dialog.accept)
        dialog.lay_out(Label(in_window(said)), row(None, close), width=480)
        dialog.open()
