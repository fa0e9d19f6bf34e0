"""Many backends' rows as one list."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from engine.backends import Backend, Kind
from engine.links import identity, is_on
from engine.model import Attempt, Result, Vote
from engine.search.plans import ENOUGH
from engine.settings import Settings

TOP_UP = 5
FUSION_K = 60  # the usual constant of reciprocal rank fusion: it flattens the lead of rank 1
WEIGHTS = {Kind.WEB: 1.0, Kind.REFERENCE: 0.5, Kind.SPECIALIST: 0.5}

_Ranking = tuple[Backend, Sequence[Result]]


def web_links(attempts: Iterable[Attempt], backends: Mapping[str, Backend]) -> int:
    first = (a for a in attempts if a.page == 1 and backends[a.backend].kind is Kind.WEB)
    return len({identity(result.url) for attempt in first for result in attempt.reading.results})


def listed(
    plan: str, attempts: Sequence[Attempt], backends: Mapping[str, Backend]
) -> list[Attempt]:
    """The attempts whose rows are shown, in the order of the backends' table."""
    order = list(backends)
    found = sorted((a for a in attempts if a.reading.results), key=lambda a: order.index(a.backend))
    if plan == "auto" and web_links(attempts, backends) >= ENOUGH:
        return [each for each in found if backends[each.backend].kind is Kind.WEB]
    return found


def holds_back(plan: str, attempt: Attempt, backend: Backend) -> bool:
    """Whether this attempt's later rows wait for the second page."""
    topping_up = plan == "auto" and attempt.page == 1 and backend.kind is not Kind.WEB
    return topping_up and len(attempt.reading.results) > TOP_UP


def merge(
    plan: str, attempts: Sequence[Attempt], backends: Mapping[str, Backend], pages: int
) -> list[Result]:
    """Each page is ranked by itself and goes below the last, so that paging moves no row."""
    rounds: list[list[_Ranking]] = [[] for _ in range(pages + 1)]
    for attempt in listed(plan, attempts, backends):
        backend, rows = backends[attempt.backend], attempt.reading.results
        if holds_back(plan, attempt, backend):
            rounds[1].append((backend, rows[TOP_UP:]))
            rows = rows[:TOP_UP]
        rounds[attempt.page - 1].append((backend, rows))
    merged: dict[str, Result] = {}
    for rankings in rounds[:pages]:
        rankings.sort(key=lambda ranking: list(backends).index(ranking[0].id))
        rows_in_order = (row for _, ranking in rankings for row in ranking)
        for row in _fuse(rankings) if plan == "all" else rows_in_order:
            _join(merged, row)
    return list(merged.values())


def apply_site_rules(results: Sequence[Result], settings: Settings) -> tuple[Result, ...]:
    if not (settings.blocked_sites or settings.raised_sites):
        return tuple(results)
    kept = (
        replace(each, raised=True) if is_on(each.url, settings.raised_sites) else each
        for each in results
        if not is_on(each.url, settings.blocked_sites)
    )
    return tuple(sorted(kept, key=lambda each: not each.raised))


def explain(result: Result, backends: Mapping[str, Backend]) -> str:
    """Why a result stands where it does."""
    raised = "Raised by your site rule. " * result.raised
    if not result.votes:
        return f"{raised}In the order that {backends[result.sources[0]].name} gave."
    terms = (
        f"{WEIGHTS[backends[vote.backend].kind]:g}/({FUSION_K}+{vote.position}) "
        f"from {backends[vote.backend].name}"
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
    """The first row for a link stays, and gains the later ones' sources and missing details."""
    key = identity(row.url)
    if (first := merged.setdefault(key, row)) is not row:
        merged[key] = replace(
            first,
            sources=tuple(dict.fromkeys(first.sources + row.sources)),
            snippet=first.snippet or row.snippet,
            published=first.published or row.published,
        )
    return key
