"""The engine's log as a table."""

import time

from PySide6.QtCore import Signal

from engine.asking.log import AdbCommand, Entry, Log
from engine.base.text import clean
from engine.model.page import Page
from ui.kit.lists import Table, TableRow
from ui.verdicts import tone_of


class Entries(Table):
    chosen_changed = Signal()

    def __init__(self, log: Log) -> None:
        columns = {"Time": 7, "Asked": 16, "Verdict": 13, "From": 6, "Query": 12}
        super().__init__("Attempts", columns, toned=2)
        self._log = log
        self.entries: list[Entry] = []
        self._syncing = False
        self.selectionModel().selectionChanged.connect(self._selection_changed)

    @property
    def chosen(self) -> Entry | None:
        selected = self.selectedIndexes()
        return self.entries[selected[0].row()] if selected else None

    def sync(self) -> None:
        """The log mostly loses its oldest entries and gains new ones, so rows are spliced."""
        now, chosen = list(self._log.entries), self.chosen
        at_end = self.verticalScrollBar().value() == self.verticalScrollBar().maximum()
        dropped = (
            self.entries.index(now[0]) if now and now[0] in self.entries else len(self.entries)
        )
        if self.entries[dropped:] != now[: len(self.entries) - dropped]:
            dropped = len(self.entries)
        added = now[len(self.entries) - dropped :]
        self._syncing = True
        self.table.splice(dropped, [_row(each) for each in added])
        self.entries = now
        if now and (chosen is None or self.chosen is not chosen):
            self.choose(now.index(chosen) if chosen in now else len(now) - 1)
        self._syncing = False
        if at_end:
            self.scrollToBottom()
        if self.chosen is not chosen:
            self.chosen_changed.emit()

    def _selection_changed(self) -> None:
        if not self._syncing:
            self.chosen_changed.emit()


def _row(entry: Entry) -> TableRow:
    at, subject = time.strftime("%H:%M:%S", time.localtime(entry.time)), entry.subject
    if isinstance(subject, AdbCommand):
        # Not toned as a success: am exits 0 when it fails, too.
        said = "no answer" if subject.error else "answered"
        cells = (at, subject.phone, said, entry.origin, clean(subject.command))
        return TableRow(cells, "bad" if subject.error else "muted")
    if isinstance(subject, Page):
        return TableRow((at, "Page", subject.verdict.words, entry.origin, subject.url))
    query = clean(subject.query.text) if subject.query else ""
    cells = (at, subject.name, subject.verdict.words, entry.origin, query)
    return TableRow(cells, tone_of(subject.verdict))
