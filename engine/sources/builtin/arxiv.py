"""arXiv's API, which answers in Atom."""

import re
from dataclasses import replace

from engine.base.text import shorten
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange, Request
from engine.sources import feeds
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.failures import Unreadable, failure, read_status
from engine.sources.parsing import page_after
from engine.sources.requests import build
from engine.sources.rows import Rows

PAGE = 10
_OWN_SYNTAX = re.compile(r"\b(ti|au|abs|cat|all|co|jr|rn):\S")


def request(query: Query, config: Config) -> Request:
    # Bare words would be joined with OR, and a stray bracket is an error.
    terms = re.findall(r'"[^"]+"|[^\s"()]+', query.text)
    wanted = (
        query.text if _OWN_SYNTAX.search(query.text) else " AND ".join(f"all:{t}" for t in terms)
    )
    fields = {"search_query": wanted, "max_results": PAGE, **dict(query.cursor)}
    return build(config, "https://export.arxiv.org/api/query", query=fields)


def read(exchange: Exchange) -> Reading:
    is_feed = "<feed" in exchange.text[:500]
    if not is_feed and (refusal := read_status(exchange)):
        return refusal
    entries = feeds.items(exchange)
    # An error is an entry that looks like any other, under 400 or 200.
    if error := next((e for e in entries if "/api/errors" in e.fields.get("id", "")), None):
        cause = f"It says: {shorten(error.summary, 200)}"
        reading = failure(exchange, Verdict.HTTP_ERROR, cause, "Change the query.")
        return replace(reading, rule="error-entry", evidence=feeds.evidence(exchange))
    if refusal := read_status(exchange):
        return refusal
    total = re.search(r"totalResults[^<>]*>([0-9]{1,9})<", exchange.text)
    if not entries and not (total and total[1] == "0"):
        raise Unreadable(
            exchange, "no-entries", "The feed has no entries, yet does not count none."
        )
    rows = Rows()
    for entry in entries:
        rows.add(entry.title, entry.link, entry.summary, entry.published)
    more = page_after(exchange, "start", 0, PAGE)
    evidence = feeds.evidence(exchange) if entries or not total else total[0]
    has_more = total and int(more[0][1]) < int(total[1])
    return rows.reading("entry-list", evidence, next_page=more if has_more else ())


BACKENDS = (
    Backend(
        id="arxiv",
        name="arXiv",
        kind=Kind.SPECIALIST,
        address="export.arxiv.org",
        make_request=request,
        read_reply=read,
        deadline=10,
        order=340,
        bang="arxiv",
        signs=Signs(address=r"export\.arxiv\.org/api/query", markup=r"arxiv\.org/schemas/atom"),
        about="Asks for 3 s between requests. Thanks to arXiv for its open access API.",
        by_name=True,
        pace=3,
    ),
)
