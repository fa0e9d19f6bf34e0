"""Whom a plan asks, and when."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from engine.backends import Backend, Kind
from engine.model import Attempt, Phase, Verdict
from engine.setup import PROXY_PASSWORD, SEARXNG_URL, Setup

ENOUGH = 3  # with fewer results from the web, Auto tops up from the reference backends
INSTANT = "ddg-instant"


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    hedge: float = 4  # before the next backend is started beside a silent one
    turn: float = 7  # for a turn at a paced provider
    keyring: float = 5
    straggler: float = 1.5  # for an instant answer once the web has given enough
    top_up_at: float = 14  # so that the reference backends still have their 5 s
    whole: float = 19.5


class Run(Protocol):
    """What a plan may do with a search in progress."""

    @property
    def elapsed(self) -> float: ...
    def start(self, backend: Backend) -> None: ...
    def stop(self, backend: Backend) -> None: ...
    def attempt(self, backend: Backend) -> Attempt | None: ...
    def sent_at(self, backend: Backend) -> float | None: ...
    def web_links(self) -> int: ...
    async def changed(self, timeout: float | None = None) -> None: ...
    async def settled(self) -> None: ...


def withholds_public(setup: Setup, *, public: bool) -> bool:
    """People run SearXNG for privacy: with one set, Auto asks only what they have set up."""
    return SEARXNG_URL in setup.configured and not (setup.settings.public_fallback or public)


def candidates(
    plan: str, backends: Iterable[Backend], setup: Setup, *, public: bool = False
) -> list[Backend]:
    """Everyone whom the plan may ask, in order."""
    if plan not in ("auto", "all"):
        return [backend for backend in backends if backend.id == plan]
    backends = list(backends)
    keyed = {each.provider for each in backends if each.needs in setup.configured}
    usable = [
        each
        for each in backends
        if each.kind is not Kind.SPECIALIST
        and each.id not in setup.settings.backends_off
        and (each.needs in setup.configured if each.needs else each.provider not in keyed)
    ]
    if plan == "all":
        return [each for each in usable if not _elder(each, usable)]
    private = withholds_public(setup, public=public)
    return [each for each in usable if each.needs or not private]


async def at_once(run: Run, backends: Sequence[Backend]) -> None:
    for backend in backends:
        run.start(backend)
    await run.settled()


async def auto(run: Run, backends: Sequence[Backend], setup: Setup, patience: Patience) -> None:
    web = [each for each in backends if each.kind is Kind.WEB]
    reference = [each for each in backends if each.kind is Kind.REFERENCE]

    def top_up() -> None:
        for backend in reference:
            if not run.attempt(backend):
                run.start(backend)

    _advance(run, web, patience)
    if not setup.configured - {PROXY_PASSWORD}:
        for backend in reference:
            if backend.id == INSTANT:
                run.start(backend)
    await _walk(run, web, patience, top_up)
    if run.web_links() < ENOUGH:
        top_up()
        await run.settled()
        return
    try:
        await asyncio.wait_for(run.settled(), patience.straggler)
    except TimeoutError:
        for backend in reference:
            run.stop(backend)


async def _walk(
    run: Run, web: Sequence[Backend], patience: Patience, running_late: Callable[[], None]
) -> None:
    while (pause := _advance(run, web, patience)) is not None:
        if run.elapsed >= patience.top_up_at:
            running_late()
        else:
            pause = min(pause, patience.top_up_at - run.elapsed)
        await run.changed(pause)


def _advance(run: Run, web: Sequence[Backend], patience: Patience) -> float | None:
    """Start or stop what is due. Returns the longest pause, or None when the walk is over."""
    asked = {each: attempt for each in web if (attempt := run.attempt(each))}
    running = [each for each, attempt in asked.items() if attempt.phase is not Phase.DONE]
    ended = {each: attempt for each, attempt in asked.items() if each not in running}
    linked = any(attempt.reading.results for attempt in ended.values())
    empty = [web.index(each) for each, attempt in ended.items() if attempt.verdict is Verdict.EMPTY]
    if linked or empty:
        # A later backend's "nothing matched" does not overrule an earlier one that may yet answer.
        awaited = [] if linked else [each for each in running if web.index(each) < min(empty)]
        for backend in running:
            if backend not in awaited:
                run.stop(backend)
        return patience.whole if awaited else None
    following = next((each for each in web if each not in asked and _is_due(each, web, run)), None)
    if following is None:
        return patience.whole if running else None
    pause = 0.0
    for backend in running:
        sent = run.sent_at(backend)
        pause = max(pause, patience.whole if sent is None else sent + patience.hedge - run.elapsed)
    if pause > 0:
        return pause
    run.start(following)
    return patience.whole


def _elder(backend: Backend, backends: Sequence[Backend]) -> Backend | None:
    """The provider's first backend, if this is not it."""
    first = next(each for each in backends if each.provider == backend.provider)
    return None if first is backend else first


def _is_due(backend: Backend, web: Sequence[Backend], run: Run) -> bool:
    """A block covers both of a provider's pages, so the second helps only with a changed layout."""
    if not (elder := _elder(backend, web)):
        return True
    attempt = run.attempt(elder)
    return attempt is not None and attempt.verdict is Verdict.UNREADABLE
