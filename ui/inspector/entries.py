"""The engine's log as a table, to sort and to filter."""

import time

from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QResizeEvent

from engine.asking.log import AdbCommand, Entry, EntryKind, Log
from engine.base.text import clean, dotted
from engine.model.outcome import Attempt
from engine.model.page import Page
from engine.workbench.reply import reply_of
from ui.common.verdicts import tone_of
from ui.kit.lists import SortedRows, Table, TableRow
from ui.kit.theme import Tone

COLUMNS = {"Time": 8, "Backend": 18, "Status": 5, "Verdict": 15, "Size": 5, "Took": 8, "What": 4}
_USUAL_ORIGINS = ("search", "push", "reader")
_STARTS: dict[str, Tone] = {"opened": "good", "refused": "bad", "unclear": "warn"}


class Entries(Table):
    """The log's entries of one kind. A row's number is its index in `entries`, however sorted."""

    chosen_changed = Signal()

    def __init__(self, log: Log) -> None:
        super().__init__("Replies and commands", COLUMNS, toned=3)
        self._log = log
        self.kind = EntryKind.SEARCHES
        self.entries: list[Entry] = []
        self._syncing = False
        self.shown = SortedRows(self.table)
        widths = [self.columnWidth(each) for each in range(len(COLUMNS))]
        self.setModel(self.shown)
        for number, width in enumerate(widths):
            self.setColumnWidth(number, width)
        self.header().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.header().setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.selectionModel().selectionChanged.connect(self._selection_changed)

    @property
    def selected(self) -> list[Entry]:
        """Returns the selected entries, oldest first."""
        rows = (self.shown.mapToSource(each).row() for each in self.selectionModel().selectedRows())
        return [self.entries[each] for each in sorted(rows)]

    @property
    def chosen(self) -> Entry | None:
        return selected[-1] if (selected := self.selected) else None

    def is_shown(self, row: int) -> bool:
        return self.shown.mapFromSource(self.table.index(row, 0)).isValid()

    def choose(self, row: int) -> None:
        index, flag = self.shown.mapFromSource(self.table.index(row, 0)), QItemSelectionModel
        whole_row = flag.SelectionFlag.ClearAndSelect | flag.SelectionFlag.Rows
        self.selectionModel().setCurrentIndex(index, whole_row)
        self.scrollTo(index)

    def sync(self) -> None:
        """Updates the rows from the log, by dropping old entries and appending new ones."""
        now, chosen = [each for each in self._log.entries if each.kind is self.kind], self.chosen
        at_end = self.verticalScrollBar().value() == self.verticalScrollBar().maximum()
        dropped = (
            self.entries.index(now[0]) if now and now[0] in self.entries else len(self.entries)
        )
        if self.entries[dropped:] != now[: len(self.entries) - dropped]:
            dropped = len(self.entries)
        added = [_row(each) for each in now[len(self.entries) - dropped :]]
        self._syncing = True
        self.table.splice(dropped, added)
        self.widen(0, max((len(each.cells[0]) for each in added), default=0))
        self.entries = now
        if now and (chosen is None or self.chosen is not chosen):
            self.choose(now.index(chosen) if chosen in now else len(now) - 1)
        self._syncing = False
        if added and at_end and self.shown.sortColumn() < 0:
            self.scrollToBottom()
        if self.chosen is not chosen:
            self.chosen_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.currentIndex().isValid():
            self.scrollTo(self.currentIndex().siblingAtColumn(0))

    def _selection_changed(self) -> None:
        if not self._syncing:
            self.chosen_changed.emit()


def clock(entry: Entry, *, with_seconds: bool = True) -> str:
    """When it was sent, with the date unless that is today."""
    sent = time.localtime(entry.sent)
    day = "" if sent[:3] == time.localtime()[:3] else "%Y-%m-%d "
    return time.strftime(day + ("%H:%M:%S" if with_seconds else "%H:%M"), sent)


def tone_of_reply(subject: Attempt | Page) -> Tone:
    if isinstance(subject, Page):
        return "bad" if not subject.is_article else "warn" if subject.partial else "good"
    return "warn" if subject.reading.cut_off else tone_of(subject.verdict)


def _row(entry: Entry) -> TableRow:
    subject = entry.subject
    if isinstance(subject, AdbCommand):
        name, status, what, took = subject.phone, 0, subject.command, subject.elapsed_ms
        # `am start` exits 0 when it fails too, so it is judged by what it printed.
        verdict = words = "no answer" if subject.error else subject.start or "answered"
        tone = "bad" if subject.error else _STARTS.get(subject.start, "muted")
    else:
        reply, tone = reply_of(subject), tone_of_reply(subject)
        name, verdict, words, what = reply.name, reply.verdict, reply.words, reply.subject
        status = (reply.exchange and reply.exchange.status) or 0
        took = 0 if reply.cached else round(sum(each.total_ms for each in reply.exchanges))
    size = f"{entry.size / 1000:,.0f} KB" if entry.size >= 1000 else f"{entry.size} B"
    what = dotted("" if entry.origin in _USUAL_ORIGINS else entry.origin, clean(what))
    return TableRow(
        (
            clock(entry),
            name,
            str(status or ""),
            words,
            size if entry.size else "",
            f"{took:,} ms" if took else "",
            what,
        ),
        tone,
        (entry.sent, name.casefold(), status, str(verdict), entry.size, took, what),
    )
