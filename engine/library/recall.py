"""Recall: keeps the pages that a person reads, finds them again, and forgets them."""

import contextlib
import sqlite3
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from engine.base.errors import StoreError
from engine.base.links import is_web_link, page_identity
from engine.base.sites import SiteRules, parse_site
from engine.base.text import clean
from engine.base.threads import in_thread
from engine.config.loader import ConfigLoader
from engine.library.matches import Words
from engine.library.saving import SavedPages
from engine.model.page import Page, ReadOptions
from engine.model.saved import KeptCopy, Position, Recalled, SavedPage
from engine.store import facts, forgetting, pages, reading
from engine.store.database import Database
from engine.store.erasing import rewrite
from engine.store.expiry import SMALL_FILE, try_to_empty_log
from engine.store.forgetting import Forgotten
from engine.store.page_packing import unpack_page
from engine.store.pages import PageRow, Text
from engine.store.replacing import reason_to_keep

RECALLED = 20  # pages, unless more are asked for
GOOD_MATCHES, LOOKED_AT = 3, 15


class Library(SavedPages):
    def __init__(
        self,
        database: Database,
        read_again: Callable[[Page, ReadOptions], Awaitable[Page]],
        loader: ConfigLoader,
        expire: Callable[[], Awaitable[float]],
    ) -> None:
        """`expire` deletes what has expired, and returns the time before which a page has."""
        super().__init__(database, read_again)
        self._loader = loader
        self._expire = expire

    async def remember(
        self,
        page: Page,
        options: ReadOptions,
        *,
        private: Callable[[], bool],
        began: float | None = None,
    ) -> bool:
        """Keeps a page that a person has read, if it may be kept. Returns whether it was.

        `options` are those that it was read with, and `began` is when it was asked for.
        `private` is asked again at the last moment. Trouble with the database leaves a notice.
        """
        is_locked = bool(options.password and page.page_count)
        if private() or is_locked or not (page.is_article and is_web_link(page.url)):
            return False
        await self._expire()
        if not await self._is_remembering():
            return False

        def store(db: sqlite3.Connection) -> list[bytes] | None:
            now = time.time()
            if private() or (began is not None and facts.cleared_between(db, began, now)):
                return None
            return reading.mark_read(db, page.url, clean(page.title) or page.url, text, now)

        try:
            old = await self._database.read(lambda db: reading.row_of(db, page.url))
            text = await in_thread(_text_to_keep, old, page)
            if dropped := await self._database.write(store):
                with contextlib.suppress(OSError):
                    await rewrite(self._database, SMALL_FILE, dropped)
                await self._database.read(try_to_empty_log)
        except StoreError:
            return False
        return dropped is not None

    async def position(self, url: str) -> Position | None:
        """Where the page was left. None if it has not been read."""
        with contextlib.suppress(StoreError):
            row = await self._database.read(lambda db: reading.row_of(db, url))
            if row and row.read is not None:
                return Position(row.position_block, row.position_offset)
        return None

    async def set_position(self, url: str, position: Position) -> None:
        """Does nothing for a page that is not remembered. Never call it for a private tab."""
        with contextlib.suppress(StoreError):
            await self._database.write(lambda db: reading.set_position(db, url, position))

    async def kept_copy(self, url: str) -> KeptCopy | None:
        """The saved or remembered text of a link. Raises DamagedRecord if it cannot be read."""
        since = await self._expire()
        row = await self._database.read(lambda db: reading.row_of(db, url))
        if not (row and row.id and row.page is not None and reading.is_current(row, since)):
            return None
        if row.offline:
            page = await self.page(row.id)
        else:
            page = await in_thread(unpack_page, row.url, row.page)
        return KeptCopy(page, row.kept, bool(row.offline)) if page else None

    async def pages_read(self, limit: int = 200) -> list[Recalled]:
        """The latest first."""
        since = await self._expire()
        rows = await self._database.read(lambda db: reading.latest(db, since, limit))
        return await _recalled(Words([]), rows)

    async def recall(
        self, typed: str, limit: int = RECALLED, *, only_read: bool = False
    ) -> list[Recalled]:
        """The pages, read or saved, that have all these words or their beginnings; best first."""
        since, words = await self._expire(), _typed_words(typed)
        if words.phrases:
            queries = _best_first(words.phrases) + _best_first([f"{e}*" for e in words.phrases])
            rows = await self._database.read(
                lambda db: reading.matching(db, queries, since, limit, only_read=only_read)
            )
        elif signs := clean(typed):
            rows = await self._database.read(lambda db: reading.with_signs(db, signs, since, limit))
        else:
            return []
        return await _recalled(words, [e for e in rows if e.read is not None or not only_read])

    async def good_matches(self, query: str, *, or_any: bool = False) -> list[Recalled]:
        """Up to three pages that are about a search's query. None, rather than a poor one.

        `or_any` takes pages that merely hold its words, for when the web gave nothing.
        """

        def telling() -> Words:
            from engine.answers.terms import telling_words  # the stemmer loads on first use

            return Words(telling_words(query))

        words = await in_thread(telling)
        if not words.phrases:
            return []
        # The beginning of a short word is the beginning of too many others.
        queries = _best_first([f"{e}*" if len(e) > len('"abc"') else e for e in words.phrases])
        try:
            since = await self._expire()
            rows = await self._database.read(
                lambda db: reading.matching(db, queries, since, LOOKED_AT, only_read=False)
            )
        except StoreError:  # it has left a notice, and the search goes on
            return []
        matches = await in_thread(lambda: list(map(words.match, rows)))
        good = [each for each in matches if each.is_good]
        return [each.recalled for each in good or (matches if or_any else ())][:GOOD_MATCHES]

    async def excerpts(self, saved: Sequence[SavedPage], typed: str = "") -> dict[int, Recalled]:
        """The excerpt and the match for each of these pages, by its id."""
        words, found = _typed_words(typed), {}
        for each in saved:  # one by one, as a saved page may be large
            row = await self._database.read(partial(pages.by_id, page=each.id))
            if row:
                found[each.id] = (await in_thread(words.match, row)).recalled
        return found

    async def forget_page(self, url: str) -> Forgotten:
        """Forgets that it was read. If it is saved or has notes, that stays."""
        address = page_identity(url)
        return await forgetting.forget_read(
            self._database, lambda e: page_identity(e) == address, address
        )

    async def forget_site(self, site: str) -> Forgotten:
        """As `forget_page`, for a site with its subdomains, or for a path of it."""
        rule = parse_site(site)
        # A link may spell an international name either way, so then each is looked at.
        host = "" if "xn--" in rule else rule.partition("/")[0].partition(":")[0]
        return await forgetting.forget_read(self._database, SiteRules([rule]).cover, host)

    async def undo(self, gone: Forgotten) -> bool:
        """Brings back pages or a search. Returns False if history has been cleared since."""
        return await self._database.write(lambda db: forgetting.undo(db, gone))

    async def _is_remembering(self) -> bool:
        settings = await self._loader.settings()
        return settings.remember_pages and settings.history_days > 0


