"""When a plan asks each of its backends."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from engine.model.outcome import Attempt, Phase
from engine.model.reading import BY_STRUCTURE, PARTLY_READ, Verdict
from engine.sources.backend import Backend, Kind

ENOUGH = 3  # with fewer results from the web, Auto tops up from the reference backends


@dataclass(frozen=True)
class Timeouts:
    """How long a search waits, in seconds."""

    hedge: float = 4  # for a silent backend, before the next is started beside it
    turn: float = 7  # for a turn at a paced provider
    keyring: float = 5  # for the keyring to give up a secret
    straggler: float = 1.5  # for an instant answer, once the web has given enough
    top_up_at: float = 14  # for the web, before the reference backends are started beside it
    last_start: float = 16  # until the last web backend is started
    whole: float = 19.5  # for the whole search


class Run(Protocol):
    """What a plan may do with a search in progress."""

    @property
    def elapsed(self) -> float: ...
    def start(self, backend: Backend) -> None: ...
    def stop(self, backend: Backend, patience: float) -> None: ...
    def attempt(self, backend: Backend) -> Attempt | None: ...
    def sent_at(self, backend: Backend) -> float | None: ...
    def web_links(self) -> int: ...
    async def changed(self, timeout: float | None = None) -> None: ...
    async def settled(self) -> None: ...


async def at_once(run: Run, backends: Sequence[Backend]) -> None:
    for backend in backends:
        run.start(backend)
    await run.settled()


async def auto(run: Run, backends: Sequence[Backend], timeouts: Timeouts) -> None:
    """The web backends in turn, and then the reference ones if the web gave little."""
    web = [each for each in backends if not each.is_reference]
    reference = [each for each in backends if each.is_reference]
    # However many are silent, the last must still get its turn in time.
    turns = sum(not _stood_in_for(each, web) for each in web)
    timeouts = replace(timeouts, hedge=min(timeouts.hedge, timeouts.last_start / max(turns - 1, 1)))

    def top_up() -> None:
        for backend in reference:
            if not run.attempt(backend):
                run.start(backend)

    _advance(run, web, timeouts)
    if not any(each.needs or each.file for each in backends):  # those give their own answers
        for backend in reference:
            if backend.instant_answer:
                run.start(backend)
    await _ask_in_turn(run, web, timeouts, top_up)
    # A query that a company's wiki has answered is not passed on to an encyclopedia.
    specialists = (run.attempt(each) for each in web if each.kind is Kind.SPECIALIST)
    if run.web_links() < ENOUGH and not any(each and each.reading.results for each in specialists):
        top_up()
        await run.settled()
        return
    try:
        await asyncio.wait_for(run.settled(), timeouts.straggler)
    except TimeoutError:
        for backend in reference:
            run.stop(backend, timeouts.straggler)


async def _ask_in_turn(
    run: Run, web: Sequence[Backend], timeouts: Timeouts, running_late: Callable[[], None]
) -> None:
    while (pause := _advance(run, web, timeouts)) is not None:
        if run.elapsed >= timeouts.top_up_at:
            running_late()
        else:
            pause = min(pause, timeouts.top_up_at - run.elapsed)
        await run.changed(pause)


def _advance(run: Run, web: Sequence[Backend], timeouts: Timeouts) -> float | None:
    """Start or stop what is due. Returns the longest pause, or None when no more is to be done."""
    asked = {each: attempt for each in web if (attempt := run.attempt(each))}
    running = [each for each, attempt in asked.items() if attempt.phase is not Phase.DONE]
    ended = {each: attempt for each, attempt in asked.items() if each not in running}
    # After part of a reply, the next is asked. But what a company's wiki has answered stays there.
    linked = any(
        attempt.reading.results and (not attempt.fell_short or each.kind is Kind.SPECIALIST)
        for each, attempt in ended.items()
    )
    empty = [
        web.index(each)
        for each, attempt in ended.items()
        if attempt.verdict is Verdict.EMPTY and each.kind is Kind.WEB
    ]
    if linked or empty:
        # A later backend's "nothing matched" does not overrule an earlier one that may yet answer.
        awaited = [] if linked else [each for each in running if web.index(each) < min(empty)]
        for backend in running:
            if backend not in awaited:
                run.stop(backend, timeouts.hedge)
        return timeouts.whole if awaited else None
    following = next((each for each in web if each not in asked and _is_due(each, web, run)), None)
    if following is None:
        return timeouts.whole if running else None
    pause = 0.0
    for backend in running:
        sent = run.sent_at(backend)
        pause = max(pause, timeouts.whole if sent is None else sent + timeouts.hedge - run.elapsed)
    if pause > 0:
        return pause
    run.start(following)
    return timeouts.whole


def _stood_in_for(backend: Backend, backends: Sequence[Backend]) -> Backend | None:
    return next((each for each in backends if each.id == backend.stands_in_for), None)


def _is_due(backend: Backend, web: Sequence[Backend], run: Run) -> bool:
    """Whether it may start. A stand-in helps only if its original's reply was unreadable."""
    if not (original := _stood_in_for(backend, web)):
        return True
    if not (attempt := run.attempt(original)):
        return False
    return attempt.verdict is Verdict.UNREADABLE or attempt.reading.rule in (
        PARTLY_READ,
        BY_STRUCTURE,
    )
