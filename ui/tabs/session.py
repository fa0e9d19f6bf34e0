"""Stores the tabs as they change, and brings them back at the next start.

A tab comes back asleep, with only its title. The rest is read when it is first shown.
"""

import contextlib
import itertools
from collections.abc import Awaitable, Callable
from weakref import WeakSet

from PySide6.QtCore import QObject, QTimer, Signal

from engine.base.errors import SeekpaneError
from engine.base.threads import in_thread
from engine.store.open_tabs import StoredTab
from ui.context import Context, Latest
from ui.tabs import storing
from ui.tabs.tab import Tab
from ui.tabs.tabs import Tabs

PAUSE_MS = 300  # the longest that a change waits to be stored
SECOND_LOOK_MS = 1500  # the library gets a page a while after the reader shows it


class Session(QObject):
    resumed = Signal()  # the tab that was current in the last run is current again
    woke = Signal()  # the current tab was asleep, and now shows what it held

    def __init__(self, context: Context, tabs: Tabs) -> None:
        super().__init__(context)
        self._context, self._tabs, self._engine = context, tabs, context.engine
        self.is_restored = False  # until then, storing would overwrite the last run's tabs
        self._keeps_history = False
        self._page_ids: dict[str, int] = {}
        self._written: list[StoredTab] | None = None
        self._turns = itertools.count(1)
        self._has_complained = False
        self._replaced = WeakSet[Tab]()  # closed by a deletion, and opened anew by its Undo
        # The results pane reports damaged settings, and the database leaves its own notice.
        self._restoring = Latest(context, lambda _: None)
        self._saving = Latest(context, lambda _: None)
        self._waking = Latest(context)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._second_look = QTimer(self, singleShot=True, interval=SECOND_LOOK_MS)
        for timer in (self._pause, self._second_look):
            timer.timeout.connect(self._start_saving)
        for signal in (tabs.listed, tabs.changed, context.history_changed):
            signal.connect(self.note_change)
        context.settings_changed.connect(self._follow_settings)
        context.closing.connect(self._save_at_exit)
        tabs.switched.connect(self._wake_current)
        self._restoring.run(self._restore())

    def note_change(self) -> None:
        if not self._pause.isActive():
            self._pause.start()
        self._second_look.start()

    def remember_tabs(self) -> Callable[[], Awaitable[None]]:
        """Call this before a deletion. After its Undo, the result refills the tabs it emptied."""
        tabs = self._tabs
        tabs.leaving.emit()
        held = [(tab, storing.stored_tab(tab, self._page_ids)) for tab in tabs.public]

        async def refill() -> None:
            for at, (old, stored) in enumerate(held):
                if not (stored and old.shows_nothing and any(names := await self._names(stored))):
                    continue
                if old.shows_nothing and old in tabs.public:
                    old.sleep(stored, *names)
                elif old.shows_nothing and old not in self._replaced:
                    self._replaced.add(old)
                    tabs.add(at=at).sleep(stored, *names)
            self._wake_current()

        return refill

    def _follow_settings(self) -> None:
        if not (self.is_restored or self._restoring.busy):
            self._restoring.run(self._restore())
        self.note_change()

    async def _restore(self) -> None:
        engine, tabs, first = self._engine, self._tabs, self._tabs.current
        self._keeps_history = (await engine.config.settings()).history_days > 0
        try:
            held = await in_thread(engine.open_tabs.read)
        except SeekpaneError as error:
            held = []
            self._context.tell(str(error), "warn")
        self._written = held or None
        if held:
            await engine.history.expire_pages()  # this also deletes the searches that have expired
        named = [(each, await self._names(each)) for each in held if self._keeps_history]
        restored, current = list[Tab](), None
        for stored, names in named:
            if any(names):
                restored.append(tab := tabs.add(at=len(restored)))
                tab.sleep(stored._replace(is_current=False), *names)
                current = tab if stored.is_current or not current else current
        self.is_restored = True
        self.note_change()
        if current and self._is_untouched(first):
            await self._wake(current)
            if self._is_untouched(first) and current in tabs.all:
                tabs.switch_to(current)
                tabs.close(first)
                self.resumed.emit()

    def _is_untouched(self, tab: Tab) -> bool:
        self._tabs.leaving.emit()
        return tab is self._tabs.current and tab.is_empty and not (tab.private or tab.busy)

    async def _names(self, stored: StoredTab) -> tuple[str, str]:
        """Its query and its page's title, each of which is empty if it has been deleted."""
        search = await self._engine.open_tabs.search(stored.search)
        page = await self._engine.open_tabs.page(stored.page)
        return search[0] if search else "", (page.title or page.url) if page else ""

    def _wake_current(self) -> None:
        if self._tabs.current.stored:
            self._waking.run(self._wake(self._tabs.current))

    async def _wake(self, tab: Tab) -> None:
        if not (stored := tab.stored):
            return
        behind = await storing.load_stops(self._engine, stored.behind)
        ahead = await storing.load_stops(self._engine, stored.ahead)
        here = await storing.load_stops(self._engine, [stored.search])
        page = await storing.load_page(self._engine, stored)
        if tab.stored is stored:  # or else the user has searched there meanwhile
            self._tabs.leaving.emit()
            tab.wake(behind, next(iter(here), None), ahead, page)
            if page and stored.page and stored.page.id:
                self._page_ids[page.wanted.url] = stored.page.id
            if tab is self._tabs.current:
                self._tabs.switched.emit(tab)
                self.woke.emit()

    def _start_saving(self) -> None:
        if self._saving.busy:
            self._pause.start()
        elif self.is_restored:
            self._saving.run(self._save())

    async def _save(self) -> None:
        self._keeps_history = (await self._engine.config.settings()).history_days > 0
        await self._drop_deleted()
        if (stored := self._snapshot()) != self._written:
            self._written = None
            try:
                await in_thread(self._engine.open_tabs.write, stored, next(self._turns))
                self._written = stored
            except OSError as error:
                if stored and not self._has_complained:
                    self._has_complained = True
                    said = f"The tabs cannot be stored, and may not come back: {error.strerror}."
                    self._context.tell(said, "warn")

    def _save_at_exit(self) -> None:
        for timer in (self._pause, self._second_look):
            timer.stop()
        self._saving.cancel()
        if self.is_restored and (stored := self._snapshot()) != self._written:
            with contextlib.suppress(OSError):  # there is no window left to say it in
                self._engine.open_tabs.write(stored, next(self._turns))

    async def _drop_deleted(self) -> None:
        """Learns the pages' ids, and takes what was deleted out of sleeping and closed tabs."""
        tabs = self._tabs
        tabs.leaving.emit()
        known = [*tabs.public, *(each for _, each in tabs.closed)]
        links = {url for tab in known for url in storing.links_of(tab)}
        found = await self._engine.open_tabs.page_ids(links)
        # A forgotten page keeps its old id, which leads nowhere unless the user undoes that.
        self._page_ids = {url: n for url, n in self._page_ids.items() if url in links} | found
        for tab in known:
            if stored := tab.stored:
                names = await self._names(stored)
                if tab.stored is stored and names != (tab.typed, tab.page_title):
                    self._rename(tab, stored, names)
        for _, tab in tabs.closed:
            if any(url in self._page_ids and url not in found for url in storing.links_of(tab)):
                tab.page = None
            if tab.outcome and await self._engine.history.was_deleted(tab.outcome):
                tab.clear()
        tabs.drop_closed(each for _, each in tabs.closed if each.is_empty)

    def _rename(self, tab: Tab, stored: StoredTab, names: tuple[str, str]) -> None:
        if tab is self._tabs.current:  # it is waking, and will find out by itself
            return
        tab.sleep(stored, *names) if any(names) else tab.clear()
        if tab.is_empty and tab in self._tabs.all:
            self._tabs.close(tab)

    def _snapshot(self) -> list[StoredTab]:
        tabs = self._tabs
        tabs.leaving.emit()
        current = tabs.current.covered or tabs.current
        return [
            stored._replace(is_current=tab is current)
            for tab in tabs.public
            if self._keeps_history and (stored := storing.stored_tab(tab, self._page_ids))
        ]
