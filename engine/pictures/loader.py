"""Gives the bytes of a page's pictures. They are not logged or cached."""

import asyncio
from typing import NamedTuple

from engine.asking.fetcher import Fetcher, Wanted
from engine.base.hosts import is_private_link
from engine.base.links import LONGEST_LINK, host_of, is_web_link
from engine.base.threads import in_thread
from engine.config.loader import ConfigLoader
from engine.config.settings import Settings
from engine.model.page import Page, Picture
from engine.net.exchange import MOST_REDIRECTS, Exchange
from engine.pictures.formats import BadPicture, data_of, is_data_link, raster_format
from engine.pictures.own_site import is_same_site

LARGEST_PICTURE = 10_000_000  # bytes
AT_ONCE = 6
ACCEPT = "image/webp,image/png,image/jpeg,image/gif,image/svg+xml,*/*;q=0.5"
_TOO_LARGE = f"The picture is over {LARGEST_PICTURE // 1_000_000} MB, which is the limit."
_FAULTS = {
    "too-large": _TOO_LARGE,
    "private-address": "The picture is at a private address.",
    "timeout": "The picture took too long to arrive.",
    "cut-off": "The picture arrived cut short.",
    "proxy": "The proxy did not fetch the picture.",
    "tls": "No secure connection could be made to the picture's site.",
}


class Fetched(NamedTuple):
    """A picture's bytes, or the reason why there are none."""

    data: bytes = b""
    format: str = ""  # png, jpeg, gif, webp or svg. An SVG has been made unable to load anything
    reason: str = ""  # a sentence
    needs_click: bool = False  # nothing failed: it is fetched only if the user asks


class Pictures:
    def __init__(self, fetcher: Fetcher, loader: ConfigLoader) -> None:
        self._fetcher = fetcher
        self._loader = loader
        self._turns = asyncio.Semaphore(AT_ONCE)

    async def loads_by_itself(self, page: Page, picture: Picture) -> bool:
        """One that needs no request always does."""
        if picture.url in page.pictures or is_data_link(picture.url):
            return True
        if page.pictures_wait:
            return False
        settings = (await self._loader.load()).settings
        return await in_thread(_is_wanted, page, picture.url, settings)

    async def fetch(
        self, page: Page, picture: Picture, *, asked: bool = False, typed: bool = False
    ) -> Fetched:
        """`asked` says that the user clicked it. Without that, the `pictures` setting decides.

        `typed` says that the user typed the page's link, so that its host may be private.
        """
        url = picture.url
        if url in page.pictures:
            return await in_thread(_checked, page.pictures[url])
        if is_data_link(url):
            return await in_thread(lambda: _checked(data_of(url)))
        if len(url) > LONGEST_LINK or not is_web_link(url):
            return Fetched(reason="The picture has no http or https address.")
        if not asked and not await self.loads_by_itself(page, picture):
            return Fetched(reason=f"The picture is on {host_of(url)}.", needs_click=True)
        config = await self._loader.load()
        declined: list[str] = []

        def may_follow(hop: str) -> bool:
            if not asked and not _is_wanted(page, hop, config.settings):
                declined.append(hop)
            return not declined

        wanted = Wanted(
            accept=ACCEPT,
            largest=LARGEST_PICTURE,
            deadline=30,
            may_be_private=lambda hop: (
                config.settings.read_private_addresses or host_of(hop) in _own_hosts(page, typed)
            ),
            may_follow=may_follow,
            sends_cookies=False,
        )
        async with self._turns:
            hops = await self._fetcher.fetch(url, wanted, config)
        if declined:
            return Fetched(reason=f"The picture is on {host_of(declined[0])}.", needs_click=True)
        if reason := _failure(hops):
            return Fetched(reason=reason)
        return await in_thread(_checked, hops[-1].body)


def _is_wanted(page: Page, url: str, settings: Settings) -> bool:
    if settings.pictures == "own-site":  # a page from a file has no site
        return is_web_link(page.url) and is_same_site(page.final_url or page.url, url)
    return settings.pictures == "all"


def _own_hosts(page: Page, typed: bool) -> set[str]:
    """The hosts that may be private. A page on a private host was read only by the user's leave."""
    if not is_web_link(page.url):  # a file may claim to come from anywhere
        return set()
    address = page.final_url or page.url
    hosts = {host_of(address)} if is_private_link(address) else set()
    return hosts | {host_of(page.url)} if typed else hosts


def _failure(hops: list[Exchange]) -> str:
    last = hops[-1]
    if last.fault:
        return _FAULTS.get(last.fault.kind, "The picture's site could not be reached.")
    if last.status == 200:
        return ""
    if len(hops) > MOST_REDIRECTS:
        return "The picture's address redirects too often."
    return f"The picture's site answered HTTP {last.status}."


def _checked(data: bytes) -> Fetched:
    """The format is told by the bytes, whatever the server called it."""
    from engine.pictures.svg import safe_svg

    if len(data) > LARGEST_PICTURE:
        return Fetched(reason=_TOO_LARGE)
    if kind := raster_format(data):
        return Fetched(data, kind)
    try:
        return Fetched(safe_svg(data), "svg")
    except BadPicture as error:
        return Fetched(reason=str(error))
