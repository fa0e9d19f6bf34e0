"""One attempt at one backend: the cache, its rest, its turn, the exchanges, and masking."""

import asyncio
import hashlib
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from engine import http
from engine.addresses import parse_proxy, parse_searxng, proxies_in
from engine.backends import Backend
from engine.errors import UsageError
from engine.mask import Mask, carried_by, login_secrets, without_masked_links
from engine.model import Attempt, Exchange, Phase, Query, Reading, Request, Verdict
from engine.secrets import tidy
from engine.setup import BRAVE_KEY, PROXY_PASSWORD, SEARXNG_URL, TAVILY_KEY, Secret, Setup
from engine.store.cache import Cache
from engine.store.health import Health, Rest
from engine.threads import in_thread

MOST_EXCHANGES = 5

Report = Callable[[Attempt], None]


@dataclass(frozen=True)
class Options:
    fresh: bool = False  # do not answer from the cache
    private: bool = False  # store no query, result or reply
    history: bool = True
    public: bool = False  # this once, ask public services although a SearXNG is set


class Asker:
    def __init__(self, health: Health, cache: Cache, longest_wait: float) -> None:
        self._health = health
        self._cache = cache
        self._longest_wait = longest_wait

    async def ask(
        self,
        backend: Backend,
        query: Query,
        setup: Setup,
        options: Options,
        report: Report = lambda _: None,
    ) -> Attempt:
        """`report` hears of each change, the last included, before anything slow is stored."""
        attempt = Attempt(backend.id, query, skipped("pending", ""), ignored=backend.ignored(query))

        def tell(attempt: Attempt) -> Attempt:
            report(attempt)
            return attempt

        if obstacle := _obstacle(backend, query, setup):
            return tell(replace(attempt, reading=obstacle, ignored=()))
        setup = _tidied(backend, setup)
        account = account_of(backend, setup)
        key = _cache_key(backend, backend.request(query, setup), account)
        gives_up = time.monotonic() + self._longest_wait
        while True:  # during a wait, another search may fill the cache or begin a rest
            if not options.fresh and (stored := await self._cache.get(key)):
                reading = without_masked_links(await in_thread(read_safely, backend, stored[-1]))
                if reading.verdict.answered:
                    return tell(replace(attempt, reading=reading, exchanges=stored, cached=True))
            rest, quirk = await self._health.standing(account)
            if rest:
                return tell(replace(attempt, reading=_resting(rest), rest_until=rest.until))
            wait = backend.pace and await self._health.take_turn(backend.provider, backend.pace)
            if not wait:
                break
            if time.monotonic() + wait > gives_up:
                cause = "Other searches were ahead, and its turn did not come in time."
                return tell(replace(attempt, reading=skipped("no-turn", cause, "Search again.")))
            tell(replace(attempt, phase=Phase.WAITING))
            await asyncio.sleep(wait)

        request = backend.request(query, replace(setup, quirk=quirk))
        secrets = _secrets(backend, setup)
        asked = Mask(secrets).exchange(Exchange(request, started=time.time()))
        tell(replace(attempt, phase=Phase.ASKING, exchanges=(asked,)))
        exchanges, reading = await _converse(backend, request, _route(backend, setup), secrets)
        attempt = replace(attempt, reading=reading, exchanges=exchanges)
        if reading.verdict.answered:
            tell(attempt)
            if not options.private:
                await self._cache.put(key, query.text, exchanges)
        return tell(replace(attempt, rest_until=await self._health.record(account, reading)))


def skipped(rule: str, cause: str, remedy: str = "") -> Reading:
    return Reading(Verdict.SKIPPED, rule, cause, remedy)


def needed_by(backends: Iterable[Backend], setup: Setup) -> list[Secret]:
    """Their own secrets, and the password of the proxy that they go through."""
    own = [each.needs for each in backends if each.needs]
    return [*own, PROXY_PASSWORD] if setup.settings.proxy else own


def account_of(backend: Backend, setup: Setup) -> str:
    """Changes with the key, the address or the proxy, which is how such a change ends a rest."""
    secret = setup.secrets.get(backend.needs, "").strip() if backend.needs else ""
    # Too short to confirm a guess at a password, and long enough to tell accounts apart.
    digest = hashlib.sha256(ascii((secret, setup.settings.proxy)).encode()).hexdigest()[:6]
    return f"{backend.provider}:{digest}"


