"""Bing's news feed. It is not an API, and states its own terms, so it is off until accepted."""

from urllib.parse import parse_qsl

from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading
from engine.net.exchange import Exchange, Request
from engine.sources import feeds
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.failures import followed, read_status
from engine.sources.requests import build, locale_for
from engine.sources.rows import Rows


def request(query: Query, config: Config) -> Request:
    language, country = locale_for(query, config)
    market = f"{language}-{country}".lower() if country else None
    fields = {"q": query.text, "format": "rss", "mkt": market}
    return build(config, "https://www.bing.com/news/search", query=fields)


def read(exchange: Exchange) -> Reading:
    if refusal := followed(exchange) or read_status(exchange):
        return refusal
    rows = Rows(miss_snippets=True)
    for item in feeds.items(exchange):
        # The link goes through Bing's click counter, which has the real one in `url`.
        counted = "bing.com/news/apiclick" in item.link
        url = dict(parse_qsl(item.link.partition("?")[2])).get("url") if counted else item.link
        source = item.fields.get("source", "")
        rows.add(item.title, url, item.summary, item.published, raw_url=item.link, publisher=source)
    return rows.reading("item-list", feeds.evidence(exchange))


BACKENDS = (
    Backend(
        id="bing-news",
        name="Bing News",
        kind=Kind.WEB,
        address="www.bing.com",
        make_request=request,
        read_reply=read,
        order=150,
        bang="bn",
        signs=Signs(address=r"www\.bing\.com/news/search", markup=r"BingNews</title>"),
        about="Off until you accept its terms.",
        types=("news",),
        filters=("region",),
        consent=(
            "Microsoft allows this feed only in a feed reader, for personal, non-commercial use."
        ),
        pace=2,
    ),
)
