"""The sentences that sum a search up."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.base.remedies import SWITCH_ON, by_setting, how_to_accept
from engine.base.text import counted
from engine.config.snapshot import Config
from engine.model.outcome import Attempt, Outcome, Status
from engine.model.reading import Verdict
from engine.model.result import Result
from engine.sources.backend import Kind
from engine.sources.catalog import Catalog

REFERENCE_ONLY = "Web search unavailable; reference results only."
WEB_EMPTY = "Nothing matched on the web; reference results only."

_WITHHELD = "Public services were not asked, because `public-fallback` is off."
# These faults show that something on the way answered, or that the settings are wrong.
_NOT_OFFLINE = ("proxy", "proxy-variable", "tls", "ca-file", "cut-off", "bad-setting")


def headline(outcome: Outcome) -> str:
    answer = " and an answer" if outcome.answer else ""
    hidden = f", {outcome.hidden} hidden by your site rules" if outcome.hidden else ""
    return f"{counted(len(outcome.results), 'result')}{answer}{hidden}."


def with_results(outcome: Outcome, results: tuple[Result, ...], hidden: int) -> Outcome:
    """The outcome with other results, and with the count in its message to match."""
    changed = replace(outcome, results=results, hidden=hidden)
    if not outcome.message.startswith(old := headline(outcome)):
        return changed
    return replace(changed, message=headline(changed) + outcome.message.removeprefix(old))


def failures(outcome: Outcome, catalog: Catalog) -> list[Attempt]:
    """The backends whose last attempt failed or was cut off, but for instant answers."""
    failed = (each for each in outcome.latest if each.fell_short)
    return [each for each in failed if not catalog.lookup(each.backend).instant_answer]


def message(outcome: Outcome, catalog: Catalog, config: Config) -> str:
    """A headline, then a line for each cause, then the remedy."""
    failed = _causes(failures(outcome, catalog))
    if outcome.reference_only and outcome.web_searched:
        lines = [WEB_EMPTY, *failed]
    elif outcome.reference_only:
        web = [each for each in outcome.attempts if catalog.lookup(each.backend).kind is Kind.WEB]
        lines = [REFERENCE_ONLY, *(_causes(web) or ["No web backend is on."])]
        lines += _remedy(outcome, catalog, config)
    elif outcome.status is Status.EMPTY:
        lines = [f"Nothing matched “{outcome.query.text}”. Try fewer or other words.", *failed]
    elif outcome.query.type != "web" and not outcome.attempts:
        lines = [f"No source of {outcome.query.type} is set up."]
        lines += _sources_of(outcome, catalog, config)
    elif outcome.status is Status.UNAVAILABLE:
        offline = _seems_offline(outcome.attempts, catalog)
        why = ": this computer seems to be offline" if offline else ""
        lines = [f"Search unavailable{why}."]
        lines += _causes(outcome.attempts) or [f"No backend is on. Switch one on {SWITCH_ON}."]
        lines += [] if offline else _remedy(outcome, catalog, config)
    else:
        lines = [headline(outcome), *failed]
    return "\n".join(lines)


def _sources_of(outcome: Outcome, catalog: Catalog, config: Config) -> Iterator[str]:
    """What would give a source for this type of result."""
    able = [each for each in catalog.values() if outcome.query.type in each.types]
    for backend in able:
        if backend.id in config.settings.backends_off:
            yield f"Switch {backend.name} on {SWITCH_ON}."
        elif backend.consent:
            yield f"{backend.name} needs no key. {backend.consent} {how_to_accept(backend.id)}"
    if keys := [each.needs for each in able if each.needs and each.needs not in config.configured]:
        named = ", a ".join(each.label for each in keys)
        yield f"Any of these would give one: a {named}. Add it {by_setting(keys[0].key)}."
    if outcome.public_withheld:
        yield _WITHHELD


def _causes(attempts: Sequence[Attempt]) -> list[str]:
    """Each attempt's message, behind its backend's name unless it begins with that."""
    said = ((each.name, each.reading.message) for each in attempts)
    return [
        text if text.startswith((f"{name} ", f"{name}'s ")) else f"{name}: {text}"
        for name, text in said
    ]


def _seems_offline(attempts: Sequence[Attempt], catalog: Catalog) -> bool:
    public = [e for e in attempts if e.exchanges and not catalog.lookup(e.backend).own_server]
    return bool(public) and all(
        each.verdict is Verdict.NETWORK and each.reading.rule not in _NOT_OFFLINE for each in public
    )


def _remedy(outcome: Outcome, catalog: Catalog, config: Config) -> list[str]:
    lines = [_WITHHELD] if outcome.public_withheld else []
    wanted = (
        each.needs
        for each in catalog.values()
        if each.recommended and each.needs and outcome.query.type in each.types
    )
    if unset := [each for each in wanted if each not in config.configured]:
        named = " or ".join(f"a {each.label} ({each.variable})" for each in unset)
        lines.append(f"For a steadier search, add {named} {by_setting(unset[0].key)}.")
    return lines
