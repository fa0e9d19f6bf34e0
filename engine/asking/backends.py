"""Asks a backend: checks that it can be asked, and turns what it declares into a policy."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace

from engine.asking.asker import Asker, Policy, Report
from engine.asking.fetcher import route_for
from engine.asking.log import Log
from engine.base.errors import UsageError
from engine.base.remedies import accept_terms, by_setting, switch_on
from engine.config.loader import ConfigLoader
from engine.config.secret import PROXY_PASSWORD, Secret, SecretKind
from engine.config.snapshot import Config
from engine.model.outcome import Attempt, Phase
from engine.model.query import Query
from engine.model.reading import Reading, Verdict, skipped
from engine.net.mask import passwords_of
from engine.net.proxies import proxies_in
from engine.sources import wikimedia
from engine.sources.backend import Backend
from engine.store.rests import Rest, Rests


@dataclass
class SearchOptions:
    """How a search is made. `private` may be switched on while it runs."""

    fresh: bool = False  # do not answer from the cache
    private: bool = False  # store no query, result or reply
    history: bool = True
    try_now: bool = False  # end the rests of those that are asked
    public: bool = False  # this once, ask public services although the user has a server


@dataclass(eq=False, repr=False)
class BackendAsker:
    _asker: Asker
    _rests: Rests
    _loader: ConfigLoader
    _log: Log

    async def unlock(self, backends: Iterable[Backend], config: Config | None = None) -> Config:
        """The Config with the secrets that these backends need. It may open the keyring."""
        config = config or await self._loader.load()
        return await self._loader.with_secrets(config, secrets_needed(backends, config))

    async def ask(
        self,
        backend: Backend,
        query: Query,
        config: Config,
        options: SearchOptions,
        report: Report = lambda _: None,
    ) -> Attempt:
        """Asks one backend, with a `config` from `unlock`. `report` is called at each change."""
        attempt = pending(backend, query)
        if obstacle := obstacle_to(backend, query, config):
            attempt = replace(attempt, reading=obstacle, phase=Phase.DONE)
        else:
            config = tidied(backend, config)
            attempt = await self._asker.ask(
                replace(attempt, ignored=backend.ignored(query), phase=Phase.DONE),
                lambda quirk: backend.request(query, replace(config, quirk=quirk)),
                backend.read,
                policy_for(backend, config, options),
                report,
            )
        report(attempt)
        return attempt

    async def ask_once(
        self, backend: Backend, query: Query, origin: str, config: Config | None = None
    ) -> Attempt:
        """One live request outside any search. It is logged, not stored, and obeys rests."""
        config = config or await self.unlock([backend])
        attempt = await self.ask(backend, query, config, SearchOptions(fresh=True, private=True))
        self._log.add(attempt, origin)
        return attempt

    async def connect_early(self, backend: Backend, query: Query, config: Config) -> None:
        """Connects while the user types. It avoids the keyring, whose prompt takes the keyboard."""
        config = await self._loader.with_secrets(config, [])
        if not obstacle_to(backend, query, config):
            config = tidied(backend, config)
            policy = policy_for(backend, config, SearchOptions())
            await self._asker.connect_early(backend.request(query, config), policy)

    async def note_silence(
        self, backend: Backend, config: Config, reading: Reading
    ) -> float | None:
        """Counts a request that was given up on as a time-out. Returns the end of any new rest."""
        return await self._rests.record(_account(backend, config), reading)

    async def rest_of(self, backend: Backend, config: Config) -> Rest | None:
        return (await self._rests.standing(_account(backend, config))).rest

    async def end_rest(self, backend: Backend, config: Config | None = None) -> None:
        """Lets a resting backend be asked again at once, as "Try now" does."""
        await self._rests.end(_account(backend, config or await self.unlock([backend])))


def pending(backend: Backend, query: Query) -> Attempt:
    """An attempt that has begun, and has no verdict yet."""
    return Attempt(backend.id, query, skipped("pending", ""), phase=Phase.ASKING, name=backend.name)


def secrets_needed(backends: Iterable[Backend], config: Config) -> list[Secret]:
    """The secrets that these backends need: their own, and the proxy's password."""
    own = [each.needs for each in backends if each.needs]
    return [*own, PROXY_PASSWORD] if config.settings.proxy else own


