"""What a page says about itself: its title, authors and date, and what kind of page it is."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml.html import HtmlElement

from engine.base.links import site_of
from engine.base.text import clean, shorten, without_tags
from engine.model.citation import Citation
from engine.reader.html.citation import read_citation
from engine.reader.html.credits import names_in, people_in, shown_authors, shown_date, stated_date
from engine.reader.html.titles import find_title
from engine.reader.html.tree import first, text_of
from engine.sources.dates import read_date
from engine.sources.parsing import absolute

_AUTHOR_NAMES = ("citation_author", "author", "article:author", "dc.creator", "parsely-author")
_DATE_NAMES = (
    *("article:published_time", "datepublished", "date", "pubdate", "publish-date", "dc.date"),
    *("dc.date.issued", "dcterms.created", "citation_publication_date", "citation_date"),
    *("parsely-pub-date", "og:published_time", "og:article:published_time", "publishdate"),
    *("published-date", "published_time", "publication_date", "sailthru.date"),
)
_MOST_SHOWN_AUTHORS = 6
_NO_DATES = ("0", "1970-01-01")  # how the dates begin that programs write for none
Thing = dict[str, Any]  # an object of JSON-LD


class Metadata(NamedTuple):
    title: str = ""
    byline: str = ""
    published: str | None = None
    window_title: str = ""  # the <title> element, which often names the site too
    base: str = ""  # the address against which links are resolved
    address: str = ""  # the page's own, which a saved file may state too
    is_paid: bool = False
    is_video: bool = False
    is_article: bool = False
    is_discussion: bool = False
    refresh: str = ""  # where a <meta> refresh leads
    citation: Citation = Citation()


def read_metadata(root: HtmlElement, url: str) -> Metadata:
    tags = meta_tags(root)
    meta = {name: values[0] for name, values in tags.items()}
    things = list(linked_data(root))
    kinds = " ".join(str(each.get("@type")) for each in things)
    works = [each for each in things if "headline" in each or "datePublished" in each]
    works = [
        each for each in works if not re.search("Comment|Review$|Video", str(each.get("@type")))
    ]
    window_title = text_of(first(root, "(//title[not(ancestor::svg)])[1]"))
    address = (
        url or "".join(root.xpath("//link[@rel='canonical']/@href")[:1]) or meta.get("og:url", "")
    )
    sites = [
        meta.get("og:site_name", ""),
        meta.get("application-name", ""),
        *site_of(address).split(".")[-2:-1],
        site_of(address),
    ]
    titles = [without_tags(meta.get("og:title")), window_title]
    base = first(root, "(//base[@href])[1]")
    refresh = re.match(r"(?i)[\d.]+\s*[;,]\s*url\s*=\s*['\"]?([^'\"]+)", meta.get("refresh", ""))
    title = find_title(root, titles, sites)
    return Metadata(
        title=shorten(title, 300),
        byline=_byline(_authors(root, tags, works, things)),
        published=_published(meta, works) or shown_date(root),
        window_title=window_title,
        base=url if base is None else absolute(base.get("href"), url),
        address=address,
        is_paid=any(str(each.get("isAccessibleForFree")).lower() == "false" for each in things)
        or meta.get("article:content_tier") == "locked",
        is_video=meta.get("og:type", "").startswith("video"),
        is_article=meta.get("og:type") == "article" or bool(re.search("Article|BlogPost", kinds)),
        is_discussion=bool(re.search("DiscussionForum|QAPage", kinds)),
        refresh=absolute(refresh[1], url) if refresh else "",
        citation=read_citation(tags, things, title, sites),
    )


def meta_tags(root: HtmlElement) -> dict[str, list[str]]:
    """Every value of each name, which is in lower case."""
    found: dict[str, list[str]] = {}
    for tag in root.iter("meta"):
        name = next(filter(None, map(tag.get, ("property", "name", "itemprop", "http-equiv"))), "")
        is_of_comment = tag.get("itemprop") and tag.xpath(
            "ancestor::*[@itemprop='comment' or @itemprop='review']"
        )
        if (value := clean(tag.get("content"))) and not is_of_comment:
            found.setdefault(name.lower(), []).append(value)
    return found


def linked_data(root: HtmlElement) -> Iterator[Thing]:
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


def _authors(
    root: HtmlElement, tags: dict[str, list[str]], works: list[Thing], things: list[Thing]
) -> list[str]:
    """The first source that names any, unless the byline on the page names more."""
    by_id = {str(each.get("@id")): each.get("name") for each in things}
    stated = []
    for work in works:
        authors = work["author"] if isinstance(work.get("author"), list) else [work.get("author")]
        names = (
            a.get("name") or by_id.get(str(a.get("@id", ""))) if isinstance(a, dict) else a
            for a in authors
        )
        stated.append(list(map(without_tags, names)))
    stated += [tags.get(name, []) for name in _AUTHOR_NAMES]
    named = next(filter(None, map(names_in, stated)), [])
    shown = shown_authors(root)
    people = people_in(shown)
    # What follows a comma may be a job, so only a byline with "and" or with links adds a person.
    adds = people_in(named) < people and (not named or len(shown) > 1 or ", " not in shown[0])
    return shown if adds and len(shown) <= _MOST_SHOWN_AUTHORS else named


def _byline(names: list[str]) -> str:
    """Semicolons part names such as "Lee, Ann"."""
    separator = "; " if any("," in each for each in names) else ", "
    return shorten(separator.join(dict.fromkeys(names)), 200)


def _published(meta: dict[str, str], works: list[Thing]) -> str | None:
    written = [*(each.get("datePublished") for each in works), *map(meta.get, _DATE_NAMES)]
    written += [each.get("dateCreated") for each in works]
    days = (stated_date(each) or read_date(each)[0] for each in written if isinstance(each, str))
    return next((each for each in days if each and not each.startswith(_NO_DATES)), None)