def _text_to_keep(old: PageRow | None, page: Page) -> Text | None:
    """None if the text that is kept already must stay."""
    if old and old.offline:
        return None
    if old and old.page is not None:
        with contextlib.suppress(StoreError):  # a damaged text is replaced
            kept = unpack_page(old.url, old.page)
            if kept.everything and not page.everything and not page.partial:
                kept = _without_menus(kept, page)
            if (page.everything and not kept.everything) or reason_to_keep(kept, page):
                return None
    return Text.of(page.bare)


def _without_menus(kept: Page, page: Page) -> Page:
    """Leaves out the short lines that the usual reading lacks, so that the two can be compared."""
    texts = {each.text for each in page.blocks}
    return replace(
        kept, blocks=tuple(e for e in kept.blocks if e.text in texts or len(e.text) > 80)
    )


def _typed_words(typed: str) -> Words:
    return Words(clean(typed[:500]).split())


def _best_first(phrases: Sequence[str]) -> list[str]:
    """FTS queries for all the phrases: in the title, then near each other, then anywhere."""
    every = " ".join(phrases)
    near = [f"NEAR({every}, 20)"] if len(phrases) > 1 else []
    return [f"title: ({every})", *near, every]


async def _recalled(words: Words, rows: Sequence[PageRow]) -> list[Recalled]:
    return await in_thread(lambda: [words.match(each).recalled for each in rows])