def obstacle_to(backend: Backend, query: Query, config: Config) -> Reading | None:
    """Why the backend cannot be asked, if it cannot."""
    needs = backend.needs
    if backend.id in config.settings.backends_off:
        return skipped("switched-off", "It is switched off.", switch_on("it"))
    if backend.consent and backend.id not in config.settings.accepted_terms:
        return skipped("terms-not-accepted", backend.consent, accept_terms(backend.id))
    if needs and needs not in config.configured:
        remedy: str = by_setting("Add it", needs.key, end=f", or set {needs.variable}.")
        return skipped("not-set-up", f"It needs your {needs.label}.", remedy)
    for secret in secrets_needed([backend], config):
        if config.is_locked(secret):
            cause = f"The keyring did not give up the {secret.label}."
            remedy = f"Unlock the keyring, store it again, or set {secret.variable}."
            return Reading(Verdict.LOCKED, "keyring-locked", cause, remedy)
    if len(query.text) > backend.longest_query or len(query.text.split()) > backend.most_words:
        limit = f"{backend.longest_query:,} characters"
        if backend.most_words < backend.longest_query:
            limit += f" and {backend.most_words} words"
        return skipped("query-too-long", f"It takes at most {limit}.", "Shorten the query.")
    if needs:
        try:
            needs.tidy(config.secrets[needs])
        except UsageError as error:  # a value from the environment has not been checked before
            verdict = Verdict.NETWORK if needs.is_address else Verdict.AUTH
            return Reading(verdict, "bad-setting", str(error), f"See {needs.variable}.")
    return None


def tidied(backend: Backend, config: Config) -> Config:
    if not (needs := backend.needs):
        return config
    return replace(config, secrets={**config.secrets, needs: _value_of(needs, config)})


def _value_of(secret: Secret, config: Config) -> str:
    """The secret as it is sent: without the quotes that a variable may have around it."""
    value = config.secrets.get(secret, "")
    try:
        return secret.tidy(value)
    except UsageError:
        return value.strip()


def policy_for(backend: Backend, config: Config, options: SearchOptions) -> Policy:
    account = _account(backend, config)
    route = replace(
        route_for(config, own_server=backend.own_server),
        purpose="" if options.private else backend.provider,
        account=account,
    )
    # Keys are hidden from every service. A password may be a common word, so it is hidden only
    # in the replies of those who were sent it.
    keys = [_value_of(each, config) for each in config.secrets if each.kind is SecretKind.KEY]
    logins = [route.proxy, *proxies_in(config.env)]
    if backend.needs and backend.needs.is_address:
        logins.append(backend.needs.address(config.secrets[backend.needs]))
    return Policy(
        deadline=backend.deadline,
        route=route,
        account=account,
        provider=backend.provider,
        pace=backend.pace,
        secrets=(*keys, *passwords_of(*logins)),
        carriers=backend.key_carriers,
        read_cache=not options.fresh,
        may_cache=lambda: not options.private and config.settings.history_days > 0,
    )


def _account(backend: Backend, config: Config) -> str:
    """Names whom a service would block. A new key, address, contact or proxy ends its rest."""
    secret = _value_of(backend.needs, config) if backend.needs else ""
    if backend.provider in wikimedia.PROVIDERS:
        secret += config.settings.wikipedia_contact
    proxy = config.settings.proxy or " ".join(each.base for each in proxies_in(config.env))
    # Too short to confirm a guess at a password, and long enough to tell accounts apart.
    digest = hashlib.sha256(ascii((secret, proxy)).encode()).hexdigest()[:6]
    return f"{backend.provider}:{digest}"
