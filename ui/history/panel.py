"""Past searches: found by their words, reopened offline, or deleted."""

from datetime import datetime

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QFrame, QStyledItemDelegate, QStyleOptionViewItem

from engine.base.text import clean, counted
from engine.model.outcome import Status
from engine.search.past import LISTED
from engine.store.history import PastSearch
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.commands import command
from ui.kit.dialogs import Caution
from ui.kit.drawing import row_background, step, write
from ui.kit.lists import Index, ListModel, ListView
from ui.kit.widgets import ENTER, Label, button, column, field, heading, row


def when(past: PastSearch) -> str:
    time = datetime.fromtimestamp(past.time)
    return f"{time:%H:%M}" if time.date() == datetime.now().date() else f"{time:%Y-%m-%d}"


def summary(past: PastSearch) -> str:
    words = {Status.EMPTY: "nothing matched", Status.UNAVAILABLE: "search unavailable"}
    return f"{when(past)} · {words.get(past.status, counted(past.results, 'result'))}"


class HistoryModel(ListModel[PastSearch]):
    def describe(self, item: PastSearch) -> str:
        return f"{item.query}\n{summary(item)}"


class PastDelegate(QStyledItemDelegate):
    def __init__(self, model: HistoryModel) -> None:
        super().__init__()
        self._model = model
        self._query, self._small = theme.font(), theme.font(0.85)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, step(self._query) + step(self._small) + 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, past = theme.colours(), self._model.items[index.row()]
        painter.save()
        row_background(painter, option)
        area = option.rect.adjusted(7, 5, -6, 0)
        write(painter, area, clean(past.query), self._query, colours.of("text"))
        tone = colours.of("bad" if past.status is Status.UNAVAILABLE else "muted")
        write(painter, area.translated(0, step(self._query)), summary(past), self._small, tone)
        painter.restore()


class HistoryPanel(QFrame):
    reopened = Signal(int, str)  # the search's id, and when it was made
    forgotten = Signal(object)  # its id, or None for all

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._finding = Latest(context)
        self.model = HistoryModel()
        self.view = ListView("History", self.model, PastDelegate(self.model))
        self.view.setUniformItemSizes(True)
        self.view.clicked.connect(self._reopen)
        self.words = field("Find in history", "Find in history")
        self.words.textChanged.connect(self._refresh)
        self.hint = Label(tone="muted", scale=0.9)
        self.hint.setContentsMargins(7, 4, 0, 0)
        self.delete = command(
            self, "&Delete this search", self._delete, QKeySequence.StandardKey.Delete
        )
        self.delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.clear = command(self, "C&lear history…", self._ask_to_clear, "Ctrl+Shift+Del")
        self.view.addActions([command(self, "&Reopen\tEnter", self._reopen), self.delete])
        clear = button("Clear…", self.clear.trigger, "link")
        clear.setAccessibleName("Clear history")
        top = row(heading("History"), None, clear, margins=(7, 0, 0, 0))
        words = row(self.words, margins=(5, 0, 5, 0))
        self.setLayout(column(top, words, self.hint, self.view, margins=(8, 8, 6, 0), spacing=4))
        context.history_changed.connect(self._refresh)
        context.settings_changed.connect(self._refresh)
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the box and the list leave alone."""
        if event.key() in ENTER:
            if self.words.hasFocus():
                self._finding.run(self._find_and_reopen())
            else:
                self._reopen()
        elif event.key() == Qt.Key.Key_Down and self.words.hasFocus() and self.model.items:
            self.view.setFocus()
        elif event.key() == Qt.Key.Key_Up and self.view.hasFocus():
            self.words.setFocus()
        else:
            super().keyPressEvent(event)

    def _refresh(self) -> None:
        self._finding.run(self._find(), lambda why: self.hint.say(why, "bad"))

    async def _find(self) -> None:
        engine, words = self._context.engine, self.words.text()
        found = await engine.history.find(words, LISTED + 1)
        more = f"Only the latest {LISTED} are listed. Type to find others." * (len(found) > LISTED)
        del found[LISTED:]
        kept = (await engine.config.settings()).history_days
        chosen, ids = self.view.chosen, [each.id for each in found]
        newest = [each.id for each in self.model.items[:1]]
        self.model.fill(found)
        if not self.view.hasFocus():
            self.view.selectionModel().clear()
        elif chosen and chosen.id in ids:  # or Delete would hit the row that took its place
            self.view.choose(ids.index(chosen.id))
        if ids[:1] != newest:
            self.view.scrollToTop()
        empty = "Your searches will be listed here." if kept else "History is off in Settings."
        self.hint.say(more if found else "No past search matches." if words else empty, "muted")
        if notices := engine.database.take_notices():
            self._context.complain(" ".join(notices))

    async def _find_and_reopen(self) -> None:
        await self._find()
        self.view.choose(0)
        self._reopen()

    def _reopen(self) -> None:
        if past := self.view.chosen:
            self.reopened.emit(past.id, when(past))

    def _delete(self) -> None:
        if past := self.view.chosen:
            self._context.run(self._forget(past.id))

    def _ask_to_clear(self) -> None:
        text = "Delete every past search, with its results, replies and cache? There is no undo."
        Caution(self, text, "Clear history", lambda: self._context.run(self._forget(None)))

    async def _forget(self, search: int | None) -> None:
        self.forgotten.emit(search)  # first, so that a running search cannot save itself afterwards
        try:
            await self._context.engine.history.forget(search)
        finally:
            self._refresh()
        self._context.tell("The search is deleted." if search else "History is cleared.")
