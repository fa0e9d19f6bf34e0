"""arXiv's API, which answers in Atom."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby

from engine.base.text import shorten
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange, Request
from engine.sources import feeds
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.failures import WAIT, Unreadable, failure, read_status
from engine.sources.parsing import page_after
from engine.sources.requests import build
from engine.sources.rows import Rows

PAGE = 10
_OWN_SYNTAX = re.compile(r"\b(ti|au|abs|cat|all|co|jr|rn):\S")
_OPERATORS = ("AND", "OR", "ANDNOT")
_STOP_WORDS = frozenset(
    "a about an and any are as at be been between by can could did do does for from had has have "
    "how i if in into is it its me my of on or should so some than that the their there these "
    "they this those to was we were what what's when where which who whom why will with would "
    "you your".split()
)


def search_query(text: str) -> str:
    """The words in arXiv's syntax, which would join bare ones with OR."""
    if _OWN_SYNTAX.search(text):
        return text
    spelt = re.sub(r'(".*?")|\bAND NOT\b', lambda found: found[1] or "ANDNOT", text)
    tokens = re.findall(r'"[^"]+"|[()]|[^\s"()]+', spelt)
    depths = list(accumulate((each == "(") - (each == ")") for each in tokens))
    # Brackets matter only with operators, and a stray one is an error.
    if not set(tokens) & set(_OPERATORS) or depths[-1] or not 0 <= min(depths) <= max(depths) < 20:
        tokens = [each for each in tokens if each not in ("(", ")")]
    phrase = text.replace('"', "")
    return _joined(iter(_without_stop_words(tokens))) or f'all:"{phrase}"'


def _without_stop_words(tokens: list[str]) -> list[str]:
    """Every word must be in a paper, so those of a question go, unless they stand alone."""
    kept: list[str] = []
    runs = [list(run) for _, run in groupby(tokens, lambda each: each in (*_OPERATORS, "(", ")"))]
    for run, following in zip(runs, [*runs[1:], []], strict=False):
        words = [word for each in run if (word := each.strip("?!,;:."))]
        # Capitals mark a name, as in WHO or vitamin A.
        telling = [
            each
            for place, each in enumerate(words)
            if each.lower() not in _STOP_WORDS
            or (each.isupper() and each != "I" and (place or len(each) > 1))
        ]
        beside_brackets = kept[-1:] == [")"] or following[:1] == ["("]
        kept += telling if telling or beside_brackets else words
    return kept


def _joined(tokens: Iterator[str]) -> str:
    """The terms up to the closing bracket. An operator that lacks a term is left out."""
    joined, operator = "", "AND"
    for token in tokens:
        if token == ")":
            break
        if token in _OPERATORS:
            operator = token
            continue
        term = (inner := _joined(tokens)) and f"({inner})" if token == "(" else f"all:{token}"
        # With nothing before it to take away from, an unwanted term must not become a wanted one.
        if term and (joined or operator != "ANDNOT"):
            joined = f"{joined} {operator} {term}" if joined else term
        operator = "AND"
    return joined


def request(query: Query, config: Config) -> Request:
    wanted = search_query(query.text)
    fields = {"search_query": wanted, "max_results": PAGE, **dict(query.cursor)}
    return build(config, "https://export.arxiv.org/api/query", query=fields)


def read(exchange: Exchange) -> Reading:
    if exchange.status == 406:  # this is how it throttles
        return failure(exchange, Verdict.RATE_LIMITED, "Too many requests (HTTP 406).", WAIT)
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
    rows = Rows(miss_snippets=True)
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
