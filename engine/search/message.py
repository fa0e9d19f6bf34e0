"""The sentences that sum a search up."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.base.messages import Message
from engine.base.remedies import ALLOW_PUBLIC, accept_terms, by_setting, switch_on
from engine.base.text import counted
from engine.config.snapshot import Config
from engine.model.outcome import Attempt, Outcome, Status, Summary
from engine.model.reading import Verdict
from engine.model.result import Result
from engine.sources.backend import Kind
from engine.sources.catalog import Catalog

REFERENCE_ONLY = "Web search unavailable; reference results only."
WEB_EMPTY = "Nothing matched on the web; reference results only."

# These faults show that something on the way answered, or that the settings are wrong.
_NOT_OFFLINE = ("proxy", "proxy-variable", "tls", "ca-file", "cut-off", "bad-setting")


def headline(outcome: Outcome) -> str:
    answer = " and an answer" if outcome.answer else ""
    hidden = f", {outcome.hidden} hidden by your site rules" if outcome.hidden else ""
    return f"{counted(len(outcome.results), 'result')}{answer}{hidden}."


def with_results(outcome: Outcome, results: tuple[Result, ...], hidden: int) -> Outcome:
    """The outcome with other results, and with the count in its message to match."""
    changed = replace(outcome, results=results, hidden=hidden)
    if outcome.summary.heading or not outcome.done:
        return changed
    return replace(changed, message=message(changed))


def failures(outcome: Outcome, catalog: Catalog) -> list[Attempt]:
    """The backends whose last attempt failed or was cut off, but for instant answers."""
    failed = (each for each in outcome.latest if each.fell_short)
    return [each for each in failed if not catalog.lookup(each.backend).instant_answer]


def first_line(outcome: Outcome) -> str:
    return f"{outcome.summary.heading or headline(outcome)} {outcome.summary.hint}".strip()


def message(outcome: Outcome) -> str:
    """The command line's wording: a headline, a line for each cause, then the advice."""
    return "\n".join([first_line(outcome), *outcome.summary.lines()])


def summarise(outcome: Outcome, catalog: Catalog, config: Config) -> Summary:
    failed = _causes(failures(outcome, catalog))
    if outcome.reference_only and outcome.web_searched:
        return Summary(WEB_EMPTY, causes=failed)
    if outcome.reference_only:
        web = [each for each in outcome.attempts if catalog.lookup(each.backend).kind is Kind.WEB]
        advice = [] if web else ["No web backend is on."]
        advice += _remedies(outcome, catalog, config)
        return Summary(REFERENCE_ONLY, "", _causes(web), tuple(advice))
    if outcome.status is Status.EMPTY:
        heading = f"Nothing matched “{outcome.query.text}”."
        return Summary(heading, "Try fewer or other words.", failed)
    if outcome.query.type != "web" and not outcome.attempts:
        heading = f"No source of {outcome.query.type} is set up."
        return Summary(heading, advice=tuple(_sources_of(outcome, catalog, config)))
    if outcome.status is not Status.UNAVAILABLE:
        return Summary(causes=failed)
    causes = _causes(outcome.attempts)
    if _seems_offline(outcome.attempts, catalog):
        return Summary("Search unavailable: this computer seems to be offline.", causes=causes)
    advice = [] if causes else [Message("No backend is on.", switch_on("one"))]
    advice += _remedies(outcome, catalog, config)
    return Summary("Search unavailable.", "", causes, tuple(advice))


def _sources_of(outcome: Outcome, catalog: Catalog, config: Config) -> Iterator[str]:
    """What would give a source for this type of result."""
    able = [each for each in catalog.values() if outcome.query.type in each.types]
    for backend in able:
        if backend.id in config.settings.backends_off:
            yield switch_on(backend.name)
        elif backend.consent:
            yield Message(
                f"{backend.name} needs no key.", backend.consent, accept_terms(backend.id)
            )
    if keys := [each.needs for each in able if each.needs and each.needs not in config.configured]:
        named = " or ".join(each.label for each in keys)
        yield by_setting(f"A source also comes with your {named}. Add it", keys[0].key)
    if outcome.public_withheld:
        yield ALLOW_PUBLIC


def _causes(attempts: Sequence[Attempt]) -> tuple[tuple[str, str], ...]:
    return tuple((each.name, each.reading.message) for each in attempts)


def _seems_offline(attempts: Sequence[Attempt], catalog: Catalog) -> bool:
    public = [e for e in attempts if e.exchanges and not catalog.lookup(e.backend).own_server]
    return bool(public) and all(
        each.verdict is Verdict.NETWORK and each.reading.rule not in _NOT_OFFLINE for each in public
    )


def _remedies(outcome: Outcome, catalog: Catalog, config: Config) -> Iterator[str]:
    if outcome.public_withheld:
        yield ALLOW_PUBLIC
    if outcome.attempts and all(catalog.lookup(each.backend).file for each in outcome.attempts):
        return  # no other service can stand in for the user's own source
    wanted = (
        each.needs
        for each in catalog.values()
        if each.recommended and each.needs and outcome.query.type in each.types
    )
    if unset := [each for each in wanted if each not in config.configured]:
        named = " or ".join(f"a {each.label} ({each.variable})" for each in unset)
        yield by_setting(f"For a steadier search, add {named}", unset[0].key)
