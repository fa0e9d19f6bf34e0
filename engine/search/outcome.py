"""What a set of attempts amounts to, and how to say it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.backends import Backend, Kind
from engine.links import identity
from engine.model import Attempt, Outcome, Pairs, Phase, Reading, Status, Verdict
from engine.search import merge
from engine.search.plans import INSTANT
from engine.setup import SEARXNG_URL, TAVILY_KEY, Setup
from engine.text import counted

REFERENCE_ONLY = "Web search unavailable; reference results only."
CANCELLED = Reading(Verdict.SKIPPED, "cancelled", "The search was cancelled.")
# These faults show that something on the way answered, or that the settings are wrong.
_NOT_OFFLINE = ("proxy", "tls", "ca-file", "cut-off", "bad-setting")


def conclude(outcome: Outcome, backends: Mapping[str, Backend], setup: Setup) -> Outcome:
    """Fill in all that follows from an outcome's attempts."""
    ended = [each for each in outcome.attempts if each.phase is Phase.DONE]
    web = [each for each in ended if backends[each.backend].kind is Kind.WEB]
    rows = merge.merge(outcome.plan, ended, backends, outcome.pages)
    results = merge.apply_site_rules(rows, setup.settings)
    answer = next((each.reading.answer for each in web + ended if each.reading.answer), None)
    picked = outcome.plan in backends
    # Most queries have no instant answer, so its word settles nothing either way.
    telling = [each for each in ended if each.backend != INSTANT]
    if rows or answer:
        status = Status.DEGRADED if _failures(telling) else Status.OK
    elif any(each.verdict is Verdict.EMPTY for each in (telling if picked else web)):
        status = Status.EMPTY
    else:
        status = Status.UNAVAILABLE
    web_searched = any(each.verdict.answered for each in web)
    outcome = replace(
        outcome,
        results=results,
        answer=answer,
        status=status,
        web_searched=web_searched,
        reference_only=bool(outcome.done and (rows or answer) and not (web_searched or picked)),
        hidden=len(rows) - len(results),
        has_more=bool(cursors(outcome, backends)) or _holds_rows(outcome, backends),
    )
    return replace(outcome, message=_message(outcome, backends, setup) if outcome.done else "")


def cursors(outcome: Outcome, backends: Mapping[str, Backend]) -> dict[str, Pairs]:
    """Where each listed backend's next page begins. One that only repeats itself has none."""
    found: dict[str, Pairs] = {}
    seen: set[tuple[str, str]] = set()
    shown = {each.backend for each in merge.listed(outcome.plan, outcome.attempts, backends)}
    for attempt in outcome.attempts:
        if attempt.backend in shown and attempt.verdict.answered:
            links = {(attempt.backend, identity(row.url)) for row in attempt.reading.results}
            found[attempt.backend] = attempt.reading.next_page if links - seen else ()
            seen |= links
    return {backend: cursor for backend, cursor in found.items() if cursor}


def latest(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Each backend's last attempt."""
    return list({attempt.backend: attempt for attempt in attempts}.values())


def cancelled(outcome: Outcome) -> Outcome:
    """The last snapshot of a search that was stopped. It stays not `done`: it has no status."""
    attempts = (
        each if each.phase is Phase.DONE else replace(each, reading=CANCELLED, phase=Phase.DONE)
        for each in outcome.attempts
    )
    return replace(outcome, attempts=tuple(attempts))


def headline(outcome: Outcome) -> str:
    parts = [counted(len(outcome.results), "result")] + ["an answer"] * bool(outcome.answer)
    hidden = f", {outcome.hidden} hidden by your site rules" if outcome.hidden else ""
    return f"{' and '.join(parts)}{hidden}."


def _holds_rows(outcome: Outcome, backends: Mapping[str, Backend]) -> bool:
    shown = merge.listed(outcome.plan, outcome.attempts, backends)
    return outcome.pages == 1 and any(
        merge.holds_back(outcome.plan, each, backends[each.backend]) for each in shown
    )


def _failures(attempts: Sequence[Attempt]) -> list[Attempt]:
    return [each for each in latest(attempts) if each.verdict.failed]


def _message(outcome: Outcome, backends: Mapping[str, Backend], setup: Setup) -> str:
    """A headline, then a line for each cause, then the remedy."""

    def causes(attempts: Sequence[Attempt]) -> list[str]:
        said = ((backends[each.backend].name, each.reading.message) for each in attempts)
        return [
            text if text.startswith((f"{name} ", f"{name}'s ")) else f"{name}: {text}"
            for name, text in said
        ]

    failed = causes([each for each in _failures(outcome.attempts) if each.backend != INSTANT])
    if outcome.reference_only:
        web = [each for each in outcome.attempts if backends[each.backend].kind is Kind.WEB]
        lines = [REFERENCE_ONLY, *(causes(web) or ["No web backend is on."])]
        lines += _remedy(outcome, setup)
    elif outcome.status is Status.EMPTY:
        lines = [f"Nothing matched “{outcome.query.text}”. Try fewer or other words.", *failed]
    elif outcome.status is Status.UNAVAILABLE:
        offline = _seems_offline(outcome.attempts, backends)
        lines = [
            "Search unavailable" + (": this computer seems to be offline." if offline else ".")
        ]
        lines += causes(outcome.attempts) or ["No backend is on. Switch one on in Settings."]
        lines += [] if offline else _remedy(outcome, setup)
    else:
        lines = [headline(outcome), *failed]
    return "\n".join(lines)


def _seems_offline(attempts: Sequence[Attempt], backends: Mapping[str, Backend]) -> bool:
    public = [e for e in attempts if e.exchanges and backends[e.backend].needs is not SEARXNG_URL]
    return bool(public) and all(
        each.verdict is Verdict.NETWORK and each.reading.rule not in _NOT_OFFLINE for each in public
    )


def _remedy(outcome: Outcome, setup: Setup) -> list[str]:
    lines = []
    if outcome.public_withheld:
        lines.append("Public services were not asked, because `public-fallback` is off.")
    unset = [each for each in (TAVILY_KEY, SEARXNG_URL) if each not in setup.configured]
    if unset:
        named = " or ".join(f"a {each.label} ({each.variable})" for each in unset)
        lines.append(f"For a steadier search, add {named} in Settings.")
    return lines
