"""Turns a tab into the ids that are stored for it, and back. Nothing here makes a request."""

import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date

from engine.asking.backends import SearchOptions
from engine.base.errors import StoreError, UsageError
from engine.core import Engine
from engine.formats.times import time_or_date
from engine.model.outcome import Outcome
from engine.store.open_tabs import StoredPage, StoredSearch, StoredTab
from ui.tabs.places import OpenPage, PageWish, TextPlace, ViewPlace, rank_in
from ui.tabs.tab import Tab
from ui.tabs.trail import State, Stop


def links_of(tab: Tab) -> list[str]:
    wishes = (tab.page.wanted, *(each.wanted for each in tab.page.trail)) if tab.page else ()
    return [each.url for each in wishes if not each.is_file]


def stored_tab(tab: Tab, page_ids: Mapping[str, int]) -> StoredTab | None:
    """None if history holds nothing of what the tab shows."""
    if tab.stored:
        return tab.stored
    search = _stored_search(tab.outcome, tab.place) if tab.outcome else None
    behind, ahead = _stored_stops(tab.trail.behind), _stored_stops(tab.trail.ahead)
    if tab.search and not search and behind:  # it has not ended, so the last one stands for it
        search, behind = behind[-1], behind[:-1]
    page, trail = None, list[StoredPage]()
    if tab.page:
        page = _stored_page(tab, tab.page, page_ids)
        earlier = (_stored_page(tab, each, page_ids) for each in tab.page.trail)
        trail = [each for each in earlier if each and each.id]
        page = page or (trail.pop() if trail else None)
    if not (search or page):
        return None
    return StoredTab(tab.choices, search, page, behind, ahead, tuple(trail))


async def load_stops(engine: Engine, searches: Iterable[StoredSearch | None]) -> list[Stop]:
    """Leaves out those that have been deleted."""
    stops = []
    for search in filter(None, searches):
        with contextlib.suppress(UsageError, StoreError):
            if found := await engine.open_tabs.search(search):
                outcome = await engine.history.reopen(search.id)
                ranked, place = outcome.ranked, ViewPlace(scroll=search.scroll)
                if 0 <= search.selected < len(ranked):
                    place = place._replace(selected=(ranked[search.selected].identity,))
                stops.append(
                    Stop(outcome, State.SHOWN, SearchOptions(), time_or_date(found[1]), place)
                )
    return stops


async def load_page(engine: Engine, stored: StoredTab) -> OpenPage | None:
    pages = [await _load_one(engine, each) for each in stored.trail]
    trail = tuple(each for each in pages if each and each.page)
    page = await _load_one(engine, stored.page)
    return page._replace(trail=trail) if page else None


async def _load_one(engine: Engine, stored: StoredPage | None) -> OpenPage | None:
    if not (stored and (named := await engine.open_tabs.page(stored))):
        return None
    wish = PageWish(named.url, named.title, is_restored=True)
    place = TextPlace(stored.block, stored.offset, stored.above)
    with contextlib.suppress(StoreError):  # a damaged copy can be fetched again
        if copy := await engine.library.kept_copy(named.url):
            day = date.fromtimestamp(copy.time)
            caution = f"This is the copy that was kept on {day.day} {day:%b %Y}."
            if place.block >= len(copy.page.blocks):
                place = TextPlace()
            return OpenPage(wish, replace(copy.page, pictures_wait=True), place, caution)
    return OpenPage(wish, None, place)


def _stored_search(outcome: Outcome, place: ViewPlace) -> StoredSearch | None:
    if not outcome.history_id:
        return None
    ranked = enumerate(outcome.ranked or outcome.results if place.selected else ())
    selected = next((rank for rank, each in ranked if each.identity in place.selected), -1)
    return StoredSearch(outcome.history_id, selected, place.scroll)


def _stored_stops(stops: Iterable[Stop]) -> tuple[StoredSearch, ...]:
    return tuple(filter(None, (_stored_search(each.outcome, each.place) for each in stops)))


def _stored_page(tab: Tab, left: OpenPage, page_ids: Mapping[str, int]) -> StoredPage | None:
    wish, place = left.wanted, left.place_in_copy
    if page := page_ids.get(wish.url):
        return StoredPage(page, 0, 0, *place)
    if tab.found_at and tab.found_at[0] == wish.url:
        return StoredPage(0, *tab.found_at[1:], *place)
    found = tab.outcome and rank_in(tab.outcome, wish.url)
    return StoredPage(0, *found[1:], *place) if found else None
