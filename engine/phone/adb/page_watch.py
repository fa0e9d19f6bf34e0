"""Finds the tab that a push opened, and follows it until its page has loaded or failed.

A tab counts only with evidence: its navigation began after the push, and began with the link.
Nothing of any other tab leaves this file.
"""

import asyncio
import contextlib
import time
from typing import NamedTuple

import httpx

from engine.phone.adb import devtools
from engine.phone.adb.client import AdbError
from engine.phone.adb.devtools import Tab
from engine.phone.adb.document import Document, document_in, link_given_to
from engine.phone.adb.session import Session
from engine.phone.page_load import LoadState, PageLoad, unknown

POLL, SLOWEST_POLL = 0.1, 0.6  # seconds; the longer a page takes, the less often it is asked
MOST_ASKED = 4  # tabs at one look; asking may wake a tab that sleeps
NO_BROWSER = unknown("no Chrome answered on the phone")
NO_TAB = unknown("no tab shows it, or its tab could not be told from the others")
Key = tuple[str, str]  # a tab's socket and id


class _Sighting(NamedTuple):
    load: PageLoad
    began: float = 0
    is_direct: bool = True  # by the link itself, and not by a page that sent the tab on


class PageWatch:
    def __init__(self, session: Session, link: str) -> None:
        self._session, self._link = session, link
        self._sockets: list[str] = []
        self._before: dict[str, dict[str, str]] = {}  # by socket: each tab's link, by its id
        self._old_navigations: dict[Key, float] = {}
        self._ours: Key | None = None
        self._pushed_at = 0.0

    async def note_tabs(self) -> None:
        """Call it just before the push. A slow browser does not hold the link up for long."""
        with contextlib.suppress(TimeoutError, AdbError):
            async with asyncio.timeout(self._session.deadlines.before_push):
                for socket, tabs in (await self._listings()).items():
                    self._before[socket] = {each.id: each.url for each in tabs}
                    await asyncio.gather(*map(self._note_navigation, self._reusable(tabs)))
        self._pushed_at = time.monotonic()

    async def follow(self, seconds: float) -> PageLoad:
        last, gives_up = _Sighting(NO_BROWSER), time.monotonic() + self._start_time
        try:
            async with asyncio.timeout(seconds):
                while True:
                    before, last = last, await self._look()
                    # Seen twice, because a page that has loaded may at once lead to another.
                    if last == before and last.began and last.load.state is not LoadState.LOADING:
                        return last.load
                    if last.load is not NO_BROWSER:
                        gives_up = time.monotonic() + self._start_time
                    elif time.monotonic() > gives_up:
                        return NO_BROWSER
                    await asyncio.sleep(min(SLOWEST_POLL, max(POLL, self._elapsed / 8)))
        except TimeoutError:
            return last.load
        except AdbError:
            return unknown("the phone was lost while the page loaded")

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._pushed_at

    @property
    def _start_time(self) -> float:
        return self._session.deadlines.browser_start

    async def _note_navigation(self, tab: Tab) -> None:
        if document := await document_in(self._session, tab):
            self._old_navigations[tab[:2]] = document.began

    async def _listings(self) -> dict[str, list[Tab]]:
        """The tabs of each browser that answers. Raises AdbError if the phone does not."""
        if not self._ours:  # the push may have started a browser
            running = await devtools.running_browsers(self._session)
            self._sockets = running or [devtools.SOCKET]  # a phone may hide the list
        found = {}

        async def ask(socket: str) -> None:
            with contextlib.suppress(TimeoutError, AdbError):
                async with asyncio.timeout(self._session.deadlines.browser):
                    found[socket] = await devtools.tabs_of(self._session, socket)

        await asyncio.gather(*map(ask, self._ours[:1] if self._ours else self._sockets))
        return found

    def _reusable(self, tabs: list[Tab]) -> list[Tab]:
        """Chrome may load the link in the tab in front, or in one that has it already."""
        return [*tabs[:1], *(e for e in tabs[1:] if _same(e.url, self._link))][:MOST_ASKED]

    async def _look(self) -> _Sighting:
        if not (listings := await self._listings()):
            self._ours = None
            return _Sighting(NO_BROWSER)
        tabs = [tab for each in listings.values() for tab in each]
        moved = [each for each in tabs if self._has_moved(each) or each[:2] == self._ours]
        moved.sort(key=lambda each: each[:2] != self._ours and not _same(each.url, self._link))
        reusable = [tab for each in listings.values() for tab in self._reusable(each)]
        for some in (moved[:MOST_ASKED], [each for each in reusable if each not in moved]):
            sightings = await asyncio.gather(*map(self._sight, some))
            found = {tab[:2]: seen for tab, seen in zip(some, sightings, strict=True) if seen}
            found = {key: seen for key, seen in found.items() if seen.is_direct} or found
            if self._ours in found or len(found) == 1:
                self._ours = self._ours if self._ours in found else next(iter(found))
                return found[self._ours]
            if found:
                break
        return _Sighting(NO_TAB)

    def _has_moved(self, tab: Tab) -> bool:
        """Whether it is new, or has another link. With no list from before, that is not known."""
        return tab.socket in self._before and self._before[tab.socket].get(tab.id) != tab.url

    async def _sight(self, tab: Tab) -> _Sighting | None:
        """None unless the tab is this push's."""
        document, has_link = await document_in(self._session, tab), _same(tab.url, self._link)
        if not (document and self._is_fresh(tab, document)):
            # The list shows the link while the tab waits for its server.
            had_it = document and _same(document.url, self._link)
            is_waiting = has_link and self._has_moved(tab) and not had_it
            is_ours = is_waiting or (tab[:2] == self._ours and not document)
            return _Sighting(PageLoad(LoadState.LOADING, self._link)) if is_ours else None
        if has_link or _same(await link_given_to(self._session, tab), self._link):
            return _Sighting(document.load(tab), document.began)
        if self._was_sent_on(tab, document):
            return _Sighting(document.load(tab), document.began, is_direct=False)
        return None

    def _is_fresh(self, tab: Tab, document: Document) -> bool:
        # A browser that starts brings back its old tabs, and loads them again.
        if tab.socket not in self._before and document.kind != "navigate":
            return False
        is_young = document.age <= self._elapsed
        return is_young and document.began != self._old_navigations.get(tab[:2])

    def _was_sent_on(self, tab: Tab, document: Document) -> bool:
        """Whether a script of the link's page led here. Another site is told only its origin."""
        if tab[:2] == self._ours:
            return bool(document.referrer)
        is_new = tab.socket in self._before and tab.id not in self._before[tab.socket]
        origin = "/".join(self._link.split("/")[:3])
        return is_new and any(_same(document.referrer, each) for each in (self._link, origin))


def _same(first: str, second: str) -> bool:
    """Whether two links are one, however the browser spells it. It may also upgrade to https."""

    def parts(link: str) -> tuple[object, ...]:
        url = httpx.URL(link)
        return url.raw_host, url.port, url.path, url.params.multi_items()

    try:
        return bool(first) and parts(first) == parts(second)
    except (httpx.InvalidURL, UnicodeError):
        return first == second
