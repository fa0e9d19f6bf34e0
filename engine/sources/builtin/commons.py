"""Wikimedia Commons: freely licensed photographs and drawings."""

import re

from engine.base.text import clean, without_tags
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading
from engine.net.exchange import Exchange, Request
from engine.sources import wikimedia
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.parsing import dig, json_or_none, listed, number, quote_key, unknown_json
from engine.sources.rows import Rows, image_of


def request(query: Query, config: Config) -> Request:
    fields = {
        "action": "query",
        "generator": "search",
        "gsrnamespace": 6,  # files
        "gsrsearch": f"filetype:bitmap {query.text}",
        "gsrlimit": 24,
        "prop": "imageinfo",
        "iiprop": "url|size|extmetadata",
        "iiextmetadatafilter": "Artist|LicenseShortName",
        "iiurlwidth": 330,
        **dict(query.cursor),
    }
    return wikimedia.request(config, "https://commons.wikimedia.org/w/api.php", fields)


def read(exchange: Exchange) -> Reading:
    if refusal := wikimedia.refusal(exchange):
        return refusal
    data, rows = json_or_none(exchange), Rows(miss_pictures=True)
    pages = dig(data, "query", "pages")
    if isinstance(data, dict) and "batchcomplete" in data and "query" not in data:
        return rows.reading("no-pages", quote_key(exchange, "batchcomplete"))
    if not pages or not isinstance(pages, dict | list):
        raise unknown_json(exchange, data, "`query.pages`")
    unordered = pages.values() if isinstance(pages, dict) else pages
    for page in sorted(unordered, key=lambda each: number(each, "index") or 0):
        info = next(iter(listed(page, "imageinfo")), None)
        licence, artist = (
            without_tags(dig(info, "extmetadata", key, "value"))
            for key in ("LicenseShortName", "Artist")
        )
        size = number(info, "width"), number(info, "height")
        title = re.sub(r"^File:|\.\w{3,4}$", "", clean(dig(page, "title")))
        picture = image_of(dig(info, "url"), dig(info, "thumburl"), size, licence, artist)
        rows.add(title, dig(info, "descriptionurl"), image=picture)
    offset = number(data, "continue", "gsroffset")
    more = (("gsroffset", str(offset)),) if offset else ()
    return rows.reading("page-list", quote_key(exchange, "pages"), next_page=more)


BACKENDS = (
    Backend(
        id="commons",
        name="Wikimedia Commons",
        kind=Kind.WEB,
        address="commons.wikimedia.org",
        make_request=request,
        read_reply=read,
        order=170,
        bang="commons",
        signs=Signs(
            address=r"commons\.wikimedia\.org/w/api\.php",
            likely=lambda text, _: '"descriptionurl"' in text,
        ),
        about="Wikipedia's limits apply. Check each image's licence before you use it.",
        types=("images",),
        longest_query=280,
        pace=1,
    ),
)
