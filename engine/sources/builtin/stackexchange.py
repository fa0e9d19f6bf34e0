"""Stack Overflow, through the Stack Exchange API: 300 calls a day for each address, with no key."""

import html
import re
import time
from dataclasses import replace

from engine.base.text import clean, counted
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange, Request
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
from engine.sources.requests import build, since
from engine.sources.rows import Rows

URL = "https://api.stackexchange.com/2.3/search/advanced"
LAST_PAGE = 25  # later ones need a key


def request(query: Query, config: Config) -> Request:
    fields = {
        "q": query.text,
        "site": "stackoverflow",
        "sort": "relevance",
        "order": "desc",
        "pagesize": 10,
        "fromdate": since(query, config),
        **dict(query.cursor),
    }
    return build(config, URL, query=fields)


def read(exchange: Exchange) -> Reading:
    data = json_or_none(exchange)
    said = clean(dig(data, "error_message"))[:200]
    if number(data, "error_id") == 502:  # throttling is HTTP 400
        reading = failure(exchange, Verdict.RATE_LIMITED, f"It says: {said}.", WAIT)
        wait = re.search(r"([0-9]{1,9}) seconds", said)
        return replace(reading, rule="throttled", retry_after=float(wait[1]) if wait else None)
    if refusal := read_status(exchange, said):
        return refusal
    if said:
        return failure(exchange, Verdict.HTTP_ERROR, f"It says: {said}.", "Try again.")
    if not isinstance(dig(data, "items"), list):
        raise unknown_json(exchange, data, "`items` list")
    rows = Rows()
    for item in data["items"]:
        title = clean(html.unescape(clean(dig(item, "title"))))
        asked = number(item, "creation_date") or 0
        date = time.strftime("%Y-%m-%d", time.gmtime(asked)) if 0 < asked < 2**32 else None
        rows.add(title, dig(item, "link"), _summary(item), date)
    more = page_after(exchange, "page", 1)
    if not data.get("has_more") or int(more[0][1]) > LAST_PAGE:
        more = ()
    reading = rows.reading("item-list", quote_key(exchange, "items"), next_page=more)
    return replace(reading, retry_after=number(data, "backoff"))


def _summary(item: object) -> str:
    """The API gives no snippet."""
    answers = counted(number(item, "answer_count") or 0, "answer")
    accepted = ", one accepted" if dig(item, "accepted_answer_id") else ""
    tags = ", ".join(map(clean, listed(item, "tags")))
    parts = (counted(number(item, "score") or 0, "vote"), answers + accepted, tags)
    return " · ".join(filter(None, parts))


BACKENDS = (
    Backend(
        id="stackexchange",
        name="Stack Overflow",
        kind=Kind.SPECIALIST,
        address="api.stackexchange.com",
        make_request=request,
        read_reply=read,
        deadline=5,
        order=300,
        bang="so",
        signs=Signs(
            address=r"api\.stackexchange\.com/[\d.]+/search(/advanced)?",
            keys=("quota_remaining", "error_id"),
        ),
        by_name=True,
        about="300 requests a day for each address, and 25 pages.",
        filters=("time",),
    ),
)
