"""Brave's search API, for the web, news and images.

It needs a key, and is paid beyond a monthly credit.
"""

import re
from dataclasses import replace
from typing import Any

from engine.base.text import clean, without_tags
from engine.config.language import Locale
from engine.config.secret import Secret
from engine.config.snapshot import Config
from engine.model.query import TYPES, Query
from engine.model.reading import Reading, Verdict
from engine.model.regions import REGIONS
from engine.net.exchange import Exchange, Request, header
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.failures import WAIT, failure, read_status
from engine.sources.parsing import (
    dig,
    json_or_none,
    listed,
    number,
    page_after,
    quote_key,
    unknown_json,
)
from engine.sources.requests import build, locale_for
from engine.sources.rows import Rows, image_of, none_has

URL = "https://api.search.brave.com/res/v1/{type}/search"
KEY = Secret("brave-api-key", "BRAVE_API_KEY", "Brave key", "From the Brave Search API.")
LAST_PAGE = 9  # `offset` counts pages from 0
_COUNTRIES = set(
    "AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL PT RU "
    "SA SE TR TW US ZA".split()
)

_LANGUAGES = set(
    "ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb nl pa "
    "pl ro ru sk sl sr sv ta te th tr uk vi".split()
)


def _language(locale: Locale) -> str | None:
    """Brave has some codes of its own, and answers 422 to any that it does not know."""
    language, country = locale
    own = {
        "ja": "jp",
        "no": "nb",
        "nn": "nb",
        "pt": "pt-br" if country == "BR" else "pt-pt",
        "zh": "zh-hant" if country in ("TW", "HK", "MO") else "zh-hans",
    }
    return own.get(language, language if language in _LANGUAGES else None)


def request(query: Query, config: Config) -> Request:
    region = REGIONS.get(query.region)
    fields = {
        "q": query.text,
        "count": 20,
        "safesearch": query.safe,
        # Without these two it assumes the United States, and English.
        "country": region.country if region and region.country in _COUNTRIES else "ALL",
        "search_lang": _language(locale_for(query, config)),
        "freshness": f"p{query.time[0]}" if query.time else None,
        **dict(query.cursor),
    }
    if query.type == "images":  # these have no pages, no dates and no moderate level
        fields |= {
            "count": 60,
            "freshness": None,
            "safesearch": "off" if query.safe == "off" else "strict",
        }
    headers = {"Accept": "application/json", "X-Subscription-Token": config.secrets[KEY]}
    return build(config, URL.format(type=query.type), query=fields, headers=headers)


def read(exchange: Exchange) -> Reading:
    data = json_or_none(exchange)
    code, said = clean(dig(data, "error", "code")), clean(dig(data, "error", "detail"))
    wait = _window_reset(exchange)
    # A missing key and a wrong one are both 422.
    if code.startswith("SUBSCRIPTION_TOKEN") or (code and "x-subscription-token" in exchange.text):
        return failure(exchange, Verdict.AUTH, "Brave did not accept the key.", KEY.check_it)
    if code == "QUOTA_LIMITED" or exchange.status == 402:
        return failure(exchange, Verdict.QUOTA, "Your Brave credits are used up.", WAIT)
    if refusal := read_status(exchange, said):
        return replace(refusal, retry_after=wait or refusal.retry_after)
    if code:
        return failure(exchange, Verdict.HTTP_ERROR, f"It says: {said[:200]}", "Try again.")
    if dig(data, "type") in ("news", "images"):
        return replace(_read_news_or_images(exchange, data), retry_after=wait)
    # `web` is left out when nothing matches, so the reply's type is the evidence.
    hits = dig(data, "web", "results")
    if not isinstance(hits, list) and (dig(data, "type") != "search" or dig(data, "web")):
        raise unknown_json(exchange, data, "`web.results` list")
    rows = Rows(miss_snippets=none_has(listed(hits), "description"))
    for row in listed(hits):
        title, snippet = clean(dig(row, "title")), without_tags(dig(row, "description"))
        rows.add(title, dig(row, "url"), snippet, dig(row, "page_age"))
    more = page_after(exchange, "offset", 0)
    if not dig(data, "query", "more_results_available") or int(more[0][1]) > LAST_PAGE:
        more = ()
    evidence = quote_key(exchange, "web" if rows.rows else "type")
    reading = rows.reading("result-list", evidence, next_page=more)
    return replace(reading, retry_after=wait, correction=clean(dig(data, "query", "altered")))


def _read_news_or_images(exchange: Exchange, data: Any) -> Reading:
    if not isinstance(data.get("results"), list):
        raise unknown_json(exchange, data, "`results` list")
    is_news = data["type"] == "news"
    rows = Rows(miss_snippets=none_has(data["results"], "description"), miss_pictures=not is_news)
    for row in data["results"]:
        size = number(row, "properties", "width"), number(row, "properties", "height")
        picture = image_of(dig(row, "properties", "url"), dig(row, "thumbnail", "src"), size)
        rows.add(
            clean(dig(row, "title")),
            dig(row, "url"),
            without_tags(dig(row, "description")),
            dig(row, "page_age"),
            publisher=clean(dig(row, "profile", "name") or dig(row, "meta_url", "hostname")),
            image=None if is_news else picture,
        )
    more = page_after(exchange, "offset", 0)
    full = is_news and len(rows.rows) >= 20 and int(more[0][1]) <= LAST_PAGE
    reading = rows.reading(
        "result-list", quote_key(exchange, "results"), None, more if full else ()
    )
    return replace(reading, correction=clean(dig(data, "query", "altered")))


def _window_reset(exchange: Exchange) -> float | None:
    """Seconds until a used-up limit resets. Each header has two numbers: second and month."""
    limit, left, reset = (
        [int(each) for each in re.findall("[0-9]{1,9}", header(exchange.headers, name))]
        for name in ("x-ratelimit-limit", "x-ratelimit-remaining", "x-ratelimit-reset")
    )
    windows = zip(limit or [1, 1], left, reset, strict=False)
    # A limit of 0 means no limit.
    return max((wait for most, count, wait in windows if most and not count), default=None)


BACKENDS = (
    Backend(
        id="brave",
        name="Brave",
        kind=Kind.WEB,
        address="api.search.brave.com",
        make_request=request,
        read_reply=read,
        deadline=10,
        order=30,
        signs=Signs(
            address=r"api\.search\.brave\.com/res/v1/\w+/search",
            likely=lambda _, data: (
                dig(data, "type") in ("search", "news", "images", "ErrorResponse")
            ),
        ),
        filters=("time", "region", "safe"),
        types=TYPES,
        lacks={"images": ("time",)},
        about="Paid beyond a monthly credit, and needs a card.",
        countries=_COUNTRIES,
        longest_query=400,
        most_words=50,
        needs=KEY,
        costs_credits=True,
        pace=1.05,  # the smallest plan allows one request a second
    ),
)
