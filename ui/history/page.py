"""The History page: searches and pages, found by their words, reopened offline, or forgotten."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu

from engine.base.links import site_of
from engine.config.settings import Settings
from engine.formats.times import time_or_date
from engine.model.saved import Recalled
from ui.context import Context, Latest
from ui.history.forgetting import Forgetting
from ui.history.listing import Kinds, list_history
from ui.history.rows import MENU, Entry, HistoryDelegate, HistoryModel
from ui.kit import theme
from ui.kit.commands import command, widget_command
from ui.kit.lists import ListView
from ui.kit.notice import Notice
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import ENTER, Choice, Label, centred, column, field, page_title, row


def _key(entry: Entry) -> tuple[type, int]:
    return type(entry), entry.id


class HistoryView(ListView[Entry]):
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A click at the end of a row opens its menu, and not the row."""
        point = event.position().toPoint()
        is_on_button = point.x() >= self.viewport().width() - px(MENU)
        if is_on_button and event.button() is Qt.MouseButton.LeftButton and self.chosen:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions(self.actions())
            menu.popup(event.globalPosition().toPoint() - QPoint(menu.sizeHint().width(), 0))
        else:
            super().mouseReleaseEvent(event)


class HistoryPage(QFrame):
    reopened = Signal(int, str)  # the search's id, and when it was made
    page_wanted = Signal(object, str)  # a Recalled, and the words that found it
    search_wanted = Signal()

    def __init__(self, context: Context, forgetting: Forgetting) -> None:
        super().__init__()
        self._context, self._forgetting = context, forgetting
        self._finding = Latest(context)
        self.model = HistoryModel(context.engine.catalog)
        self.view = HistoryView("History", self.model, HistoryDelegate(self.model))
        self.words = field("Find in history", "Find a search, or a page by any word in it")
        self.hint = Label(tone="muted", scale=theme.SMALL)
        self.notice = Notice()
        self._kinds = Kinds.ALL
        self._tools = {each: Tool("", each.value, partial(self._list, each)) for each in Kinds}
        self._add_actions()
        title = page_title("History", Tool("trash-2", "Clear history…", forgetting.clear.trigger))
        finding = row(self.words, *self._tools.values(), spacing=4)
        parts = column(title, finding, self.view, self.notice, self.hint, margins=(20, 12, 20, 6))
        self.setLayout(centred(parts, 860))
        self.notice.hide()
        self._list(Kinds.ALL)
        self.view.clicked.connect(self._reopen)
        self.view.selectionModel().selectionChanged.connect(self._name_actions)
        self.words.textChanged.connect(self._refresh)
        context.private_tab_closed.connect(lambda: self.words.setText(""))
        for changed in (context.history_changed, context.saved_changed, context.settings_changed):
            changed.connect(self._refresh)

    def return_to(self, page: Recalled) -> None:
        """Gives the keyboard to the row of a page that has been closed."""
        self.view.setFocus()
        self._choose(page)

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

    def _add_actions(self) -> None:
        self._forget_one = widget_command(
            self, "", self._forget, "Del", QKeySequence.StandardKey.Delete
        )
        self._forget_all = widget_command(self, "", self._forget_site, "Shift+Del")
        reopen = command(self, "&Reopen\tEnter", self._reopen)
        self.view.addActions([reopen, self._forget_one, self._forget_all])
        self._name_actions()

    def _name_actions(self) -> None:
        page = self.view.chosen if isinstance(self.view.chosen, Recalled) else None
        site = site_of(page.url).replace("&", "&&") if page else "its site"
        self._forget_one.setText("&Forget this page" if page else "&Delete this search")
        self._forget_all.setText(f"Forget &every page of {site}")
        self._forget_all.setVisible(page is not None)

    def _list(self, kinds: Kinds) -> None:
        self._kinds = kinds
        for each, tool in self._tools.items():
            tool.setCheckable(True)
            tool.setChecked(each is kinds)
        self._refresh()

    def _show_all(self) -> None:
        self.words.clear()
        self._list(Kinds.ALL)

    def _refresh(self) -> None:
        if self.isVisible():
            self._finding.run(self._find(), self.hint.complain)

    async def _find(self) -> None:
        engine, words = self._context.engine, self.words.text().strip()
        found, left_out = await list_history(engine, words, self._kinds)
        settings = await engine.config.settings()
        chosen, first = self.view.chosen, list(map(_key, self.model.items[:1]))
        had_keyboard = self.view.hasFocus()
        self.model.words = words
        self.model.fill(found)
        if not had_keyboard:
            self.view.selectionModel().clear()
        elif chosen:  # so that Delete cannot hit another row
            self._choose(chosen)
        self._name_actions()
        if list(map(_key, found[:1])) != first:
            self.view.scrollToTop()
        self.view.scheduleDelayedItemsLayout()  # rows differ in height
        self.hint.say(left_out, "muted")
        self.view.setVisible(bool(found))
        self.notice.setVisible(not found)
        if not found:
            self._explain_emptiness(words, settings)
            if had_keyboard:
                self.setFocus()  # a text box would keep Ctrl+Z for itself
        elif self.hasFocus():
            self.view.setFocus()
        self._context.tell_of_damage()

    def _choose(self, entry: Entry) -> None:
        keys = list(map(_key, self.model.items))
        if _key(entry) in keys:
            self.view.choose(keys.index(_key(entry)))

    def _explain_emptiness(self, words: str, settings: Settings) -> None:
        def setting(key: str) -> Choice:
            return "Settings", lambda: self._context.settings_wanted.emit(key)

        noun = {Kinds.ALL: "search or page", Kinds.SEARCHES: "search", Kinds.PAGES: "page"}
        search: Choice = ("Search", self.search_wanted.emit)
        if words:
            title = f"No past {noun[self._kinds]} matches"
            self.notice.present("search-x", title, "", [("Show all", self._show_all)])
            return
        if not settings.history_days:
            why, choices = "History is switched off in Settings.", [search, setting("history-days")]
        elif not settings.remember_pages and self._kinds is not Kinds.SEARCHES:
            why = "Remembering pages is switched off in Settings."
            choices = [search, setting("remember-pages")]
        else:
            why, choices = "They reopen with no connection.", [search]
        listed = "searches and pages" if self._kinds is Kinds.ALL else self._kinds.value.lower()
        self.notice.present("history", f"Your {listed} will be listed here", why, choices)

    async def _find_and_reopen(self) -> None:
        await self._find()
        self.view.choose(0)
        self._reopen()

    def _reopen(self) -> None:
        if isinstance(entry := self.view.chosen, Recalled):
            self.page_wanted.emit(entry, self.model.words)
        elif entry:
            self.reopened.emit(entry.id, time_or_date(entry.time))

    def _forget(self) -> None:
        if isinstance(entry := self.view.chosen, Recalled):
            self._forgetting.forget_page(entry)
        elif entry:
            self._forgetting.forget_search(entry.id)

    def _forget_site(self) -> None:
        if isinstance(entry := self.view.chosen, Recalled):
            self._forgetting.forget_site(entry)
