import asyncio
import contextlib

import pytest

from engine.base.addresses import parse_proxy
from engine.net.exchange import Request
from engine.net.transport import Route, Transport
from tests.support.services import Services


@contextlib.asynccontextmanager
async def scripted_proxy(answers, then_port=None):
    """Gives one answer to each message. Then it relays to `then_port`, or hangs up."""
    heard = []

    async def relay(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)

    async def serve(reader, writer):
        with contextlib.closing(writer):
            for answer in answers:
                heard.append(await reader.read(65536))
                writer.write(answer)
            if then_port:
                back, forth = await asyncio.open_connection("127.0.0.1", then_port)
                await asyncio.gather(relay(reader, forth), relay(back, writer))

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield server.sockets[0].getsockname()[1], heard
        await asyncio.sleep(0.05)


async def send(url, proxy, certificate):
    route = Route(parse_proxy(proxy), ca_file=str(certificate))
    return await Transport({}).send(Request("GET", url), route, 10)


async def test_https_is_tunnelled_and_only_the_proxy_gets_its_login(certificate):
    with Services(certificate) as server:
        async with scripted_proxy([b"HTTP/1.1 200 OK\r\n\r\n"], server.server_port) as (
            port,
            heard,
        ):
            got = await send(f"{server.url}/searxng", f"ann:word@127.0.0.1:{port}", certificate)
        assert (got.status, got.fault) == (200, None)
        assert heard[0].startswith(f"CONNECT {server.url.removeprefix('https://')} ".encode())
        assert b"Proxy-Authorization: Basic YW5uOndvcmQ=" in heard[0]
        assert "Proxy-Authorization" not in server.seen[0].headers


@pytest.mark.parametrize(
    ("scheme", "answers", "said"),
    [
        ("http", [b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n"], "407 Who"),
        ("socks5", [b"\x05\xff"], "takes no password"),
        ("socks5", [b"\x05\x02", b"\x01\x01"], "Invalid username/password"),
        ("socks5", [b"\x05\x02", b"\x01\x00", b"\x05\x05\x00\x01" + bytes(6)], "refused"),
        ("socks5", [b"nonsense"], "Malformed"),
    ],
)
async def test_a_refused_tunnel_is_the_proxys_fault(certificate, scheme, answers, said):
    async with scripted_proxy(answers) as (port, _):
        got = await send("https://a.test/", f"{scheme}://ann:word@127.0.0.1:{port}", certificate)
    assert got.fault.kind == "proxy" and said in got.fault.detail