def masked(
    backend: Backend, exchanges: list[Exchange], reading: Reading, secrets: list[str]
) -> tuple[tuple[Exchange, ...], Reading]:
    """The one place where secrets are taken out. All that shows, stores or exports starts here."""
    mask = Mask(secrets + [secret for each in exchanges for secret in carried_by(each)])
    shown = tuple(map(mask.exchange, exchanges))
    if shown[-1] != exchanges[-1]:
        # A quotation may end in the middle of a secret, so quote from the masked reply.
        again = read_safely(backend, shown[-1])
        reading = again if again.verdict is reading.verdict else replace(reading, evidence="")
    return shown, without_masked_links(mask.value(replace(reading, follow_up=None)))


async def _converse(
    backend: Backend, request: Request, route: http.Route, secrets: list[str]
) -> tuple[tuple[Exchange, ...], Reading]:
    exchanges: list[Exchange] = []
    ends = time.monotonic() + backend.deadline

    def digest() -> Request | tuple[tuple[Exchange, ...], Reading]:
        reading = read_safely(backend, exchanges[-1])
        if reading.follow_up and len(exchanges) < MOST_EXCHANGES:
            return reading.follow_up
        return masked(backend, exchanges, reading, secrets)

    while True:
        exchanges.append(await http.send(request, route, ends - time.monotonic()))
        step = await in_thread(digest)
        if not isinstance(step, Request):
            return step
        request = step


def read_safely(backend: Backend, exchange: Exchange) -> Reading:
    try:
        return backend.read(exchange)
    except Exception as error:  # a fault in one reader must not end the search
        cause = f"Seekpane's reader failed on this reply ({type(error).__name__})."
        return Reading(Verdict.UNREADABLE, "reader-failed", cause, "Export it and report a bug.")


def _obstacle(backend: Backend, query: Query, setup: Setup) -> Reading | None:
    needs = backend.needs
    if backend.id in setup.settings.backends_off:
        return skipped("switched-off", "It is switched off.", "Switch it on in Settings.")
    if needs and needs not in setup.configured:
        remedy = f"Add it in Settings, or set {needs.variable}."
        return skipped("not-set-up", f"It needs a {needs.label}.", remedy)
    for secret in needed_by([backend], setup):
        if setup.is_locked(secret):
            cause = f"The keyring did not give up the {secret.label}."
            remedy = f"Unlock the keyring, store it again, or set {secret.variable}."
            return Reading(Verdict.LOCKED, "keyring-locked", cause, remedy)
    if len(query.text) > backend.longest_query or len(query.text.split()) > backend.most_words:
        limit = f"{backend.longest_query:,} characters"
        if backend.most_words < backend.longest_query:
            limit += f" and {backend.most_words} words"
        return skipped("query-too-long", f"It takes at most {limit}.", "Shorten the query.")
    try:
        _tidied(backend, setup)
    except UsageError as error:  # only a value from the environment is unchecked until now
        verdict = Verdict.NETWORK if needs is SEARXNG_URL else Verdict.AUTH
        return Reading(verdict, "bad-setting", str(error), f"See {needs and needs.variable}.")
    return None


def _tidied(backend: Backend, setup: Setup) -> Setup:
    if not (needs := backend.needs):
        return setup
    return replace(setup, secrets={**setup.secrets, needs: tidy(needs, setup.secrets[needs])})


def _resting(rest: Rest) -> Reading:
    why = "as it asked" if rest.after.answered else f"after its last reply ({rest.after.words})"
    until = time.strftime("%H:%M:%S", time.localtime(rest.until))
    cause = f"It is resting {why} until {until}."
    return Reading(Verdict.RESTING, "resting", cause, "Wait, or use another backend.")


def _route(backend: Backend, setup: Setup) -> http.Route:
    proxy = parse_proxy(setup.settings.proxy) if setup.settings.proxy else None
    if proxy:
        proxy = proxy._replace(password=setup.secrets.get(PROXY_PASSWORD, ""))
    return http.Route(proxy, setup.settings.ca_file if backend.needs is SEARXNG_URL else "")


def _secrets(backend: Backend, setup: Setup) -> list[str]:
    """A password may be a common word, so it is hidden only from those who were sent it."""
    found = [setup.secrets.get(key, "").strip() for key in (TAVILY_KEY, BRAVE_KEY)]
    logins = [_route(backend, setup).proxy, *proxies_in(setup.env)]
    if backend.needs is SEARXNG_URL:
        logins.append(parse_searxng(setup.secrets[SEARXNG_URL]))
    return found + [s for each in logins if each for s in login_secrets(each.user, each.password)]


def _cache_key(backend: Backend, request: Request, account: str) -> str:
    shown = Mask([]).exchange(Exchange(request)).request  # the account stands in for the secret
    parts = (backend.id, account, shown.method, shown.url, shown.headers, shown.body)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
