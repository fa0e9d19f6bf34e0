"""What a page says about itself: its title, author and date, and whether it is free to read."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml.html import HtmlElement

from engine.base.text import clean, shorten, without_tags
from engine.reader.html.tree import first, text_of
from engine.sources.dates import read_date
from engine.sources.parsing import absolute

_AUTHOR_NAMES = ("author", "article:author", "citation_author", "dc.creator", "parsely-author")
_DATE_NAMES = (
    *("article:published_time", "datepublished", "date", "pubdate", "publish-date", "dc.date"),
    *("dc.date.issued", "dcterms.created", "citation_publication_date", "parsely-pub-date"),
)
TITLE_SEPARATOR = re.compile(r" (?:[|·•—–»-]|::) ")


class Metadata(NamedTuple):
    title: str = ""
    byline: str = ""
    published: str | None = None
    window_title: str = ""  # the <title> element, which often names the site too
    base: str = ""  # the address against which links are resolved
    is_paid: bool = False
    is_video: bool = False
    refresh: str = ""  # where a <meta> refresh leads


def read_metadata(root: HtmlElement, url: str) -> Metadata:
    meta: dict[str, str] = {}
    for tag in root.iter("meta"):
        name = next(filter(None, map(tag.get, ("property", "name", "itemprop", "http-equiv"))), "")
        meta.setdefault(name.lower(), clean(tag.get("content")))
    things = list(_linked_data(root))
    works = [each for each in things if "headline" in each or "datePublished" in each]
    window_title = text_of(first(root, "(//title[not(ancestor::svg)])[1]"))
    base = first(root, "(//base[@href])[1]")
    refresh = re.match(r"(?i)[\d.]+\s*[;,]\s*url\s*=\s*['\"]?([^'\"]+)", meta.get("refresh", ""))
    return Metadata(
        title=shorten(_title(root, without_tags(meta.get("og:title")), window_title), 300),
        byline=shorten(_byline(root, meta, works), 200),
        published=_published(root, meta, works),
        window_title=window_title,
        base=url if base is None else absolute(base.get("href"), url),
        is_paid=any(str(each.get("isAccessibleForFree")).lower() == "false" for each in things)
        or meta.get("article:content_tier") == "locked",
        is_video=meta.get("og:type", "").startswith("video"),
        refresh=absolute(refresh[1], url) if refresh else "",
    )


def _linked_data(root: HtmlElement) -> Iterator[dict[str, Any]]:
    """The JSON-LD objects that describe this page, and not the pages that it lists."""
    for script in root.xpath("//script[@type='application/ld+json']"):
        try:
            waiting = [json.loads(script.text or "", strict=False)]
        except (ValueError, RecursionError):
            continue
        for each in waiting:
            if isinstance(each, list):
                waiting += each
            elif isinstance(each, dict):
                yield each
                waiting += [each.get(key) for key in ("@graph", "hasPart", "mainEntity")]


def _title(root: HtmlElement, shared: str, window_title: str) -> str:
    """A heading that the title repeats is the title without the site's name."""
    headings = [text_of(each).rstrip("¶#§ ") for each in root.xpath("(//h1)[position() < 6]")]
    headings = list(filter(None, headings))
    for title in filter(None, (shared, window_title)):
        longest_part = max(map(len, TITLE_SEPARATOR.split(title)))
        repeated = [
            each
            for each in headings
            if each in title and (title.startswith(each) or len(each) >= longest_part)
        ]
        if repeated:
            return max(repeated, key=len)
    return shared or window_title or next(iter(headings), "")


def _byline(root: HtmlElement, meta: dict[str, str], works: list[dict[str, Any]]) -> str:
    for work in works:
        authors = work["author"] if isinstance(work.get("author"), list) else [work.get("author")]
        names = (without_tags(a.get("name") if isinstance(a, dict) else a) for a in authors)
        if byline := ", ".join(dict.fromkeys(filter(_is_name, names))):
            return byline
    if stated := next(filter(_is_name, (meta.get(name, "") for name in _AUTHOR_NAMES)), ""):
        return stated
    for element in root.iter("a", "span", "p", "div", "address"):
        marks = (element.get("rel"), element.get("itemprop"), element.get("class"))
        if ("author" in marks or "byline" in marks) and _is_name(name := text_of(element)):
            return re.sub(r"(?i)^by\s+", "", name)
    return ""


def _is_name(text: str) -> bool:
    return 1 < len(text) < 100 and "://" not in text


def _published(root: HtmlElement, meta: dict[str, str], works: list[dict[str, Any]]) -> str | None:
    written = [
        *(each.get("datePublished") for each in works),
        *(meta.get(name, "").replace("/", "-") for name in _DATE_NAMES),
        *root.xpath(
            "//time[ancestor::article or ancestor::main or @itemprop or @pubdate]/@datetime"
        )[:1],
    ]
    return next(filter(None, (read_date(each)[0] for each in written if each)), None)
