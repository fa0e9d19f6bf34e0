"""The cookies of one read. Some sites redirect to themselves until their cookie comes back."""

import io
import urllib.request
import urllib.response
from collections.abc import Sequence
from email.message import Message
from http.cookiejar import CookieJar, DefaultCookiePolicy
from urllib.parse import unquote

from engine.net.exchange import Exchange, Request, header
from engine.net.mask import Mask, carried_by

# As in a browser, a cookie that names no domain is not for subdomains, and none is for all co.uk.
_POLICY = DefaultCookiePolicy(
    strict_domain=True, strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain
)


def cookie_header(url: str, hops: Sequence[Exchange]) -> dict[str, str]:
    """The header with those cookies that the earlier `hops` set for `url`, if there are any."""
    if not any(header(each.headers, "set-cookie") for each in hops):
        return {}
    jar = CookieJar(_POLICY)
    for hop in hops:
        headers = Message()
        for name, value in hop.headers:
            if name.lower() == "set-cookie":
                headers[name] = value
        with urllib.response.addinfourl(io.BytesIO(), headers, hop.request.url) as reply:
            jar.extract_cookies(reply, urllib.request.Request(hop.request.url))  # type: ignore[arg-type]
    jar.add_cookie_header(request := urllib.request.Request(url))
    return dict(request.header_items())


def without_cookies(hops: Sequence[Exchange]) -> list[Exchange]:
    """The hops with each cookie that was sent masked, also where a page or a link quotes it."""
    sent = tuple(("Cookie", header(each.request.headers, "cookie")) for each in hops)
    # A cookie may hold the page's own address or number. That is no secret, and links need it.
    paths = (each.request.url.partition("?")[0].partition(";")[0] for each in hops)
    public = unquote(" ".join([hops[0].request.url, *paths]))
    values = carried_by(Exchange(Request("GET", "", sent)))
    mask = Mask(each for each in values if unquote(each) not in public)
    return [mask.value(each) for each in hops]
