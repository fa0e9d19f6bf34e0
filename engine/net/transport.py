"""The only place that sends HTTP. It raises nothing: what goes wrong becomes a Fault."""

import asyncio
import contextlib
import socket
import ssl
import time
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import anyio
import httpx

from engine.base.addresses import Address
from engine.base.errors import UsageError
from engine.base.links import host_of
from engine.base.threads import in_thread
from engine.net.certificates import BadCertificates, trusted
from engine.net.exchange import LARGEST_REPLY, Exchange, Fault, Request
from engine.net.inflating import Inflater
from engine.net.private import is_private_address, is_private_link
from engine.net.proxies import proxy_for


@dataclass(frozen=True)
class Route:
    """How a request is to travel."""

    proxy: Address | None = None  # from the settings; None leaves it to the environment
    ca_file: str = ""  # an authority to trust besides the usual ones
    public_only: bool = False  # refuse a private address
    largest: int = LARGEST_REPLY  # bytes of body, decompressed
    # Given the status and headers, says whether the body is worth reading.
    wants_body: Callable[[Exchange], bool] = lambda _: True


class _Refusal(Exception):
    def __init__(self, kind: str, detail: str = "") -> None:
        self.fault = Fault(kind, detail)


def warm_up(env: Mapping[str, str]) -> None:
    """Do the first request's slow imports and certificate loading now. Blocks."""
    with contextlib.suppress(_Refusal):
        _client("https:", None, "", env)
    anyio.run(anyio.sleep, 0)


class Transport:
    """Obeys the proxy and certificate variables of `env`, and of no other environment."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env

    async def send(self, request: Request, route: Route, deadline: float) -> Exchange:
        """`deadline` is in seconds, for the whole exchange."""
        exchange = Exchange(request, started=time.time())
        body, watch, began = bytearray(), _Watch(), time.perf_counter()
        try:
            proxy = self._proxy(request.url, route)
            exchange = replace(exchange, proxied=proxy is not None)
            async with asyncio.timeout(deadline):
                if route.public_only:
                    await _refuse_private(request.url, resolve=proxy is None)
                    watch.public_only = proxy is None
                # Each request has a client of its own. A shared pool loses a slot when a request
                # is cancelled while it connects, and a shared jar would carry cookies along.
                client = await in_thread(_client, request.url, proxy, route.ca_file, self._env)
                began = time.perf_counter()
                outgoing = httpx.Request(
                    request.method,
                    request.url,
                    headers=[
                        (n.encode(), v.encode(errors="surrogateescape")) for n, v in request.headers
                    ],
                    content=request.body,
                    extensions={"trace": watch},
                )
                async with (
                    client,
                    contextlib.aclosing(await client.send(outgoing, stream=True)) as response,
                ):
                    exchange = replace(
                        exchange,
                        status=response.status_code,
                        headers=tuple(response.headers.multi_items()),
                        wait_ms=(time.perf_counter() - began) * 1000,
                    )
                    if route.wants_body(exchange):
                        await _read_body(response, body, route.largest)
        except TimeoutError:
            exchange = replace(exchange, fault=Fault("timeout", f"{deadline:.0f} s"))
        except Exception as error:  # httpx lets ssl, idna, h11 and socksio errors through
            fault = _diagnose(error, connected=watch.connected, proxied=exchange.proxied)
            exchange = replace(exchange, fault=fault)
        finally:
            await watch.close()
        total_ms = (time.perf_counter() - began) * 1000
        return replace(exchange, body=bytes(body[: route.largest]), total_ms=total_ms)

    def _proxy(self, url: str, route: Route) -> Address | None:
        try:
            return route.proxy or proxy_for(url, self._env)
        except UsageError as error:
            raise _Refusal("proxy-variable", str(error)) from None


class _Watch:
    """httpx's trace hook. It notes whether the request got out, and keeps hold of the socket."""

    def __init__(self) -> None:
        self._stream: Any = None
        self.connected = self.public_only = False

    async def __call__(self, event: str, info: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            self._stream = info["return_value"]
            # A name may have been given another address since it was checked.
            if self.public_only and is_private_address(
                self._stream.get_extra_info("server_addr")[0]
            ):
                raise _Refusal("private-address")
        elif event.endswith("send_request_headers.started"):
            self.connected = info["request"].method != b"CONNECT"

    async def close(self) -> None:
        # httpcore leaves the socket open if it is cancelled in a TLS or proxy handshake.
        if self._stream is not None:
            await self._stream.aclose()


async def _refuse_private(url: str, *, resolve: bool) -> None:
    """Behind a proxy nothing is resolved here, because that would tell the local DNS the name."""
    private = is_private_link(url)
    if resolve and not private:
        found = await asyncio.get_running_loop().getaddrinfo(host_of(url), None)
        private = any(is_private_address(str(each[4][0])) for each in found)
    if private:
        raise _Refusal("private-address")


def _client(
    url: str, proxy: Address | None, ca_file: str, env: Mapping[str, str]
) -> httpx.AsyncClient:
    secure_proxy = proxy is not None and proxy.base.startswith("https:")
    try:  # plain HTTP needs no certificates, and loading them takes 40 ms
        needed = secure_proxy or url.lower().startswith("https:")
        trust = trusted(ca_file, env) if needed else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    except BadCertificates as error:
        raise _Refusal("ca-file", str(error)) from None
    through = None
    if proxy:
        login = (proxy.user, proxy.password) if proxy.user else None
        through = httpx.Proxy(proxy.base, auth=login, ssl_context=trust if secure_proxy else None)
    return httpx.AsyncClient(verify=trust, proxy=through, trust_env=False, timeout=None)


async def _read_body(response: httpx.Response, body: bytearray, largest: int) -> None:
    # httpx inflates a whole chunk before anyone can count it, and 64 KB can become 64 MB.
    encoding = response.headers.get("content-encoding", "").lower()
    if encoding not in ("", "identity", "gzip", "deflate"):
        raise _Refusal("encoding", encoding)
    inflater = Inflater() if encoding in ("gzip", "deflate") else None
    async for chunk in response.aiter_raw():
        body += inflater.inflate(chunk, largest + 1 - len(body)) if inflater else chunk
        if len(body) > largest:
            raise _Refusal("too-large")
    if inflater and not inflater.finished:
        raise _Refusal("cut-off", "the compressed reply ends early")


def _diagnose(error: BaseException, *, connected: bool, proxied: bool) -> Fault:
    if isinstance(error, _Refusal):
        return error.fault
    causes = _causes(error)
    detail = next((str(each) for each in reversed(causes) if str(each)), type(error).__name__)

    def has(*kinds: type[BaseException]) -> bool:
        return any(isinstance(each, kinds) for each in causes)

    if has(zlib.error):
        return Fault("encoding", "damaged gzip")
    if connected:
        return Fault("cut-off", detail)
    if has(ssl.SSLError) and not has(httpx.ProxyError):
        return Fault("tls", detail)
    if proxied or has(httpx.ProxyError):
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
