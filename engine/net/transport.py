"""The only place that sends HTTP. It raises nothing: what goes wrong becomes a Fault."""

import asyncio
import contextlib
import socket
import ssl
import sys
import time
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import anyio
import httpcore

from engine.base.addresses import Address
from engine.base.errors import UsageError
from engine.base.threads import in_thread
from engine.net.certificates import BadCertificates, trusted
from engine.net.connection import Line, origin_of
from engine.net.exchange import (
    LARGEST_REPLY,
    Allowance,
    Exchange,
    Fault,
    Request,
    compressions,
    header,
)
from engine.net.inflating import Inflater
from engine.net.kept import KeptConnections
from engine.net.plain_httpx import httpx
from engine.net.private_addresses import PrivateAddress, refuse_private_link
from engine.net.proxies import proxy_for
from engine.net.system_proxy import ProxyScript

FIRST_BYTES = 1024


@dataclass(frozen=True)
class Route:
    """How a request is to travel."""

    proxy: Address | None = None  # from the settings; None leaves it to the environment
    ca_file: str = ""  # an authority to trust besides the usual ones
    public_only: bool = False  # refuse a private address
    # Requests with the same purpose and account may share a connection. With no purpose, none does.
    purpose: str = ""
    account: str = ""
    largest: int = LARGEST_REPLY  # bytes of body, decompressed
    # Given the status and headers, says whether the body is worth reading.
    wants_body: Callable[[Exchange], bool] = lambda _: True
    # Given the first bytes too, it replaces `largest`. None says that the body is not wanted.
    allowance: Callable[[Exchange], Allowance | None] | None = None
    # Hears the bytes so far and in all, or 0 if unknown, of a body that has a longer deadline.
    progress: Callable[[int, int], object] = lambda *_: None


class _Refusal(Exception):
    def __init__(self, kind: str, detail: str = "") -> None:
        self.fault = Fault(kind, detail)


def warm_up(env: Mapping[str, str]) -> None:
    """Do the first request's slow imports and certificate loading now. Blocks."""
    with contextlib.suppress(BadCertificates):
        trusted("", env)
    anyio.run(anyio.sleep, 0)


