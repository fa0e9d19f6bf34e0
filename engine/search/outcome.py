"""What a set of attempts amounts to: the rows, the status, and whether there is more."""

from dataclasses import replace

from engine.base.links import site_of
from engine.config.snapshot import Config
from engine.model.outcome import Outcome, Phase, Status, Summary
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Pairs
from engine.search import merge
from engine.search.message import failures, message, summarise
from engine.search.site_rules import with_site_rules
from engine.sources.backend import Kind
from engine.sources.catalog import Catalog

CANCELLED = Reading(Verdict.SKIPPED, "cancelled", "The search was cancelled.")


def conclude(outcome: Outcome, catalog: Catalog, config: Config) -> Outcome:
    """Fill in all that follows from an outcome's attempts."""
    ended = [each for each in outcome.attempts if each.phase is Phase.DONE]
    web = [each for each in ended if catalog.lookup(each.backend).kind is Kind.WEB]
    rows = tuple(merge.merge(outcome.plan, ended, catalog, outcome.pages))
    if outcome.query.type == "news":  # not every service names the publisher
        rows = tuple(replace(each, publisher=each.publisher or site_of(each.url)) for each in rows)
    answer = next((each.reading.answer for each in web + ended if each.reading.answer), None)
    picked = outcome.plan not in ("auto", "all")
    # Only these may say that nothing matched. An encyclopedia cannot speak for the web.
    judges = [e for e in ended if not catalog.lookup(e.backend).instant_answer] if picked else web
    # A specialist is in Auto only because the user listed it, so its rows are what they wanted.
    chosen = [each for each in ended if catalog.lookup(each.backend).kind is Kind.SPECIALIST]
    judges = judges or chosen
    picked = picked or any(each.reading.results for each in chosen) or bool(chosen and not web)
    if rows or answer:
        status = Status.DEGRADED if failures(outcome, catalog) else Status.OK
    elif any(each.verdict is Verdict.EMPTY for each in judges):
        status = Status.EMPTY
    else:
        status = Status.UNAVAILABLE
    web_searched = any(each.verdict.answered for each in web)
    web_found = any(each.verdict is Verdict.RESULTS for each in web)
    outcome = replace(
        outcome,
        ranked=rows,
        answer=outcome.calculated or answer,
        status=status,
        web_searched=web_searched,
        reference_only=bool(outcome.done and (rows or answer) and not (web_found or picked)),
        has_more=bool(cursors(outcome, catalog)) or _holds_rows(outcome, catalog),
    )
    outcome = with_site_rules(outcome, config)
    if not outcome.done:
        return replace(outcome, message="", summary=Summary())
    outcome = replace(outcome, summary=summarise(outcome, catalog, config))
    return replace(outcome, message=message(outcome))


def cursors(outcome: Outcome, catalog: Catalog) -> dict[str, Pairs]:
    """Where each listed backend's next page begins. One that only repeats itself has none."""
    found: dict[str, Pairs] = {}
    seen: set[tuple[str, str]] = set()
    shown = {each.backend for each in merge.listed(outcome.plan, outcome.attempts, catalog)}
    for attempt in outcome.attempts:
        if attempt.backend in shown and attempt.verdict.answered:
            links = {(attempt.backend, row.identity) for row in attempt.reading.results}
            found[attempt.backend] = attempt.reading.next_page if links - seen else ()
            seen |= links
    return {backend: cursor for backend, cursor in found.items() if cursor and backend in catalog}


def cancelled(outcome: Outcome) -> Outcome:
    """The last snapshot of a search that was stopped. It stays not `done`: it has no status."""
    attempts = (
        each if each.phase is Phase.DONE else replace(each, reading=CANCELLED, phase=Phase.DONE)
        for each in outcome.attempts
    )
    return replace(outcome, attempts=tuple(attempts))


def _holds_rows(outcome: Outcome, catalog: Catalog) -> bool:
    shown = merge.listed(outcome.plan, outcome.attempts, catalog)
    return outcome.pages == 1 and any(
        merge.holds_back(outcome.plan, each, catalog.lookup(each.backend)) for each in shown
    )
