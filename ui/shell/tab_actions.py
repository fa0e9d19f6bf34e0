"""What the user does with tabs, by a key or in the strip."""

from PySide6.QtCore import QObject

from ui.kit.commands import command
from ui.kit.keys import named
from ui.shell.menus import Item
from ui.shell.pages import PageId
from ui.shell.tab_strip import TabStrip
from ui.shell.workspace import Workspace
from ui.tabs.tab import Tab


class TabActions(QObject):
    def __init__(self, space: Workspace) -> None:
        super().__init__(space)
        self._space, self._tabs = space, space.tabs
        strip = TabStrip(space.tabs, self._open_new)
        strip.picked.connect(self._pick)
        strip.close_wanted.connect(self._close)
        space.frame.above_bar.addWidget(strip)
        space.session.resumed.connect(space.frame.focus_query)
        space.session.woke.connect(self._enter_woken)
        self.items: list[Item] = [
            command(self, "New &tab", self._open_new, "Ctrl+T"),
            command(self, "New pri&vate tab", lambda: self._open_new(private=True), "Ctrl+Shift+N"),
            command(self, "&Next tab", lambda: self._step(1), "Ctrl+Tab", "Ctrl+PgDown"),
            command(self, "Previo&us tab", lambda: self._step(-1), "Ctrl+Shift+Tab", "Ctrl+PgUp"),
            command(self, "Close ta&b", self._close_current, "Ctrl+W", "Ctrl+F4"),
            command(self, "Reopen c&losed tab", self._reopen, "Ctrl+Shift+T"),
        ]

    def _open_new(self, *, private: bool = False) -> None:
        self._tabs.open_new(private=private or self._tabs.current.private)
        self._enter()

    def _pick(self, tab: Tab) -> None:
        self._tabs.switch_to(tab)
        self._enter()

    def _step(self, steps: int) -> None:
        if len(self._tabs.all) > 1:
            self._tabs.step(steps)
            self._enter()
        else:
            self._space.context.tell(f"There is one tab. {named('Ctrl+T')} opens another.", "muted")

    def _close_current(self) -> None:
        """Closes the window only when no tab, open or closed, has anything to lose."""
        tabs = self._tabs
        tabs.leaving.emit()
        if len(tabs.all) > 1 or tabs.current.private or not tabs.current.is_empty:
            self._close(tabs.current)
        elif tabs.closed:
            self._offer_to_reopen(
                f"This is the last tab. {named('Ctrl+Shift+W')} closes the window."
            )
        else:
            self._space.frame.close()

    def _close(self, tab: Tab) -> None:
        was_current, was_last = tab is self._tabs.current, len(self._tabs.all) == 1
        self._tabs.close(tab)
        if was_current:
            self._enter()
        if was_last and not tab.private:
            self._offer_to_reopen("Closed the tab.")

    def _offer_to_reopen(self, news: str) -> None:
        self._space.context.tell(news, "muted", ("Reopen tab", self._reopen))

    def _reopen(self) -> None:
        if self._tabs.reopen_closed():
            self._space.footer.clear()
            self._enter()
        else:
            self._space.context.tell("There is no closed tab to reopen.", "muted")

    def _enter_woken(self) -> None:
        space = self._space
        if space.pages.shown is PageId.SEARCH and not space.frame.bar.query.isModified():
            self._enter()

    def _enter(self) -> None:
        space = self._space
        space.pages.turn_to(PageId.SEARCH)
        if space.reading.is_open:
            space.reading.pane.take_keyboard()
        else:
            space.enter_search()
