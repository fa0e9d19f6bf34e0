"""The only place that sends HTTP. It raises nothing: what goes wrong becomes a Fault."""

import asyncio
import contextlib
import functools
import socket
import ssl
import time
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import anyio
import httpx

from engine.addresses import Address
from engine.folders import expanded
from engine.model import LARGEST_REPLY, Exchange, Fault, Request
from engine.threads import in_thread


@dataclass(frozen=True)
class Route:
    proxy: Address | None = None  # None leaves it to HTTPS_PROXY and its kin
    ca_file: str = ""


class _Refusal(Exception):
    def __init__(self, kind: str, detail: str = "") -> None:
        self.fault = Fault(kind, detail)


def warm_up() -> None:
    """Do the first request's slow imports and certificate loading now. Blocks."""
    with contextlib.suppress(_Refusal):
        _client(Route())
    anyio.run(anyio.sleep, 0)


async def send(request: Request, route: Route, deadline: float) -> Exchange:
    """`deadline` is in seconds, for the whole exchange."""
    exchange = Exchange(request, started=time.time())
    body = bytearray()
    watch = _Watch(request.url)
    began = time.perf_counter()
    try:
        async with asyncio.timeout(deadline):
            # A client of its own for each request: a shared pool loses a slot when a request is
            # cancelled while it connects, and a shared jar would carry cookies between searches.
            client = await in_thread(_client, route)
            began = time.perf_counter()
            outgoing = httpx.Request(
                request.method,
                request.url,
                headers=request.headers,
                content=request.body,
                extensions={"trace": watch},
            )
            async with client, contextlib.aclosing(await client.send(outgoing, stream=True)) as got:
                exchange = replace(
                    exchange,
                    status=got.status_code,
                    headers=tuple(got.headers.multi_items()),
                    wait_ms=(time.perf_counter() - began) * 1000,
                )
                await _read_body(got, body)
    except TimeoutError:
        exchange = replace(exchange, fault=Fault("timeout", f"{deadline:.0f} s"))
    except Exception as error:  # httpx lets ssl, idna, h11 and socksio errors through
        exchange = replace(exchange, fault=_diagnose(error, watch))
    finally:
        await watch.close()
    return replace(
        exchange,
        body=bytes(body[:LARGEST_REPLY]),
        total_ms=(time.perf_counter() - began) * 1000,
        proxied=bool(route.proxy) or watch.proxied,
    )


class _Watch:
    """httpx's trace hook: sees whom we really connect to, and keeps the socket."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._stream: Any = None
        self.proxied = False
        self.connected = False

    async def __call__(self, event: str, info: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.started"):
            target = httpx.URL(self._url)
            port = target.port or (443 if target.scheme == "https" else 80)
            self.proxied = (info["host"], info["port"]) != (target.raw_host.decode(), port)
        elif event.endswith("connect_tcp.complete"):
            self._stream = info["return_value"]
        elif event.endswith("send_request_headers.started"):
            self.connected = info["request"].method != b"CONNECT"

    async def close(self) -> None:
        # httpcore leaves the socket open if it is cancelled in a TLS or proxy handshake.
        if self._stream is not None:
            await self._stream.aclose()


def _client(route: Route) -> httpx.AsyncClient:
    proxy = None
    if route.proxy:
        login = (route.proxy.user, route.proxy.password) if route.proxy.user else None
        proxy = httpx.Proxy(route.proxy.base, auth=login)
    try:
        ca_file = expanded(route.ca_file) if route.ca_file else None
        trust = _trust(ca_file, ca_file.stat().st_mtime if ca_file else 0)
    except OSError as error:
        raise _Refusal("ca-file", f"{route.ca_file}: {error.strerror}") from None
    try:
        return httpx.AsyncClient(verify=trust, proxy=proxy, trust_env=not proxy, timeout=None)
    except (ValueError, httpx.InvalidURL):  # their text would quote the proxy's password
        raise _Refusal("proxy", "a proxy variable in the environment is not valid") from None


@functools.lru_cache(maxsize=4)
def _trust(ca_file: Path | None, _changed: float) -> ssl.SSLContext:
    context = httpx.create_ssl_context()
    if ca_file:
        context.load_verify_locations(ca_file)
    return context


async def _read_body(response: httpx.Response, body: bytearray) -> None:
    # httpx inflates a whole chunk before anyone can count it, and 64 KB can become 64 MB.
    encoding = response.headers.get("content-encoding", "").lower()
    if encoding not in ("", "identity", "gzip", "deflate"):
        raise _Refusal("encoding", encoding)
    inflater = zlib.decompressobj(wbits=47) if encoding in ("gzip", "deflate") else None
    async for chunk in response.aiter_raw():
        body += inflater.decompress(chunk, LARGEST_REPLY + 1 - len(body)) if inflater else chunk
        if len(body) > LARGEST_REPLY:
            raise _Refusal("too-large")
    if inflater and body and not inflater.eof:
        raise _Refusal("cut-off", "the compressed reply ends early")


def _diagnose(error: BaseException, watch: _Watch) -> Fault:
    if isinstance(error, _Refusal):
        return error.fault
    causes = _causes(error)
    detail = next((str(each) for each in reversed(causes) if str(each)), type(error).__name__)

    def has(*kinds: type[BaseException]) -> bool:
        return any(isinstance(each, kinds) for each in causes)

    if has(zlib.error):
        return Fault("encoding", "damaged gzip")
    if watch.connected:
        return Fault("cut-off", detail)
    if has(ssl.SSLError) and not has(httpx.ProxyError):
        return Fault("tls", detail)
    if watch.proxied or has(httpx.ProxyError):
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
