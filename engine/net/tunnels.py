"""Asks an HTTP or SOCKS5 proxy for a tunnel to a server.

WORKAROUND: httpcore opens a tunnel only while it sends a request, so it cannot connect early.
"""

import base64
from typing import Any

import httpcore
from socksio import socks5

from engine.base.addresses import Address


def login_headers(proxy: Address) -> list[tuple[bytes, bytes]]:
    login = base64.b64encode(f"{proxy.user}:{proxy.password}".encode())
    return [(b"Proxy-Authorization", b"Basic " + login)] if proxy.user else []


async def http_tunnel(
    stream: httpcore.AsyncNetworkStream, proxy: Address, server: httpcore.Origin
) -> None:
    target = (b"[%b]:%d" if b":" in server.host else b"%b:%d") % (server.host, server.port)
    url = httpcore.URL(scheme=server.scheme, host=server.host, port=server.port, target=target)
    headers = [(b"Host", target), (b"Accept", b"*/*"), *login_headers(proxy)]
    request = httpcore.Request("CONNECT", url, headers=headers)
    reply = await httpcore.AsyncHTTP11Connection(server, stream).handle_async_request(request)
    if not 200 <= reply.status < 300:
        reason = reply.extensions["reason_phrase"].decode("ascii", errors="ignore")
        raise httpcore.ProxyError(f"{reply.status} {reason}")


async def socks_tunnel(
    stream: httpcore.AsyncNetworkStream, proxy: Address, server: httpcore.Origin
) -> None:
    """Opens the tunnel by the server's name, so that the local DNS never hears of it."""
    socks, methods = socks5.SOCKS5Connection(), socks5.SOCKS5AuthMethod

    async def ask(message: Any) -> Any:
        socks.send(message)
        await stream.write(socks.data_to_send())
        return socks.receive_data(await stream.read(4096))

    method = methods.USERNAME_PASSWORD if proxy.user else methods.NO_AUTH_REQUIRED
    if (await ask(socks5.SOCKS5AuthMethodsRequest([method]))).method != method:
        raise httpcore.ProxyError("it takes no password" if proxy.user else "it wants a password")
    login = socks5.SOCKS5UsernamePasswordRequest(proxy.user.encode(), proxy.password.encode())
    if proxy.user and not (await ask(login)).success:
        raise httpcore.ProxyError("Invalid username/password")
    place = (server.host.decode(), server.port)
    reply = await ask(socks5.SOCKS5CommandRequest.from_address(socks5.SOCKS5Command.CONNECT, place))
    if reply.reply_code != socks5.SOCKS5ReplyCode.SUCCEEDED:
        reason = reply.reply_code.name.replace("_", " ").capitalize()
        raise httpcore.ProxyError(f"Proxy Server could not connect: {reason}.")