class Transport:
    """Sends requests, obeying the proxy and certificate variables of `env` alone."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self.kept = KeptConnections()

    async def send(self, request: Request, route: Route, deadline: float) -> Exchange:
        """Sends a request and reads its reply, all within `deadline` seconds."""
        exchange = Exchange(request, started=time.time())
        body, began = bytearray(), time.perf_counter()
        connection, is_sound = None, False
        try:
            proxy = await self._proxy(request.url, route)
            exchange = replace(exchange, proxied=proxy is not None)
            async with asyncio.timeout(deadline) as timer:
                if route.public_only:
                    await refuse_private_link(request.url, resolve=proxy is None)
                line = await self._line(request.url, route, proxy)
                began = time.perf_counter()
                connection = await self.kept.take(line)
                async with contextlib.aclosing(await connection.send(request)) as response:
                    exchange = replace(
                        exchange,
                        status=response.status,
                        headers=tuple(httpx.Headers(response.headers).multi_items()),
                        wait_ms=(time.perf_counter() - began) * 1000,
                    )
                    if route.wants_body(exchange):
                        await _read_body(response, exchange, body, route, timer)
                exchange = replace(exchange, body=bytes(body))
                is_sound = await connection.is_own_reply(exchange)
        except TimeoutError:
            waited = max(deadline, time.perf_counter() - began) if body else deadline
            exchange = replace(exchange, fault=Fault("timeout", f"{waited:.0f} s"))
        except Exception as error:  # ssl, idna, h11 and socksio each have errors of their own
            connected = bool(connection and connection.has_sent)
            fault = _diagnose(error, connected=connected, proxied=exchange.proxied)
            exchange = replace(exchange, fault=fault)
        finally:
            if connection:
                await self.kept.give_back(connection, is_sound=is_sound)
        seconds = time.perf_counter() - began
        if exchange.fault:
            exchange = replace(exchange, body=bytes(body[: route.largest]))
        elif not is_sound:  # it was the reply to the request before, so ask on a new connection
            return await self.send(request, replace(route, purpose=""), deadline - seconds)
        return replace(exchange, total_ms=seconds * 1000)

    async def connect_early(self, url: str, route: Route) -> None:
        """Begins to open the connection that a request to `url` would use."""
        with contextlib.suppress(_Refusal, httpx.InvalidURL):  # the request will report these
            self.kept.open_early(await self._line(url, route, await self._proxy(url, route)))

    async def _proxy(self, url: str, route: Route) -> Address | None:
        try:
            if sys.platform == "darwin":  # where it may have to run a program
                return route.proxy or await in_thread(proxy_for, url, self._env)
            return route.proxy or proxy_for(url, self._env)
        except ProxyScript as error:
            raise _Refusal("proxy", str(error)) from None
        except UsageError as error:
            raise _Refusal("proxy-variable", str(error)) from None

    async def _line(self, url: str, route: Route, proxy: Address | None) -> Line:
        trust, origin = None, origin_of(url)
        # Plain HTTP needs no certificates, and loading them takes 40 ms.
        if origin[0] == b"https" or (proxy and proxy.base.startswith("https:")):
            try:
                trust = await in_thread(trusted, route.ca_file, self._env)
            except BadCertificates as error:
                raise _Refusal("ca-file", str(error)) from None
        public_only = route.public_only and proxy is None
        return Line(origin, proxy, trust, public_only, route.purpose, route.account)


async def _read_body(
    response: httpcore.Response,
    exchange: Exchange,
    body: bytearray,
    route: Route,
    timer: asyncio.Timeout,
) -> None:
    # httpx inflates a whole chunk before anyone can count it, and 64 KB can become 64 MB.
    named = compressions(exchange.headers)
    if named not in ([], ["gzip"], ["deflate"]):
        raise _Refusal("encoding", ", ".join(named))
    inflater = Inflater(named[0]) if named else None
    length = "" if named else header(exchange.headers, "content-length")
    total = int(length) if length.isdecimal() else 0
    allowed, start = Allowance(route.largest), b""
    peeker = Inflater(named[0]) if named else None  # the limit must be known before inflating
    clock = asyncio.get_running_loop().time
    began = clock()
    async for chunk in response.aiter_stream():
        if route.allowance and (lacking := FIRST_BYTES - len(start)):
            start += peeker.inflate(chunk, lacking) if peeker else chunk[:lacking]
            if len(start) == FIRST_BYTES:
                if not (decided := route.allowance(replace(exchange, body=start))):
                    body.clear()
                    return
                allowed = decided
        room = max(allowed.largest, FIRST_BYTES) + 1 - len(body)
        body += inflater.inflate(chunk, room) if inflater else chunk
        if len(body) > allowed.largest:
            raise _Refusal("too-large")
        if allowed.seconds:
            timer.reschedule(min(clock() + allowed.pause, began + allowed.seconds))
            route.progress(len(body), total)
    if inflater and not inflater.finished:
        raise _Refusal("cut-off", "the compressed reply ends early")


def _diagnose(error: BaseException, *, connected: bool, proxied: bool) -> Fault:
    if isinstance(error, _Refusal):
        return error.fault
    if isinstance(error, PrivateAddress):
        return Fault("private-address")
    causes = _causes(error)
    detail = next((str(each) for each in reversed(causes) if str(each)), type(error).__name__)

    def has(*kinds: type[BaseException]) -> bool:
        return any(isinstance(each, kinds) for each in causes)

    if has(zlib.error):
        return Fault("encoding", "damaged gzip")
    if connected:
        return Fault("cut-off", detail)
    if has(ssl.SSLError) and not has(httpcore.ProxyError):
        # The refusals of Windows and macOS have no errno, and would print as a tuple.
        refusal = (each for each in causes if isinstance(each, ssl.SSLError) and not each.errno)
        return Fault("tls", next((str(each.args[0]) for each in refusal if each.args), detail))
    if proxied or has(httpcore.ProxyError):
        return Fault("proxy", detail)
    if has(socket.gaierror):
        return Fault("dns", detail)
    return Fault("refused" if has(ConnectionRefusedError) else "network", detail)


def _causes(error: BaseException | None) -> list[BaseException]:
    found: list[BaseException] = []
    while error is not None and error not in found:
        found.append(error)
        group = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else None
        error = group or error.__cause__ or error.__context__
    return found
