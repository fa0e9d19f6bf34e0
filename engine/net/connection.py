"""One connection to one server, which may carry several requests in turn."""

import contextlib
import os
import socket
import ssl
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

import httpcore
import httpx

from engine.base.addresses import Address
from engine.net.exchange import Exchange, Request
from engine.net.private import is_private_answer
from engine.net.surplus import WatchedStream, may_repeat

# An HTTP method that never leaves this process. It is random, so that no real request can hold it.
_REHEARSAL = b"REHEARSE-" + os.urandom(8).hex().encode()
_DROPPED = (httpcore.NetworkError, httpcore.RemoteProtocolError, httpcore.TimeoutException, OSError)
RECEIPT_SECONDS = 2
TRUE_REPLY_SECONDS = 1  # how much slower than the last reply the true one may be
# The option that limits how long TCP resends, and its units in a second: TCP_USER_TIMEOUT,
# TCP_MAXRT and TCP_RXT_CONNDROPTIME. Python names only the first.
_RESEND_LIMITS = {"linux": (18, 1000), "win32": (5, 1), "darwin": (0x80, 1)}


class PrivateAddress(Exception):
    """The name led to a private address, and only public ones may be asked."""


class Line(NamedTuple):
    """All that two requests must have in common to use one connection."""

    origin: tuple[bytes, bytes, int | None]  # scheme, host and port
    proxy: Address | None
    trust: ssl.SSLContext | None  # None where nothing is encrypted
    public_only: bool
    purpose: str  # such as a provider's name; with none, the connection is not kept
    account: str


class Connection:
    """It has an httpcore pool to itself, because a shared one leaks when a request is cancelled.

    httpx's own client is not used: it cannot connect without sending, and it keeps cookies.
    """

    def __init__(self, line: Line) -> None:
        self.line = line
        self.has_sent = False  # whether the last request got past the proxy and the handshake
        self._last: Exchange | None = None  # the last that it carried
        self._dialer = _Dialer(public_only=line.public_only)
        self._pool = httpcore.AsyncConnectionPool(
            ssl_context=line.trust,
            proxy=_proxy(line),
            max_connections=None,
            network_backend=self._dialer,
        )

    @property
    def is_ready(self) -> bool:
        """Open and free, as far as can be told without using it."""
        return any(each.is_idle() and not each.has_expired() for each in self._pool.connections)

    async def open(self) -> None:
        """Goes through the proxy's and TLS's handshakes, and sends no request.

        httpcore connects only for a request, so it is given one that `_Stream` answers itself.
        """
        scheme, host, port = self.line.origin
        url = httpcore.URL(scheme=scheme, host=host, port=port, target=b"/")
        await self._pool.request(_REHEARSAL, url)

    async def send(self, request: Request) -> httpcore.Response:
        """If the server has dropped the connection since its last use, connects again, once."""
        outgoing, dialled = _outgoing(request), self._dialer.calls
        outgoing.extensions = {"trace": self._trace}
        self.has_sent = False
        if stream := self._dialer.stream:
            _expect_receipt(stream)
            if await stream.has_surplus():
                await self.close()
        try:
            response = await self._pool.handle_async_request(outgoing)
            # Some servers say 408 as they hang up on a connection that was not used.
            if response.status != 408 or self._dialer.calls > dialled:
                return response
            await response.aclose()
        except _DROPPED:
            if self._dialer.calls > dialled:  # it was a new connection that failed
                raise
        await self.close()
        self.has_sent = False
        return await self._pool.handle_async_request(outgoing)

    async def is_own_reply(self, exchange: Exchange) -> bool:
        """False if it got a copy of the reply before, which shows when the true one follows."""
        last, self._last, stream = self._last, exchange, self._dialer.stream
        if not (last and stream and may_repeat(last, exchange)):
            return True
        return not await stream.has_surplus(TRUE_REPLY_SECONDS + last.wait_ms / 1000)

    async def close(self) -> None:
        self._last = None
        await self._pool.aclose()
        # httpcore leaves the socket open if it is cancelled in a TLS or proxy handshake.
        if self._dialer.stream:
            await self._dialer.stream.aclose()
            self._dialer.stream = None

    async def _trace(self, event: str, info: dict[str, Any]) -> None:
        if event.endswith("send_request_headers.started"):
            self.has_sent = info["request"].method != b"CONNECT"
            if self._dialer.stream:
                self._dialer.stream.is_watching = self.has_sent


class _Dialer(httpcore.AsyncNetworkBackend):
    def __init__(self, *, public_only: bool) -> None:
        self._public_only = public_only
        self.calls = 0
        self.stream: WatchedStream | None = None

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        self.calls += 1
        self.stream = stream = WatchedStream(await httpcore.AnyIOBackend().connect_tcp(host, port))
        # A name may have been given another address since it was checked.
        if self._public_only and is_private_answer(stream.get_extra_info("server_addr")[0]):
            raise PrivateAddress
        return _Stream(stream)


class _Stream(httpcore.AsyncNetworkStream):
    """Passes everything on but a rehearsal."""

    def __init__(self, real: httpcore.AsyncNetworkStream) -> None:
        self._real = real
        self._is_rehearsing = False

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        if buffer:
            self._is_rehearsing = buffer.startswith(_REHEARSAL + b" ")
            if not self._is_rehearsing:
                await self._real.write(buffer, timeout)

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        if self._is_rehearsing:
            return b"HTTP/1.1 204 No Content\r\n\r\n"
        return await self._real.read(max_bytes, timeout)

    async def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.AsyncNetworkStream:
        return _Stream(await self._real.start_tls(ssl_context, server_hostname, timeout))

    async def aclose(self) -> None:
        await self._real.aclose()

    def get_extra_info(self, info: str) -> Any:
        # httpcore takes unread bytes for a hang-up, but TLS 1.3 sends tickets after its handshake.
        if info == "is_readable" and self._is_rehearsing:
            return False
        return self._real.get_extra_info(info)


def _expect_receipt(stream: httpcore.AsyncNetworkStream) -> None:
    """A router may forget an idle connection without a word, and so does a change of network.

    A slow server still acknowledges a request at once. If nothing does, this makes TCP give up.
    """
    with contextlib.suppress(OSError, KeyError):
        option, units = _RESEND_LIMITS[sys.platform]
        if plug := stream.get_extra_info("socket"):
            plug.setsockopt(socket.IPPROTO_TCP, option, round(RECEIPT_SECONDS * units))


def origin_of(url: str) -> tuple[bytes, bytes, int | None]:
    parsed = httpx.URL(url)
    return parsed.raw_scheme, parsed.raw_host, parsed.port


def _url(url: httpx.URL) -> httpcore.URL:
    return httpcore.URL(
        scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
    )


def _outgoing(request: Request) -> httpcore.Request:
    headers = [(n.encode(), v.encode(errors="surrogateescape")) for n, v in request.headers]
    built = httpx.Request(request.method, request.url, headers=headers, content=request.body)
    if built.url.userinfo:
        built = next(httpx.BasicAuth(built.url.username, built.url.password).auth_flow(built))
    return httpcore.Request(
        built.method, _url(built.url), headers=built.headers.raw, content=request.body
    )


def _proxy(line: Line) -> httpcore.Proxy | None:
    if not (proxy := line.proxy):
        return None
    return httpcore.Proxy(
        _url(httpx.URL(proxy.base)),
        auth=(proxy.user.encode(), proxy.password.encode()) if proxy.user else None,
        ssl_context=line.trust if proxy.base.startswith("https:") else None,
    )
