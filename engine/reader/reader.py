"""Fetches pages, or takes them from the cache, and logs each read."""

import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from engine.asking.fetcher import Fetcher, Wanted
from engine.asking.log import Log
from engine.base.links import LONGEST_LINK, is_web_link, without_fragment, without_login
from engine.base.threads import in_thread
from engine.config.loader import ConfigLoader
from engine.config.secret import PROXY_PASSWORD
from engine.config.snapshot import Config
from engine.model.page import OPENING, USUAL, Page, PageVerdict, ReadOptions
from engine.net.exchange import Exchange
from engine.net.mask import Mask, passwords_of
from engine.net.proxies import proxies_in
from engine.reader import limits
from engine.reader.access import Access
from engine.reader.judge import judge
from engine.reader.media_types import HTML, PDF, is_pdf
from engine.reader.pdf.drawn import DrawnPdf
from engine.reader.replies import allowance_for, is_worth_downloading
from engine.reader.ruling import Ruling
from engine.store.cache import Cache
from engine.worker.parent import Worker, WorkerFailed, WorkerTimedOut

ACCEPT = "text/html,application/xhtml+xml,text/markdown;q=0.9,text/plain;q=0.8,*/*;q=0.5"
Show = Callable[[Page], object]


class _Read(NamedTuple):
    page: Page
    began: float
    cache_key: str = ""  # if the page is to be cached


