"""Many backends' rows as one list."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.model.outcome import Attempt
from engine.model.result import Result, Vote
from engine.search.plans import ENOUGH
from engine.sources.backend import Backend, Kind
from engine.sources.catalog import Catalog

TOP_UP = 5  # how many rows Auto takes from each reference backend for the first page
MOST_RELATED = 3  # in `all`
FUSION_K = 60  # the usual constant of reciprocal rank fusion: it flattens the lead of rank 1
WEIGHTS = {Kind.WEB: 1.0, Kind.REFERENCE: 0.5, Kind.SPECIALIST: 0.5}

_Ranking = tuple[Backend, Sequence[Result]]


def web_links(attempts: Iterable[Attempt], catalog: Catalog) -> int:
    """How many different links the web backends gave for the first page."""
    first = (a for a in attempts if a.page == 1 and not catalog.lookup(a.backend).is_reference)
    return len({result.identity for attempt in first for result in attempt.reading.results})


def listed(plan: str, attempts: Sequence[Attempt], catalog: Catalog) -> list[Attempt]:
    """The attempts whose rows are shown, whole replies first, then in the catalog's order."""
    found = [each for each in attempts if each.reading.results]
    found.sort(key=lambda each: _place(each, catalog.lookup(each.backend)))
    if plan == "auto" and web_links(attempts, catalog) >= ENOUGH:
        return [each for each in found if not catalog.lookup(each.backend).is_reference]
    return found


def holds_back(plan: str, attempt: Attempt, backend: Backend) -> bool:
    """Whether this attempt's later rows wait for the second page."""
    topping_up = plan == "auto" and attempt.page == 1 and backend.is_reference
    return topping_up and len(attempt.reading.results) > TOP_UP


def merge(plan: str, attempts: Sequence[Attempt], catalog: Catalog, pages: int) -> list[Result]:
    """Ranks the rows. Each page goes below the last, so that paging moves no row."""
    rounds: list[list[_Ranking]] = [[] for _ in range(pages + 1)]
    for attempt in listed(plan, attempts, catalog):
        backend, rows = catalog.lookup(attempt.backend), attempt.reading.results
        if holds_back(plan, attempt, backend):
            rounds[1].append((backend, rows[TOP_UP:]))
            rows = rows[:TOP_UP]
        rounds[attempt.page - 1].append((backend, rows))
    merged: dict[str, Result] = {}
    for rankings in rounds[:pages]:
        rows_in_order = (row for _, ranking in rankings for row in ranking)
        for row in _fuse(rankings) if plan == "all" else rows_in_order:
            _join(merged, row)
    return _without_a_flood(list(merged.values())) if plan == "all" else list(merged.values())


def _place(attempt: Attempt, backend: Backend) -> tuple[bool, bool, int]:
    return backend.is_reference, attempt.fell_short, backend.order


def _without_a_flood(rows: list[Result]) -> list[Result]:
    """Keeps only the first related topics. One instant answer can have a hundred."""
    related = itertools.count(1)
    return [each for each in rows if not each.related or next(related) <= MOST_RELATED]


def explain(result: Result, catalog: Catalog) -> str:
    """Why a result stands where it does."""
    raised = "Raised by your site rule. " if result.raised else ""
    if not result.votes:
        return f"{raised}In the order that {catalog.lookup(result.sources[0]).name} gave."
    terms = (
        f"{WEIGHTS[catalog.lookup(vote.backend).kind]:g}/({FUSION_K}+{vote.position}) "
        f"from {catalog.lookup(vote.backend).name}"
        for vote in result.votes
    )
    return f"{raised}{sum(vote.score for vote in result.votes):.4f} = {' + '.join(terms)}"


def _fuse(rankings: Sequence[_Ranking]) -> list[Result]:
    merged: dict[str, Result] = {}
    best: dict[str, dict[str, Vote]] = {}
    for backend, rows in rankings:
        for position, row in enumerate(rows, 1):
            vote = Vote(backend.id, position, WEIGHTS[backend.kind] / (FUSION_K + position))
            votes = best.setdefault(_join(merged, row), {})
            if backend.provider not in votes or vote.score > votes[backend.provider].score:
                votes[backend.provider] = vote
    fused = [replace(row, votes=tuple(best[key].values())) for key, row in merged.items()]
    return sorted(fused, key=lambda row: -sum(vote.score for vote in row.votes))


def _join(merged: dict[str, Result], row: Result) -> str:
    """Adds a row. A link's first row stays, and gains later sources and missing details."""
    key = row.identity
    if (first := merged.setdefault(key, row)) is not row:
        merged[key] = replace(
            first,
            sources=tuple(dict.fromkeys(first.sources + row.sources)),
            snippet=first.snippet or row.snippet,
            published=first.published or row.published,
        )
    return key
