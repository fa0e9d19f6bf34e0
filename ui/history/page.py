"""Past searches: found by their words, reopened offline, or deleted."""

from datetime import datetime

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QShowEvent
from PySide6.QtWidgets import QFrame, QStyledItemDelegate, QStyleOptionViewItem

from engine.base.text import clean, counted, dotted
from engine.model.outcome import Status
from engine.search.bangs import PLAN_NAMES
from engine.search.past import LISTED
from engine.sources.catalog import Catalog
from engine.store.history import PastSearch
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.commands import command
from ui.kit.drawing import natural_width, row_background, write
from ui.kit.lists import Index, ListModel, ListView
from ui.kit.notice import Notice
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import ENTER, Label, centred, column, field, page_title


def when(past: PastSearch) -> str:
    time = datetime.fromtimestamp(past.time)
    return f"{time:%H:%M}" if time.date() == datetime.now().date() else f"{time:%Y-%m-%d}"


def day_of(past: PastSearch) -> str:
    day = datetime.fromtimestamp(past.time).date()
    named = {0: "Today", 1: "Yesterday"}.get((datetime.now().date() - day).days)
    return named or f"{day:%A}, {day.day} {day:%B %Y}"


class HistoryModel(ListModel[PastSearch]):
    def __init__(self, catalog: Catalog) -> None:
        super().__init__()
        self._catalog = catalog

    def summary(self, past: PastSearch) -> str:
        words = {Status.EMPTY: "nothing matched", Status.UNAVAILABLE: "search unavailable"}
        names = [PLAN_NAMES.get(each) or self._catalog.lookup(each).name for each in past.backends]
        asked = ", ".join(names[:2]) + (f" and {len(names) - 2} more" if names[2:] else "")
        return dotted(
            past.type != "web" and past.type.title(),
            asked,
            words.get(past.status, counted(past.results, "result")),
        )

    def heading(self, row: int) -> str:
        """Returns the day's name for the first row of a day."""
        day = day_of(self.items[row])
        return "" if row and day == day_of(self.items[row - 1]) else day

    def describe(self, item: PastSearch) -> str:
        return f"{item.query}\n{dotted(day_of(item), self.summary(item))}"


class PastDelegate(QStyledItemDelegate):
    def __init__(self, model: HistoryModel) -> None:
        super().__init__()
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, px(34) * (2 if self._model.heading(index.row()) else 1))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        past = self._model.items[index.row()]
        colours, small = theme.colours(), theme.font(theme.SMALL)
        painter.save()
        line = QStyleOptionViewItem(option)
        if day := self._model.heading(index.row()):
            day_area = option.rect.adjusted(px(10), px(13), 0, 0)
            write(painter, day_area, day, theme.font(theme.SMALL, bold=True), colours.of("text"))
            line.rect = option.rect.adjusted(0, px(34), 0, 0)
        row_background(painter, line)
        area = line.rect.adjusted(px(10), px(9), -px(10), 0)
        write(
            painter, area, f"{datetime.fromtimestamp(past.time):%H:%M}", small, colours.of("muted")
        )
        summary = self._model.summary(past)
        width = min(round(natural_width(summary, small)) + 2, area.width() // 2)
        tone = colours.of("bad" if past.status is Status.UNAVAILABLE else "muted")
        write(painter, area.adjusted(area.width() - width, 0, 0, 0), summary, small, tone)
        query_area = area.adjusted(px(52), -px(2), -width - px(16), 0)
        write(painter, query_area, clean(past.query), theme.font(), colours.of("text"))
        painter.restore()


class HistoryPage(QFrame):
    reopened = Signal(int, str)  # the search's id, and when it was made
    forgotten = Signal(int)
    clear_wanted = Signal()
    search_wanted = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._finding = Latest(context)
        self.model = HistoryModel(context.engine.catalog)
        self.view = ListView("History", self.model, PastDelegate(self.model))
        self.view.clicked.connect(self._reopen)
        self.words = field("Find in history", "Find in history")
        self.words.textChanged.connect(self._refresh)
        self.hint = Label(tone="muted", scale=theme.SMALL)
        self.notice = Notice()
        self.delete = command(
            self, "&Delete this search", self._delete, "Del", QKeySequence.StandardKey.Delete
        )
        self.delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.view.addActions([command(self, "&Reopen\tEnter", self._reopen), self.delete])
        title = page_title("History", Tool("trash-2", "Clear history…", self.clear_wanted.emit))
        parts = column(
            title, self.words, self.view, self.notice, self.hint, margins=(20, 12, 20, 6)
        )
        self.setLayout(centred(parts, 860))
        self.notice.hide()
        context.private_tab_closed.connect(lambda: self.words.setText(""))
        context.history_changed.connect(self._refresh)
        context.settings_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handles the keys that the text box and the list did not use."""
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
        if self.isVisible():
            self._finding.run(self._find(), self.hint.complain)

    async def _find(self) -> None:
        engine, words = self._context.engine, self.words.text()
        found = await engine.history.find(words, LISTED + 1)
        hint = f"Only the latest {LISTED} are listed. Type to find others."
        more = hint if len(found) > LISTED else ""
        del found[LISTED:]
        kept = (await engine.config.settings()).history_days
        chosen, ids = self.view.chosen, [each.id for each in found]
        newest = [each.id for each in self.model.items[:1]]
        self.model.fill(found)
        if not self.view.hasFocus():
            self.view.selectionModel().clear()
        elif chosen and chosen.id in ids:  # so that Delete cannot hit another row
            self.view.choose(ids.index(chosen.id))
        if ids[:1] != newest:
            self.view.scrollToTop()
        self.view.scheduleDelayedItemsLayout()  # a row that begins a day is taller
        self.hint.say(more, "muted")
        self.view.setVisible(bool(found))
        self.notice.setVisible(not found)
        if words and not found:
            self.notice.present(
                "search-x", "No past search matches", "", [("Show all", self.words.clear)]
            )
        elif not found:
            why = (
                "They reopen with no connection."
                if kept
                else "History is switched off in Settings."
            )
            choices = [("Search", self.search_wanted.emit)]
            self.notice.present("history", "Your searches will be listed here", why, choices)
        self._context.tell_of_damage()

    async def _find_and_reopen(self) -> None:
        await self._find()
        self.view.choose(0)
        self._reopen()

    def _reopen(self) -> None:
        if past := self.view.chosen:
            self.reopened.emit(past.id, when(past))

    def _delete(self) -> None:
        if past := self.view.chosen:
            self.forgotten.emit(past.id)
