"""Sends a request that the user has edited or imported: once, and storing none of it."""

import re
from dataclasses import replace
from urllib.parse import quote, unquote, urlsplit

from engine.asking.asker import Asker
from engine.asking.backends import BackendAsker, SearchOptions, obstacle_to, policy_for, tidied
from engine.asking.log import Log
from engine.asking.masking import masked, read_safely
from engine.base.addresses import Address
from engine.base.errors import UsageError
from engine.base.links import host_of, is_web_link, without_fragment
from engine.base.text import clean, shorten
from engine.base.threads import in_thread
from engine.config.loader import ConfigLoader
from engine.config.snapshot import Config
from engine.diagnosis.recognise import by_content, query_of
from engine.model.outcome import Attempt
from engine.model.query import Query
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange, Request, header
from engine.net.mask import HIDDEN, fields_of, named_as_credentials
from engine.sources.backend import Backend, Kind
from engine.sources.catalog import Catalog
from engine.sources.failures import Unreadable, read_status
from engine.sources.requests import basic_login

_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_OWN_ADDRESS_ONLY = "a stored key goes only to its own service's address."
_SET_BY_US = ("content-length", "transfer-encoding", "connection", "accept-encoding", "te")


class Replayer:
    def __init__(
        self, catalog: Catalog, loader: ConfigLoader, backends: BackendAsker, asker: Asker, log: Log
    ) -> None:
        self._catalog, self._loader, self._log = catalog, loader, log
        self._backends, self._asker = backends, asker

    @property
    def variables(self) -> list[str]:
        """Those that "Copy as curl" writes in place of a secret."""
        names = (each.needs.variable for each in self._catalog.values() if each.needs)
        return [re.sub("_URL$", "_LOGIN", each) for each in names]

    async def send(self, request: Request, backend: str = "") -> Attempt:
        """`backend` reads the reply, unless the address is another's. With none, the reply tells.

        It waits its turn. It does not wait for a rest to end, and begins none.
        """
        request = _checked(request)
        config = await self._loader.load()
        addressed, config = await self._addressee(request, backend, config)
        named = self._catalog.get(backend)
        paced = addressed or self._on_the_host_of(request) or named or UNKNOWN
        config = await self._backends.unlock([], config)
        request, note = _with_secret(request, addressed, config)
        policy = policy_for(addressed or replace(paced, needs=None), config, SearchOptions())
        if not addressed:  # the user's own authority vouches for their server alone
            policy = replace(policy, route=replace(policy.route, ca_file=""))
        exchange = await self._asker.send_once(request, policy)

        def judge() -> Attempt:
            told = named or self._catalog.get(by_content(exchange, self._catalog))
            # The host of a user's source may serve many other things.
            reader = addressed or told or (UNKNOWN if paced.file else paced)
            carriers = {*policy.carriers, *reader.key_carriers, *named_as_credentials(request)}
            reading = read_safely(reader.read, exchange)
            shown, reading = masked(reader.read, [exchange], reading, policy.secrets, carriers)
            reading = replace(reading, warning=f"{reading.warning} {note}".strip())
            return Attempt(reader.id, query_of(shown[0].request), reading, shown, name=reader.name)

        attempt = await in_thread(judge)
        self._log.add(attempt, "replay")
        return attempt

    async def _addressee(
        self, request: Request, wanted: str, config: Config
    ) -> tuple[Backend | None, Config]:
        """The backend whose own address this is, and a Config with its secret if that is wanted."""
        wants_secret = HIDDEN in f"{request.url}{request.headers}{request.body!r}"
        if header(request.headers, "host"):  # the server may pass it on to another
            return None, config

        def rank(backend: Backend) -> tuple[bool, bool]:
            return backend.id != wanted, bool(backend.needs) != wants_secret

        for backend in sorted(self._catalog.values(), key=rank):
            needs, trial = backend.needs, config
            if needs and needs.is_address:
                trial = await self._backends.unlock([backend], config)
                if obstacle_to(backend, Query("query"), trial):
                    continue
            elif needs:
                trial = config.with_secret(needs, "key")
            own = (_place(each.url) for each in _own_requests(backend, trial))
            if _place(request.url) in own:
                is_needed = wants_secret or (needs and needs.is_address)
                if not is_needed:
                    return replace(backend, needs=None), config
                return backend, await self._backends.unlock([backend], config)
        return None, config

    def _on_the_host_of(self, request: Request) -> Backend | None:
        """Any address of a service counts towards its pace."""
        host = host_of(request.url)
        return next(
            (e for e in self._catalog.values() if f".{e.address}".endswith(f".{host}")), None
        )


