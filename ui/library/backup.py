"""File → Back up… and Restore…"""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine.base.messages import Message, in_window, parts_of
from engine.base.text import clean
from ui.context import Context, Latest, Work
from ui.kit.commands import command
from ui.kit.dialogs import Dialog, pick_file
from ui.kit.theme import px
from ui.kit.widgets import Label, Scroll, column, row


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
        """What was left out is no plain success. It is said in a dialog, which waits to be read."""
        done, *cautions = (in_window(Message(each)) for each in parts_of(said))
        if not cautions:
            self._context.tell(done, "good")
            return
        self._context.tell(done)
        dialog = Dialog(self._window, title)
        close = dialog.main_button("Close", dialog.accept)
        listed = Scroll(column(*(Label(each, "warn") for each in cautions), None))
        dialog.lay_out(Label(done), listed, row(None, close), width=px(520), height=px(260))
        dialog.open()
