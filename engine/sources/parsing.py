"""What readers share: parsing HTML and JSON within limits, and quoting evidence."""

import html
import json
import re
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urljoin, urlsplit

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from engine.base.text import clean
from engine.model.reading import Reading
from engine.net.exchange import Exchange, Fault, Pairs
from engine.sources.failures import Unreadable, opening, read_fault

MOST_TAGS = 10_000  # real pages have under 1,500, and parsing is quadratic in depth
END = "script[data-seekpane-end]"  # in a page that is never closed, stands where it ends
_OPENED = re.compile(r"<(html|body)\b", re.IGNORECASE)
_CLOSED = re.compile(r"</(html|body)\b", re.IGNORECASE)
_HAS_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)


def html_page(exchange: Exchange) -> LexborHTMLParser:
    if exchange.body.count(b"<") > MOST_TAGS:
        cause = f"The page has over {MOST_TAGS:,} tags, far more than a result page."
        raise Unreadable(exchange, "too-many-tags", cause)
    text = exchange.text
    if not _is_closed(exchange):  # mark the place, so that a reader can tell what was open
        whole_tags = text[: text.rfind("<")] if text.rfind("<") > text.rfind(">") else text
        text = f"{whole_tags}<script data-seekpane-end></script>"
    # Events keep a browser's forms up to date, which is slow for a long <select>.
    return LexborHTMLParser(text, options=LexborDocumentOptions.WO_EVENTS)


def _is_closed(exchange: Exchange) -> bool:
    return b"</html" in exchange.body[-200:] or bool(_CLOSED.search(exchange.text[-2000:]))


def ends_early(exchange: Exchange, page: LexborHTMLParser) -> bool:
    """Whether a page stops in the middle, as when the link drops and no length was announced."""
    if _is_closed(exchange):
        return False
    in_a_list = page.css_first(f"#links {END}, #urls {END}, table {END}")
    return bool(in_a_list or (not exchange.is_framed and _OPENED.search(exchange.text[:5000])))


def cut_off(reading: Reading, exchange: Exchange) -> Reading:
    """The reading of a page that ends early: its whole rows, and proof of nothing else."""
    if not reading.results:
        return read_fault(exchange, Fault("cut-off", "the page ends before its first result"))
    warning = "The page was cut off, so later results are missing."
    return replace(reading, warning=warning, cut_off=True, next_page=())


def json_or_none(exchange: Exchange) -> Any:
    try:
        return json.loads(exchange.text)
    except (ValueError, RecursionError):
        return None


def unknown_json(exchange: Exchange, data: object, wanted: str) -> Unreadable:
    if data is None and exchange.body.lstrip()[:1] in (b"{", b"["):
        return Unreadable(exchange, "not-json", "The reply is JSON that is cut short or damaged.")
    if data is None:
        cause = "The reply is not JSON. A Wi-Fi sign-in page or a proxy may have answered."
        return Unreadable(exchange, "not-json", cause)
    return Unreadable(exchange, "unknown-json", f"The reply is JSON, but has no {wanted}.")


def dig(data: object, *path: str) -> Any:
    """data[a][b]…, or None wherever the shape is another."""
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def listed(data: object, *path: str) -> list[Any]:
    value = dig(data, *path)
    return value if isinstance(value, list) else []


def number(data: object, *path: str) -> int | None:
    """Reads a number, even one that is written as text, as in some HAR files."""
    value = dig(data, *path)
    if isinstance(value, str) and re.fullmatch(r"\s*-?[0-9]{1,15}(\.[0-9]+)?\s*", value):
        value = float(value)
    return int(value) if type(value) in (int, float) and abs(value) < 1e15 else None


def words(node: LexborNode | None) -> str:
    return clean(node.text()) if node else ""


def href(node: LexborNode | None) -> str:
    return (node.attrs.get("href") or "") if node else ""


def absolute(link: object, base: str) -> str:
    """A link resolved against the address that it came from. No link stays ""."""
    text = link.strip() if isinstance(link, str) else ""
    try:
        return urljoin(base, text) if text and not _HAS_SCHEME.match(text) else text
    except ValueError:
        return text


def sent_fields(exchange: Exchange) -> dict[str, str]:
    try:
        return dict(parse_qsl(urlsplit(exchange.request.url).query))
    except ValueError:
        return {}


def page_after(exchange: Exchange, field: str, first: int, step: int = 1) -> Pairs:
    """The cursor for services that number their pages."""
    sent = sent_fields(exchange).get(field, "")
    return ((field, str((int(sent) if re.fullmatch("[0-9]{1,6}", sent) else first) + step)),)


def quote_tag(exchange: Exchange, marker: str, link: str = "") -> str:
    """The first opening tag that holds `marker`, and `link` if given, exactly as it came."""
    text = exchange.text
    at = -1
    for _ in range(100):
        if (at := text.find(marker, at + 1)) < 0:
            break
        start, end = text.rfind("<", 0, at), text.find(">", at)
        tag = text[start : end + 1] if start > text.rfind(">", 0, at) and end > 0 else ""
        if tag and (link in tag or link in clean(html.unescape(tag))):
            return tag[:400]
    return opening(exchange)


def quote_key(exchange: Exchange, key: str) -> str:
    """A JSON member and the start of its value, exactly as they were received."""
    found = re.search(rf'"{key}"\s*:\s*(\[\s*\]|[\s\S]{{0,120}})', exchange.text)
    return found[0] if found else opening(exchange)
