"""The window's tabs. Views listen here, and so hear whichever tab is current."""

from PySide6.QtCore import Signal

from ui.context import Context
from ui.tabs.tab import Tab, TabSignals


class Tabs(TabSignals):
    switched = Signal(object)  # with the tab that was current before

    def __init__(self, context: Context, *, private: bool) -> None:
        super().__init__(context)
        self._context = context
        self.all: list[Tab] = []
        self.current = context.tab = self.add(private=private)

    def add(self, *, private: bool = False) -> Tab:
        tab = Tab(self._context, private=private)
        for own, relayed in zip(tab.for_views, self.for_views, strict=True):
            own.connect(lambda relayed=relayed: tab is self.current and relayed.emit())
        tab.for_browser.connect(self.for_browser)
        tab.for_phone.connect(self.for_phone)
        self.all.append(tab)
        return tab

    def switch_to(self, tab: Tab) -> None:
        self.leaving.emit()
        self._make_current(tab)

    def _make_current(self, tab: Tab) -> None:
        before = self.current
        self.current = self._context.tab = tab
        self.switched.emit(before)

    def close(self, tab: Tab) -> None:
        """Closes a tab and ends its work. Closing the only one leaves an empty tab."""
        self.all.remove(tab)
        if tab is self.current:
            self.switch_to(self.all[-1] if self.all else self.add())
        tab.close()
        if tab.private:
            self._context.engine.log.forget_since(tab.made)
            self._context.private_tab_closed.emit()

    def set_private_mode(self, on: bool) -> None:
        """Carries on in a private copy of the current tab, or closes that copy."""
        tab = self.current
        if on and not tab.private:
            self.leaving.emit()
            copy = self.add(private=True)
            copy.carry_on_from(tab)
            self._make_current(copy)
            if copy.searched_privately:
                tab.clear()  # its running search has moved to the copy
        elif tab.private and not on:
            is_left_empty = tab.searched_privately
            self.close(tab)
            if is_left_empty:
                self.current.move_to_empty()

    def forget(self, search: int | None) -> None:
        for tab in self.all:
            tab.forget(search)
