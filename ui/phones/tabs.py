"""Tabs on this phone: a list to read or save from. It is asked for once, and stored nowhere."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.base.links import is_web_link
from engine.base.messages import in_window
from engine.base.text import clean, counted
from engine.phone.open_tabs import PhoneTab
from engine.phone.phones import Phone
from ui.common.saving import save_page
from ui.context import Context, Latest
from ui.kit.dialogs import Dialog
from ui.kit.lists import Table, TableRow
from ui.kit.theme import px
from ui.kit.widgets import Label, announce, button, row
from ui.tabs.places import PageWish


class PhoneTabsDialog(Dialog):
    read_wanted = Signal(object)  # with a PageWish

    def __init__(self, context: Context, parent: QWidget, phone: Phone) -> None:
        super().__init__(parent, f"Tabs on {phone.name}")
        self._context, self._phone = context, phone
        self.tabs: list[PhoneTab] = []
        self.said, self.table = Label(), Table("Tabs", {"Title": 42, "Link": 30})
        self.table.setSelectionMode(self.table.SelectionMode.ExtendedSelection)
        self.table.doubleClicked.connect(self._read)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self._listing = Latest(context, self.said.complain)
        self._acts = (
            button("Save", self._save),
            button("Copy link", self._copy),
            self.main_button("Read here", self._read),
        )
        again, close = button("Refresh", self._refresh, "quiet"), button("Close", self.reject)
        buttons = row(again, None, close, *self._acts)
        self.lay_out(self.said, self.table, buttons, width=px(720), height=px(440))
        self.finished.connect(self._listing.cancel)
        self._refresh()

    @property
    def _chosen(self) -> list[PhoneTab]:
        """The browser's own pages, such as its settings, cannot be read here."""
        rows = sorted(each.row() for each in self.table.selectionModel().selectedRows())
        return [self.tabs[each] for each in rows if is_web_link(self.tabs[each].url)]

    def _refresh(self) -> None:
        self._show([])
        self.said.say("Asking its browser…", "muted")
        self._listing.run(self._list())

    async def _list(self) -> None:
        engine = self._context.engine
        [phone] = await engine.courier.choose([self._phone.id])
        tabs, problem = await engine.courier.tabs(phone)
        self.table.setVisible(bool(tabs))
        self._show(tabs)
        count = f"{counted(len(tabs), 'tab')}. This list is not kept."
        self.said.say(in_window(problem) or count, "bad" if problem else "muted")
        announce(self, self.said.text())

    def _show(self, tabs: list[PhoneTab]) -> None:
        self.table.fill([])
        self.tabs = tabs
        self.table.fill([TableRow((each.title, clean(each.url))) for each in tabs])
        self.table.choose(0)
        self.table.setFocus()
        self._enable()

    def _enable(self) -> None:
        for each in self._acts:
            each.setEnabled(bool(self._chosen))

    def _read(self) -> None:
        if chosen := self._chosen:
            for each in chosen[1:]:
                self._context.tab_wanted.emit(PageWish(each.url, each.title))
            self.read_wanted.emit(PageWish(chosen[0].url, chosen[0].title))
            self.accept()

    def _save(self) -> None:
        async def save_each(tabs: list[PhoneTab]) -> None:
            for each in tabs:
                await save_page(context, each.url, each.title)

        context = self._context
        context.run(save_each(self._chosen))

    def _copy(self) -> None:
        links = [each.url for each in self._chosen]
        self._context.copy("\n".join(links), f"Copied {counted(len(links), 'link')}.")