def _checked(request: Request) -> Request:
    url = without_fragment(request.url.strip())
    if not is_web_link(url) or not _place(url)[0]:
        raise UsageError("The request needs an http or https address. Nothing was sent.")
    if not _NAME.fullmatch(request.method):
        raise UsageError(f"“{shorten(clean(request.method), 30)}” is no HTTP method. Try GET.")
    for name, value in request.headers:
        if not _NAME.fullmatch(name) or re.search(r"[\x00-\x08\n-\x1f\x7f]", value):
            raise UsageError(
                f"The header “{shorten(clean(name), 30)}” cannot be sent. Write it on one line, as "
                "Name: value."
            )
    headers = [each for each in request.headers if each[0].lower() not in _SET_BY_US]
    parts = urlsplit(url)
    if header(request.headers, "host").lower() == parts.netloc.lower():
        headers = [each for each in headers if each[0].lower() != "host"]
    if "@" in parts.netloc:
        login = Address("", unquote(parts.username or ""), unquote(parts.password or ""))
        headers += basic_login(login).items()
        url = url.replace(parts.netloc, parts.netloc.rpartition("@")[2], 1)
    # A browser also asks for Brotli and Zstandard, which Seekpane cannot unpack.
    return replace(request, url=url, headers=(*headers, ("Accept-Encoding", "gzip")))


def _place(url: str) -> tuple[str, str, int | None, str]:
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    except ValueError:
        return "", "", None, ""
    return parts.scheme, host_of(url), port, parts.path.rstrip("/")


def _own_requests(backend: Backend, config: Config) -> list[Request]:
    """What the backend itself would send, for each type of search."""
    config = tidied(backend, config)
    return [backend.request(Query("query", type=each), config) for each in backend.types]


def _with_secret(request: Request, owner: Backend | None, config: Config) -> tuple[Request, str]:
    """Fills in what is HIDDEN, but only for the secret's own address. Also gives a note."""
    known: dict[str, str] = {}
    url, body = request.url, request.body
    if owner and not obstacle_to(owner, Query("query"), config):
        own = _own_requests(owner, config)[0]
        known = {name.lower(): value for name, value in own.headers}
        for name, value in fields_of(own):
            if name.lower() in owner.written_keys:
                url = url.replace(f"{name}={HIDDEN}", f"{name}={value}")
        if owner.needs and not owner.needs.is_address:
            key = quote(tidied(owner, config).secrets[owner.needs], safe="")
            address, mark, fields = url.partition("?")
            url = address + mark + fields.replace(HIDDEN, key)
            body = body.replace(HIDDEN.encode(), key.encode())
    filled = [(n, known.get(n.lower(), v) if HIDDEN in v else v) for n, v in request.headers]
    headers = tuple(each for each in filled if HIDDEN not in each[1])
    sent = Request(request.method, url, headers, body)
    if unknown := ", ".join(name for name, value in fields_of(sent) if value == HIDDEN):
        raise UsageError(
            f"Nothing was sent, because {HIDDEN} stands for {unknown}, and {_OWN_ADDRESS_ONLY} "
            "Write the value in, or take the field out."
        )
    left_out = ", ".join(name for name, value in filled if HIDDEN in value)
    return sent, f"Sent without {left_out}: {_OWN_ADDRESS_ONLY}" if left_out else ""


def _read_unknown(exchange: Exchange) -> Reading:
    if refusal := read_status(exchange):
        return refusal
    cause = "The reply is not from a search service that Seekpane knows."
    reading = Unreadable(exchange, "unknown-service", cause).reading
    remedy = "If it is one, name its backend."
    return replace(reading, remedy=remedy) if reading.verdict is Verdict.UNREADABLE else reading


UNKNOWN = Backend(
    id="unknown",
    name="Another service",
    kind=Kind.WEB,
    address="",
    make_request=lambda *_: Request("GET", ""),
    read_reply=_read_unknown,
    deadline=20,
)
