"""Openverse: openly licensed images, with thumbnails from Openverse itself."""

from engine.base.text import clean
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading
from engine.net.exchange import Exchange, Request
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.failures import read_status
from engine.sources.parsing import dig, json_or_none, number, page_after, quote_key, unknown_json
from engine.sources.requests import build
from engine.sources.rows import Rows, image_of

_NOT_CC = {"pdm": "Public domain", "cc0": "CC0"}


def request(query: Query, config: Config) -> Request:
    fields = {
        "q": query.text,
        "page_size": 20,  # without a key, more is answered with 401
        "mature": "true" if query.safe == "off" else None,
        **dict(query.cursor),
    }
    return build(config, "https://api.openverse.org/v1/images/", query=fields)


def read(exchange: Exchange) -> Reading:
    data = json_or_none(exchange)
    if refusal := read_status(exchange, clean(dig(data, "detail"))):
        return refusal
    if not isinstance(dig(data, "results"), list):
        raise unknown_json(exchange, data, "`results` list")
    rows = Rows(miss_pictures=True)
    for row in data["results"]:
        size, credit = (number(row, "width"), number(row, "height")), clean(dig(row, "attribution"))
        picture = image_of(dig(row, "url"), dig(row, "thumbnail"), size, _licence(row), credit)
        rows.add(clean(dig(row, "title")), dig(row, "foreign_landing_url"), image=picture)
    more = page_after(exchange, "page", 1)
    has_more = int(more[0][1]) <= (number(data, "page_count") or 0)
    return rows.reading(
        "result-list", quote_key(exchange, "results"), None, more if has_more else ()
    )


def _licence(row: object) -> str:
    code, version = clean(dig(row, "license")), clean(dig(row, "license_version"))
    return _NOT_CC.get(code) or (code and f"CC {code.upper()} {version}".strip())


BACKENDS = (
    Backend(
        id="openverse",
        name="Openverse",
        kind=Kind.WEB,
        address="api.openverse.org",
        make_request=request,
        read_reply=read,
        order=160,
        bang="ov",
        signs=Signs(address=r"api\.openverse\.org/v1/images/?", keys=("page_count",)),
        about="20 requests a minute and 200 a day. Check each image's licence before you use it.",
        types=("images",),
        filters=("safe",),
        longest_query=200,
        pace=3,
    ),
)
