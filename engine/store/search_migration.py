"""Part of the database's step 4: completes the searches that 0.1.0 stored.

They lack their list of backends, each backend's name, and the results before the site rules.
The backends and the ranking here are those of 0.1.0, so they never change.
"""

import sqlite3
from dataclasses import replace

from engine.base.errors import StoreError
from engine.model.outcome import Outcome
from engine.model.result import Result, Vote
from engine.store.packing import pack_outcome, unpack_outcome

COMPLETE_SEARCHES = """UPDATE searches SET outcome = completed(outcome),
    backends = backends_of(outcome) WHERE backends IS NULL"""

_NAMES = {  # in the order of their rows
    "tavily": "Tavily",
    "searxng": "SearXNG",
    "brave": "Brave",
    "ddg-html": "DuckDuckGo",
    "ddg-lite": "DuckDuckGo Lite",
    "tavily-keyless": "Tavily Free",
    "stackexchange": "Stack Overflow",
    "hackernews": "Hacker News",
    "wikipedia": "Wikipedia",
    "ddg-instant": "DuckDuckGo Instant",
}
_REFERENCE = ("wikipedia", "ddg-instant")


def add_functions(db: sqlite3.Connection) -> None:
    """Defines the SQL functions that COMPLETE_SEARCHES calls."""
    db.create_function("completed", 1, _completed)
    db.create_function("backends_of", 1, _backends_of)


def _backends_of(packed: bytes) -> str:
    try:
        outcome = unpack_outcome(packed)
    except (StoreError, ValueError):
        return ""
    found_by = dict.fromkeys(source for each in outcome.results for source in each.sources)
    return " ".join(found_by) or outcome.plan


def _completed(packed: bytes) -> bytes:
    try:
        outcome = unpack_outcome(packed)
    except (StoreError, ValueError):
        return packed  # a damaged search is reported when it is opened
    if outcome.hidden or any(each.raised for each in outcome.results):
        outcome = replace(outcome, ranked=_ranked(outcome))
    named = (replace(a, name=_NAMES.get(a.backend, a.backend)) for a in outcome.attempts)
    return pack_outcome(replace(outcome, attempts=tuple(named)))


def _ranked(outcome: Outcome) -> tuple[Result, ...]:
    """Merges the attempts' rows again, because only what the site rules left was stored."""
    order = {backend: place for place, backend in enumerate(_NAMES)}
    attempts = sorted(outcome.attempts, key=lambda each: order.get(each.backend, 0))
    web = [each for each in attempts if each.backend not in _REFERENCE]
    web_links = {row.identity for each in web if each.page == 1 for row in each.reading.results}
    is_auto = outcome.plan == "auto"
    pages: dict[int, list[Result]] = {page: [] for page in range(1, outcome.pages + 1)}
    for attempt in web if is_auto and len(web_links) >= 3 else attempts:
        is_reference = attempt.backend in _REFERENCE
        for position, row in enumerate(attempt.reading.results, 1):
            vote = Vote(attempt.backend, position, (0.5 if is_reference else 1) / (60 + position))
            held_back = is_auto and is_reference and attempt.page == 1 and position > 5
            pages.get(2 if held_back else attempt.page, []).append(
                replace(row, votes=(vote,)) if outcome.plan == "all" else row
            )
    merged: dict[str, tuple[int, Result]] = {}
    for page, rows in pages.items():
        for row in rows:
            first_page, first = merged.setdefault(row.identity, (page, row))
            is_new_vote = page == first_page and not set(row.sources) & set(first.sources)
            merged[row.identity] = (
                first_page,
                replace(
                    first,
                    sources=tuple(dict.fromkeys(first.sources + row.sources)),
                    snippet=first.snippet or row.snippet,
                    published=first.published or row.published,
                    votes=first.votes + row.votes if is_new_vote else first.votes,
                ),
            )
    ranked = sorted(merged.values(), key=lambda e: (e[0], -sum(vote.score for vote in e[1].votes)))
    return tuple(row for _, row in ranked)
