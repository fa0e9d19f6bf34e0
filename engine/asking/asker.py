"""Sends one request when its turn has come, unless the cache or a rest makes that needless.

It knows nothing of backends: it takes a request, a reader and a policy.
"""

import asyncio
import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from engine.asking.masking import Reader, masked, read_safely, without_masked_links
from engine.base.errors import SeekpaneError
from engine.base.remedies import TRY_NOW
from engine.base.threads import in_thread
from engine.model.outcome import Attempt, Phase
from engine.model.reading import Reading, Verdict, skipped
from engine.net.exchange import Exchange, Request
from engine.net.mask import Mask
from engine.net.transport import Route, Transport
from engine.store.cache import Cache
from engine.store.rests import Rest, Rests

MOST_EXCHANGES = 5  # for one attempt, with its redirects

Report = Callable[[Attempt], None]


@dataclass(frozen=True, kw_only=True, repr=False)
class Policy:
    """How one request is to be treated."""

    deadline: float  # seconds, for all its exchanges
    route: Route
    account: str  # whose rests apply: a provider, with the key and the proxy in use
    provider: str = ""  # whose pace applies
    pace: float = 0
    secrets: tuple[str, ...] = ()  # to be masked
    carriers: frozenset[str] = frozenset()  # the headers and fields that hold a key
    read_cache: bool = False
    # Called once the reply has come, because the user may have gone private in the meantime.
    may_cache: Callable[[], bool] = lambda: False


@dataclass(eq=False, repr=False)
class Asker:
    _transport: Transport
    _rests: Rests
    _cache: Cache
    _longest_wait: float

    async def ask(
        self,
        attempt: Attempt,
        request_for: Callable[[str], Request],
        reader: Reader,
        policy: Policy,
        report: Report,
    ) -> Attempt:
        """Fills in `attempt`. `request_for` is given what is known of the server's quirks.

        `report` hears of each change, and of an answer before that has been stored.
        """
        mask = Mask(policy.secrets, policy.carriers)
        request = request_for("")
        shown = mask.exchange(Exchange(request))
        key = _cache_key(attempt.backend, shown, policy)
        began, gives_up = time.time(), time.monotonic() + self._longest_wait
        while True:  # during a wait, another search may fill the cache or begin a rest
            if policy.read_cache and (stored := await self._cache.get(key)):
                reading = without_masked_links(await in_thread(read_safely, reader, stored[-1]))
                if reading.verdict.answered:
                    return replace(attempt, reading=reading, exchanges=stored, cached=True)
            rest, quirk = await self._rests.standing(policy.account)
            if rest and not (rest.after.answered and rest.until - began < self._longest_wait):
                return replace(attempt, reading=resting(rest), rest_until=rest.until)
            if rest:  # a short pause that came with results, as Brave asks for, is waited out
                wait = max(rest.until - time.time(), 0.01)
            else:
                wait = policy.pace and await self._rests.take_turn(policy.provider, policy.pace)
            if not wait:
                break
            if time.monotonic() + wait > gives_up:
                cause = "Other searches were ahead, and its turn did not come in time."
                return replace(attempt, reading=skipped("no-turn", cause, "Search again."))
            report(replace(attempt, phase=Phase.WAITING))
            await asyncio.sleep(wait)

        if quirk:
            request = request_for(quirk)
            shown = mask.exchange(Exchange(request))
        unanswered = replace(shown, started=time.time())
        report(replace(attempt, phase=Phase.ASKING, exchanges=(unanswered,)))
        exchanges, reading = await self._send_and_read(request, reader, policy)
        attempt = replace(attempt, reading=reading, exchanges=exchanges)
        if reading.verdict.answered:
            report(attempt)
            await asyncio.sleep(0)  # let the window show the rows before they are stored
            if policy.may_cache() and not reading.cut_off:
                query = attempt.query.text if attempt.query else ""
                await self._cache.put(key, query, exchanges, began, policy.may_cache)
        return replace(attempt, rest_until=await self._rests.record(policy.account, reading))

    async def connect_early(self, request: Request, policy: Policy) -> None:
        if not (await self._rests.standing(policy.account)).rest:
            await self._transport.connect_early(request.url, policy.route)

    async def send_once(self, request: Request, policy: Policy) -> Exchange:
        """One unmasked exchange when its turn has come, with no cache, rest or redirect."""
        gives_up = time.monotonic() + self._longest_wait
        while wait := policy.pace and await self._rests.take_turn(policy.provider, policy.pace):
            if time.monotonic() + wait > gives_up:
                raise SeekpaneError("Other searches were ahead, so nothing was sent. Try again.")
            await asyncio.sleep(wait)
        # On a new connection: after a kept one that was dropped, it might be sent a second time.
        route = replace(policy.route, purpose="")
        return await self._transport.send(request, route, policy.deadline)

    async def _send_and_read(
        self, request: Request, reader: Reader, policy: Policy
    ) -> tuple[tuple[Exchange, ...], Reading]:
        """Sends the request, and each follow-up that its reader asks for."""
        exchanges: list[Exchange] = []
        ends = time.monotonic() + policy.deadline

        def read_last() -> Request | tuple[tuple[Exchange, ...], Reading]:
            reading = read_safely(reader, exchanges[-1])
            if reading.follow_up and len(exchanges) < MOST_EXCHANGES:
                return reading.follow_up
            return masked(reader, exchanges, reading, policy.secrets, policy.carriers)

        while True:
            exchanges.append(
                await self._transport.send(request, policy.route, ends - time.monotonic())
            )
            step = await in_thread(read_last)
            if not isinstance(step, Request):
                return step
            request = step


def resting(rest: Rest) -> Reading:
    why = "as it asked" if rest.after.answered else f"after its last reply ({rest.after.words})"
    until = datetime.fromtimestamp(rest.until)
    days = (until.date() - datetime.now().date()).days
    day = "" if days < 1 else "tomorrow at " if days == 1 else f"{until:%Y-%m-%d} at "
    cause = f"It is resting {why} until {day}{until:%H:%M:%S}."
    return Reading(Verdict.RESTING, "resting", cause, TRY_NOW)


def _cache_key(backend: str, shown: Exchange, policy: Policy) -> str:
    """The cache key. The request's API key is masked, so the account stands in for it."""
    request = shown.request
    parts = (backend, policy.account, request.method, request.url, request.headers, request.body)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
