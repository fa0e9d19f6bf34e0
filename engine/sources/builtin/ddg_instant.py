"""DuckDuckGo's Instant Answer API. It is not a web search: most queries find nothing here."""

import re
from dataclasses import replace

from engine.base.text import clean, without_tags
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange, Request
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.builtin.duckduckgo.reading import challenge
from engine.sources.failures import read_status
from engine.sources.parsing import dig, html_page, json_or_none, listed, quote_key, unknown_json
from engine.sources.requests import build
from engine.sources.rows import Rows, answer

_ANSWERS = (("Answer", ""), ("AbstractText", "AbstractURL"), ("Definition", "DefinitionURL"))


def request(query: Query, config: Config) -> Request:
    fields = {"q": query.text, "format": "json", "no_html": 1, "no_redirect": 1, "t": "seekpane"}
    return build(config, "https://api.duckduckgo.com/", query=fields)


def read(exchange: Exchange) -> Reading:
    data = json_or_none(exchange)
    # A whole answer counts even under 202; anything else under 202 is the bot check.
    known = isinstance(dig(data, "RelatedTopics"), list)
    if not known and (refusal := challenge(exchange, html_page(exchange))):
        return refusal
    if refusal := read_status(exchange):
        return refusal
    if not known:
        raise unknown_json(exchange, data, "`RelatedTopics` list")
    rows = Rows()
    for entry in listed(data, "Results"):
        _add(rows, entry, related=False)
    for entry in data["RelatedTopics"]:
        for topic in listed(entry, "Topics") or [entry]:
            _add(rows, topic, related=True)
    for key, link in _ANSWERS:
        if text := clean(data.get(key)):  # a widget's Answer is an object, with no text
            found = answer(text, data.get(link))
            return rows.reading("instant-answer", quote_key(exchange, key), found)
    reading = rows.reading("related-topics", quote_key(exchange, "RelatedTopics"))
    if reading.verdict is not Verdict.EMPTY:
        return reading
    return challenge(exchange, html_page(exchange)) or replace(
        reading, cause="There is no instant answer.", remedy="Search the web instead."
    )


def _add(rows: Rows, entry: object, *, related: bool) -> None:
    text = clean(dig(entry, "Text"))
    # Only `Result` tells the name from its description: <a href="…">Duck</a> The common name…
    link = re.search(r">([^<>]*)</a>", clean(dig(entry, "Result")))
    title = without_tags(link[1]) if link else ""
    snippet = re.sub(r"^ ?([-,] )?", "", text.removeprefix(title)) if title else ""
    rows.add(title or text, dig(entry, "FirstURL"), snippet, related=related)


BACKENDS = (
    Backend(
        id="ddg-instant",
        name="DuckDuckGo Instant",
        kind=Kind.REFERENCE,
        address="api.duckduckgo.com",
        make_request=request,
        read_reply=read,
        deadline=5,
        order=210,
        signs=Signs(address=r"api\.duckduckgo\.com/?", keys=("RelatedTopics",)),
        about="Not a web search: it has nothing for most queries.",
        longest_query=499,
        instant_answer=True,
        probe_group="DuckDuckGo",
    ),
)
