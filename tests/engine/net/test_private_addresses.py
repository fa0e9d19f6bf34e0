"""What a name resolves to. The resolver and the socket are stand-ins, so all stays on loopback."""

import socket

import httpcore
import pytest

from tests.support.pages import page_reply

PUBLIC = "93.184.216.34"


@pytest.fixture
def network(services, monkeypatch):
    """Every connection goes to the test's server, and claims to have reached `connected`."""
    connect = httpcore.AnyIOBackend.connect_tcp
    services.serve("page", page_reply())

    def pretend(resolved, connected):
        async def connect_tcp(backend, host, port):
            stream = await connect(backend, "127.0.0.1", services.server_port)
            real = stream.get_extra_info
            stream.get_extra_info = lambda i: (connected, port) if i == "server_addr" else real(i)
            return stream

        answers = [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (each, 80)) for each in resolved]
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: answers)
        monkeypatch.setattr(httpcore.AnyIOBackend, "connect_tcp", connect_tcp)

    return pretend


@pytest.mark.parametrize("address", [PUBLIC, "198.18.0.7", "198.19.255.254"])
async def test_a_name_with_a_public_address_or_a_vpns_fake_one_is_read(engine, network, address):
    network([address], address)
    assert (await engine.reader.read("http://gazette.test/page")).verdict == "article"


@pytest.mark.parametrize(
    "host", ["198.18.0.7", "3323068423", "0xc6.18.7", "[::ffff:198.18.0.7]", "nas.lan"]
)
async def test_a_link_that_spells_a_fake_address_is_refused(engine, services, network, host):
    network(["198.18.0.7"], "198.18.0.7")
    page = await engine.reader.read(f"http://{host}/page")
    assert (page.verdict, services.accepted) == ("refused", 0)


@pytest.mark.parametrize("other", [PUBLIC, "198.18.0.7"])
async def test_a_name_with_any_private_address_is_not_connected_to(
    engine, services, network, other
):
    network([other, "192.168.1.9"], other)
    page = await engine.reader.read("http://gazette.test/page")
    assert (page.verdict, services.accepted) == ("refused", 0)


@pytest.mark.parametrize("connected", ["127.0.0.1", "10.0.0.9", "::1"])
async def test_a_name_that_turns_private_after_its_check_is_sent_nothing(
    engine, services, network, connected
):
    network([PUBLIC], connected)
    page = await engine.reader.read("http://gazette.test/page")
    assert (page.verdict, services.seen) == ("refused", [])
