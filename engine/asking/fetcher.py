"""Fetches a link that someone else wrote, such as a thumbnail or a page.

It goes through the proxy under our own User-Agent, with no referrer. Each hop of a redirect is
checked again for a private address. A cookie that a redirect sets lasts until the fetch ends.
"""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.base.addresses import parse_proxy
from engine.base.hosts import is_private_link
from engine.base.links import is_web_link, without_fragment, without_login
from engine.base.threads import in_thread
from engine.config.language import system_locale
from engine.config.loader import ConfigLoader
from engine.config.secret import PROXY_PASSWORD
from engine.config.snapshot import Config
from engine.net.cookies import cookie_header, without_cookies
from engine.net.exchange import MOST_REDIRECTS, Allowance, Exchange, header
from engine.net.mask import Mask, passwords_of
from engine.net.proxies import proxies_in
from engine.net.transport import Route, Transport
from engine.sources.parsing import absolute
from engine.sources.requests import build


@dataclass(frozen=True, kw_only=True)
class Wanted:
    accept: str  # the HTTP header
    largest: int  # bytes
    deadline: float  # seconds, for all hops
    may_be_private: Callable[[str], bool] = lambda _: False  # is asked for each hop's link
    wants_body: Callable[[Exchange], bool] = lambda _: True
    allowance: Callable[[Exchange], Allowance | None] | None = None  # these two are a Route's
    progress: Callable[[int, int], object] = lambda *_: None
    may_follow: Callable[[str], bool] = lambda _: True  # is asked for each redirect's link
    sends_cookies: bool = True


def route_for(config: Config, *, own_server: bool) -> Route:
    proxy = parse_proxy(config.settings.proxy) if config.settings.proxy else None
    if proxy:
        proxy = proxy._replace(password=config.secrets.get(PROXY_PASSWORD, ""))
    return Route(proxy, config.settings.ca_file if own_server else "")


class Fetcher:
    def __init__(self, transport: Transport, loader: ConfigLoader) -> None:
        self._transport = transport
        self._loader = loader

    async def fetch(self, url: str, wanted: Wanted, config: Config) -> list[Exchange]:
        """One exchange for each hop. If the last is still a redirect, it could not be followed."""
        if config.settings.proxy:
            config = await self._loader.with_secrets(config, [PROXY_PASSWORD])
        headers = {
            "Accept": wanted.accept,
            "Accept-Language": system_locale(config.env).accept_language,
        }
        ends, exchanges = time.monotonic() + wanted.deadline, list[Exchange]()
        while url and len(exchanges) <= MOST_REDIRECTS:
            trusted = wanted.may_be_private(url)
            route = replace(
                route_for(config, own_server=trusted and is_private_link(url)),
                public_only=not trusted,
                purpose="pages",
                largest=wanted.largest,
                wants_body=wanted.wants_body,
                allowance=wanted.allowance,
                progress=wanted.progress,
            )
            url = without_fragment(without_login(url))
            cookies = cookie_header(url, exchanges) if wanted.sends_cookies else {}
            request = build(config, url, headers=headers | cookies)
            exchanges.append(await self._transport.send(request, route, ends - time.monotonic()))
            url = _next_hop(exchanges[-1])
            if url and not wanted.may_follow(url):
                break
        if any(each.proxied or header(each.request.headers, "cookie") for each in exchanges):
            return await in_thread(_without_secrets, exchanges, config)
        return exchanges


def _without_secrets(hops: list[Exchange], config: Config) -> list[Exchange]:
    """Masks the cookies, and the proxy's login in each reply that the proxy could have written."""
    login = Mask(passwords_of(route_for(config, own_server=False).proxy, *proxies_in(config.env)))
    return [
        replace(each, headers=login.value(each.headers), body=login.value(each.body))
        if each.proxied and each.request.url.lower().startswith("http:")
        else each
        for each in without_cookies(hops)
    ]


def _next_hop(exchange: Exchange) -> str:
    is_redirect = exchange.status in (301, 302, 303, 307, 308)
    link = header(exchange.headers, "location") if is_redirect else _refresh_of(exchange)
    target = absolute(link, exchange.request.url)
    is_reload = not is_redirect and without_fragment(target) == exchange.request.url
    return target if is_web_link(target) and not (exchange.fault or is_reload) else ""


def _refresh_of(exchange: Exchange) -> str:
    """Where a <meta> refresh forwards to. One that waits long on a full page is not a redirect."""
    start = exchange.body[:20_000]
    is_html = "html" in (header(exchange.headers, "content-type") or "html").lower()
    if exchange.status != 200 or not is_html or not re.search(rb"(?i)http-equiv\W+refresh", start):
        return ""
    from w3lib.html import get_meta_refresh

    seconds, link = get_meta_refresh(start.decode(errors="replace"), exchange.request.url)
    return link if link and ((seconds or 0) <= 10 or len(exchange.body) < 2000) else ""