class Reader:
    def __init__(
        self, fetcher: Fetcher, loader: ConfigLoader, cache: Cache, log: Log, worker: Worker
    ) -> None:
        self._fetcher = fetcher
        self._loader = loader
        self._cache = cache
        self._log = log
        self._worker = worker

    async def read(
        self,
        url: str,
        *,
        typed: bool = False,
        allow_private: bool = False,
        private: Callable[[], bool] = lambda: False,
        fresh: bool = False,
        options: ReadOptions = USUAL,
        query: str = "",
        report: Show = lambda _: None,
        progress: Callable[[str], object] = lambda _: None,
        opening: Show | None = None,
    ) -> Page:
        """A bad page is a verdict, and never an exception.

        `typed` says that the user typed the link, so that its host may be private.
        `allow_private` lets every hop be. `private` is asked just before anything is stored.
        `query` is the search that it is read for: deleting that deletes the cached page too.
        `report` gets the page before it is cached, which takes a while for a long one.
        `progress` hears, in words, how far a PDF has come.
        `opening` gets the first pages of a long PDF, to show while the rest is read.
        """
        access = Access.ANY if allow_private else Access.TYPED_HOST if typed else Access.PUBLIC
        read = await self._read(
            url, access, options, fresh=fresh, progress=progress, opening=opening
        )
        report(self._logged(read.page))
        await self._keep(read, private, query)
        return read.page

    async def read_saved(
        self,
        name: str,
        exchange: Exchange,
        options: ReadOptions = USUAL,
        opening: Show | None = None,
    ) -> Page:
        """A reply that was saved in the file `name`. Nothing is fetched or stored."""
        return self._logged(await self._judged(name, [exchange], Mask([]), options, opening))

    async def read_again(self, page: Page, options: ReadOptions) -> Page:
        """Reads the bytes that a page came from. Nothing is fetched or stored."""
        again = await self._judged(page.url, page.exchanges, Mask([]), options)
        return replace(
            again, cached=page.cached, pictures=page.pictures, pictures_wait=page.pictures_wait
        )

    def drawn(self, page: Page, password: str = "") -> DrawnPdf:
        """The pages of a PDF that was read, to be drawn."""
        return DrawnPdf(self._worker, page.exchanges[-1].body, password)

    async def _read(
        self,
        url: str,
        access: Access,
        options: ReadOptions = USUAL,
        *,
        fresh: bool = False,
        progress: Callable[[str], object] = lambda _: None,
        opening: Show | None = None,
    ) -> _Read:
        began, url = time.time(), without_login(url)
        if len(url) > LONGEST_LINK or not is_web_link(url):
            cause, remedy = "This is not an http or https link.", "The reader opens no other kind."
            ruling = Ruling(PageVerdict.UNSUPPORTED, "not-a-web-link", cause, url, remedy)
            return _Read(ruling.page(url), began)
        config = await self._loader.load()
        if config.settings.read_private_addresses:
            access = Access.ANY
        if config.settings.proxy:
            config = await self._loader.with_secrets(config, [PROXY_PASSWORD])
        mask, key = _mask(config), _cache_key(url, access, config)
        uses_cache = config.settings.history_days > 0 and config.settings.remember_pages
        if uses_cache and not fresh and (stored := await self._cache.get(key)):
            return _Read(
                replace(await self._judged(url, stored, mask, options, opening), cached=True), began
            )
        self._worker.preload(HTML)  # it loads while the page is on its way
        wanted = Wanted(
            accept=ACCEPT,
            largest=limits.LARGEST_PAGE,
            deadline=limits.FETCH_SECONDS,
            may_be_private=lambda hop: access.permits_private(url, hop),
            wants_body=is_worth_downloading,
            allowance=allowance_for,
            progress=lambda received, total: progress(_downloaded(received, total)),
        )
        exchanges = await self._fetcher.fetch(url, wanted, config)
        if is_pdf(exchanges[-1].body):
            progress("Reading the PDF…")
        page = await self._judged(url, exchanges, mask, options, opening)
        fits = uses_cache and len(exchanges[-1].body) <= limits.LARGEST_PAGE
        if fits and page.is_readable and _reads_the_same(exchanges[-1], page.exchanges[-1]):
            return _Read(page, began, key)
        return _Read(page, began)

    async def _keep(self, read: _Read, private: Callable[[], bool], query: str = "") -> None:
        """`query` is the search that the page belongs to. Deleting that deletes the cached page."""
        page, began, key = read
        if key:
            await self._cache.put(key, query, page.exchanges, began, lambda: not private())

    def _logged(self, page: Page) -> Page:
        self._log.add(page, "reader")
        return page

    async def _judged(
        self,
        url: str,
        exchanges: Sequence[Exchange],
        mask: Mask,
        options: ReadOptions,
        opening: Show | None = None,
    ) -> Page:
        module, seconds = (
            (PDF, limits.PDF_SECONDS)
            if is_pdf(exchanges[-1].body)
            else (HTML, limits.EXTRACT_SECONDS)
        )
        self._worker.preload(module)  # a slow start must not count against the page
        run = partial(self._worker.run, judge, url, exchanges[-1], limit=seconds)
        try:
            page: Page = await run(options._replace(opening=bool(opening)))
            if opening and page.rule == OPENING:
                if page.is_article:
                    opening(page)
                page = await run(options)
        except WorkerFailed as error:
            rule = "too-slow" if isinstance(error, WorkerTimedOut) else "reader-failed"
            page = Ruling(PageVerdict.UNREADABLE, rule, f"The page was not read. {error}").page(url)
        shown = await in_thread(lambda: tuple(map(mask.exchange, exchanges)))
        message, evidence = mask.value((page.message, page.evidence))
        return replace(page, message=message, evidence=evidence, exchanges=shown)


def _downloaded(received: int, total: int) -> str:
    of_all = f" of {total / 10**6:.1f}" if total else ""
    return f"Downloading the PDF: {received / 10**6:.1f}{of_all} MB"


def _mask(config: Config) -> Mask:
    """A proxy's error page may quote its login. No other secret is sent with a page's request."""
    return Mask([config.secrets.get(PROXY_PASSWORD, ""), *passwords_of(*proxies_in(config.env))])


def _reads_the_same(received: Exchange, masked: Exchange) -> bool:
    """Whether the masked reply is whole, and so fit to be cached."""
    is_same = (received.body, received.request.url) == (masked.body, masked.request.url)
    return is_same and not received.fault


def _cache_key(url: str, access: Access, config: Config) -> str:
    """A page that was fetched with leave to be private is not served to a read without it."""
    parts = ("page", without_fragment(url), access.value, config.settings.proxy)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
