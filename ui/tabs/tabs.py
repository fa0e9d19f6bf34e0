"""The window's tabs. Views listen here, and so hear whichever tab is current."""

from collections.abc import Iterable

from PySide6.QtCore import Signal

from ui.context import Context
from ui.tabs.places import PageWish
from ui.tabs.signals import TabSignals
from ui.tabs.tab import Tab

MOST_CLOSED = 25


class Tabs(TabSignals):
    switched = Signal(object)  # with the tab that was current before
    listed = Signal()  # the tabs, their order, their titles or the current one may have changed

    def __init__(self, context: Context, *, private: bool) -> None:
        super().__init__(context)
        self._context = context
        self.all: list[Tab] = []  # as the strip shows them
        self.closed: list[tuple[int, Tab]] = []  # each with the place that it had
        self.current = context.tab = self.add(private=private)
        self.switched.connect(self.listed)

    @property
    def public(self) -> list[Tab]:
        """The tabs that may be stored. One that private mode covers is among them."""
        return [tab for each in self.all if not (tab := each.covered or each).private]

    def add(self, *, private: bool = False, at: int | None = None) -> Tab:
        tab = self._build(private=private)
        self.all.insert(len(self.all) if at is None else at, tab)
        self.listed.emit()
        return tab

    def open_new(self, *, private: bool = False) -> Tab:
        """Goes to an empty tab, which keeps the current one's backend, region and safe search."""
        self.leaving.emit()
        tab = self.add(private=private)
        tab.opener, tab.choices = self.current, self.current.choices.for_new_tab
        self._make_current(tab)
        return tab

    def open_behind(self, wish: PageWish) -> Tab:
        """Opens a page to the right of the current tab, after those that it has opened."""
        self.leaving.emit()
        opener, at = self.current, self.all.index(self.current) + 1
        while at < len(self.all) and self.all[at].opener is opener:
            at += 1
        tab = self.add(private=opener.private, at=at)
        tab.opener, tab.choices = opener, opener.choices.for_new_tab
        tab.read_behind(wish, opener.outcome)
        return tab

    def switch_to(self, tab: Tab) -> None:
        if tab is not self.current:
            self.leaving.emit()
            if not self.current.was_opened_behind:  # it has become a tab in its own right
                self.current.opener = None
            self._make_current(tab)

    def step(self, steps: int) -> None:
        self.switch_to(self.all[(self.all.index(self.current) + steps) % len(self.all)])

    def move(self, source: int, target: int) -> None:
        self.all.insert(target, self.all.pop(source))
        self.listed.emit()

    def close(self, tab: Tab) -> None:
        """Closes a tab and ends its work. Closing the only one leaves an empty tab."""
        self.leaving.emit()
        at = self.all.index(tab)
        self.all[at : at + 1] = [tab.covered] if tab.covered else []
        if tab is self.current:
            self._make_current(tab.covered or self._next_after(tab, at))
        for each in self.all:
            if each.opener is tab:
                each.opener = tab.opener
        tab.opener = None
        tab.pages_ahead.clear()
        if tab.private or tab.is_empty:
            tab.close()
        else:
            tab.cancel()
            self.closed.append((at, tab))
            self.drop_closed([each for _, each in self.closed[:-MOST_CLOSED]])
        if tab.private:
            self._context.engine.log.forget_since(tab.made)
            self._context.private_tab_closed.emit()
        self.listed.emit()

    def reopen_closed(self) -> bool:
        """Brings back the tab that was closed last. Returns whether there was one."""
        if not self.closed:
            return False
        (at, tab), before = self.closed.pop(), self.current
        self.all.insert(at, tab)
        self.switch_to(tab)
        if len(self.all) == 2 and before.is_empty and not before.private:
            self.close(before)
        return True

    def drop_closed(self, tabs: Iterable[Tab]) -> None:
        for tab in list(tabs):
            self.closed = [each for each in self.closed if each[1] is not tab]
            tab.close()

    def set_private_mode(self, on: bool) -> None:
        """Covers the current tab with a private copy of it, or closes every private tab."""
        tab = self.current
        if on and not tab.private:
            self.leaving.emit()
            self.all[self.all.index(tab)] = copy = self._build(private=True)
            copy.carry_on_from(tab)
            self._make_current(copy)
            if copy.searched_privately:
                tab.clear()  # its running search has moved to the copy
        elif tab.private and not on:
            for other in [each for each in self.all if each.private and each is not tab]:
                self.close(other)
            is_left_empty = tab.searched_privately and tab.covered and not tab.covered.page
            self.close(tab)
            if is_left_empty:
                self.current.move_to_empty()

    def forget(self, search: int | None) -> None:
        """Drops a deleted search, or with None everything, and the tabs that this empties."""
        covered = [each.covered for each in self.all if each.covered]
        for tab in (*self.all, *covered, *(each for _, each in self.closed)):
            was_empty = tab.is_empty
            tab.forget(search)
            if tab.is_empty and not was_empty and tab in self.all and tab is not self.current:
                self.close(tab)
        self.drop_closed(each for _, each in self.closed if each.is_empty)
        self.listed.emit()

    def _build(self, *, private: bool) -> Tab:
        tab = Tab(self._context, private=private)
        for own, relayed in zip(tab.for_views, self.for_views, strict=True):
            own.connect(lambda relayed=relayed: tab is self.current and relayed.emit())
        tab.for_browser.connect(self.for_browser)
        tab.for_phone.connect(self.for_phone)
        tab.began.connect(self.listed)
        tab.retitled.connect(self.listed)
        return tab

    def _make_current(self, tab: Tab) -> None:
        before = self.current
        self.current = self._context.tab = tab
        tab.stop_reading_behind()
        self.switched.emit(before)

    def _next_after(self, closed: Tab, at: int) -> Tab:
        """The next tab that its opener opened, or else the opener, or else the neighbour."""
        if not self.all:
            tab = self.add()
            tab.choices = closed.choices.for_new_tab
            return tab
        neighbour = self.all[min(at, len(self.all) - 1)]
        has_sibling = at < len(self.all) and neighbour.opener is closed.opener
        opener = closed.opener
        return opener if opener and opener in self.all and not has_sibling else neighbour
