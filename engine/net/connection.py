"""One connection to one server, which may carry several requests in turn."""

import contextlib
import socket
import ssl
import sys
from typing import NamedTuple

import httpcore

from engine.base.addresses import Address
from engine.net.exchange import Exchange, Request
from engine.net.plain_httpx import httpx
from engine.net.private_addresses import refuse_private_peer
from engine.net.surplus import WatchedStream, may_repeat
from engine.net.tunnels import http_tunnel, login_headers, socks_tunnel

_DROPPED = (httpcore.NetworkError, httpcore.RemoteProtocolError, httpcore.TimeoutException, OSError)
RECEIPT_SECONDS = 2
TRUE_REPLY_SECONDS = 1  # the extra wait for the real reply, after a suspected copy
# The option that limits how long TCP resends, and its units in a second: TCP_USER_TIMEOUT,
# TCP_MAXRT and TCP_RXT_CONNDROPTIME. Python names only the first.
_RESEND_LIMITS = {"linux": (18, 1000), "win32": (5, 1), "darwin": (0x80, 1)}


class Line(NamedTuple):
    """All that two requests must have in common to use one connection."""

    origin: tuple[bytes, bytes, int | None]  # scheme, host and port
    proxy: Address | None
    trust: ssl.SSLContext | None  # None where nothing is encrypted
    public_only: bool
    purpose: str  # such as a provider's name; with none, the connection is not kept
    account: str


class Connection:
    """Opens a stream to the server, and has httpcore speak HTTP/1.1 over it.

    WORKAROUND: the pools of httpx and httpcore cannot connect without sending, and leak a
    connection when a request is cancelled. So neither is used.
    """

    def __init__(self, line: Line) -> None:
        self.line = line
        self.has_sent = False  # whether the last request got past the proxy and the handshake
        self._last: Exchange | None = None  # the last that it carried
        self._socket: httpcore.AsyncNetworkStream | None = None
        self._stream: WatchedStream | None = None  # above any tunnel and TLS
        self._http: httpcore.AsyncHTTP11Connection | None = None

    @property
    def is_ready(self) -> bool:
        """Whether it is open, as far as can be told without using it."""
        return bool(self._http and not self._http.is_closed() and not self._http.has_expired())

    async def open(self) -> httpcore.AsyncHTTP11Connection:
        """Goes through the proxy's and TLS's handshakes, and sends no request."""
        server, proxy = _origin(*self.line.origin), self.line.proxy
        first = _origin(*origin_of(proxy.base)) if proxy else server
        stream = await httpcore.AnyIOBackend().connect_tcp(first.host.decode(), first.port)
        self._socket = stream
        if self.line.public_only:
            refuse_private_peer(stream)
        stream = await self._encrypt(stream, first)
        if proxy and not _forwarding_proxy(self.line):
            tunnel = socks_tunnel if first.scheme.startswith(b"socks") else http_tunnel
            await tunnel(stream, proxy, server)
            stream = await self._encrypt(stream, server)
        self._stream = WatchedStream(stream)
        self._http = httpcore.AsyncHTTP11Connection(server, self._stream)
        return self._http

    async def send(self, request: Request) -> httpcore.Response:
        """Sends a request. If the server has dropped an open connection, connects again, once."""
        self.has_sent = False
        outgoing = _outgoing(request, _forwarding_proxy(self.line))
        if self._http and self._stream and not await self._stream.has_surplus():
            _expect_receipt(self._stream)
            self.has_sent = True
            with contextlib.suppress(*_DROPPED):
                response = await self._http.handle_async_request(outgoing)
                # Some servers say 408 as they hang up on a connection that was not used.
                if response.status != 408:
                    return response
                await response.aclose()
            self.has_sent = False
        await self.close()
        http = await self.open()
        self.has_sent = True
        return await http.handle_async_request(outgoing)

    async def is_own_reply(self, exchange: Exchange) -> bool:
        """False if the server repeated its previous reply, and more bytes follow that copy."""
        last, self._last = self._last, exchange
        if not (last and self._stream and may_repeat(last, exchange)):
            return True
        return not await self._stream.has_surplus(TRUE_REPLY_SECONDS + last.wait_ms / 1000)

    async def close(self) -> None:
        opened = self._socket
        self._last = self._socket = self._stream = self._http = None
        if opened:
            await opened.aclose()

    async def _encrypt(
        self, stream: httpcore.AsyncNetworkStream, peer: httpcore.Origin
    ) -> httpcore.AsyncNetworkStream:
        if peer.scheme != b"https":
            return stream
        assert self.line.trust, "a line with https in it has certificates"
        self.line.trust.set_alpn_protocols(["http/1.1"])
        return await stream.start_tls(self.line.trust, peer.host.decode())


def _expect_receipt(stream: httpcore.AsyncNetworkStream) -> None:
    """Makes TCP give up soon if nothing acknowledges the request, as even a slow server does.

    A router or a change of network may have dropped an idle connection without a word.
    """
    with contextlib.suppress(OSError, KeyError):
        option, units = _RESEND_LIMITS[sys.platform]
        if plug := stream.get_extra_info("socket"):
            plug.setsockopt(socket.IPPROTO_TCP, option, round(RECEIPT_SECONDS * units))


def origin_of(url: str) -> tuple[bytes, bytes, int | None]:
    parsed = httpx.URL(url)
    return parsed.raw_scheme, parsed.raw_host, parsed.port


def _origin(scheme: bytes, host: bytes, port: int | None) -> httpcore.Origin:
    return httpcore.URL(scheme=scheme, host=host, port=port, target=b"/").origin


def _forwarding_proxy(line: Line) -> Address | None:
    """The proxy, if it takes whole requests. An HTTP proxy tunnels only what is encrypted."""
    is_plain = line.origin[0] == b"http"
    return line.proxy if is_plain and line.proxy and line.proxy.base.startswith("http") else None


def _outgoing(request: Request, forwarder: Address | None) -> httpcore.Request:
    headers = [(n.encode(), v.encode(errors="surrogateescape")) for n, v in request.headers]
    built = httpx.Request(request.method, request.url, headers=headers, content=request.body)
    url = built.url
    if url.userinfo:
        built = next(httpx.BasicAuth(url.username, url.password).auth_flow(built))
    target, headers = url.raw_path, built.headers.raw
    if forwarder:
        target = b"http://" + url.netloc + target
        if "proxy-authorization" not in built.headers:
            headers = login_headers(forwarder) + headers
    place = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=target)
    return httpcore.Request(built.method, place, headers=headers, content=request.body)
