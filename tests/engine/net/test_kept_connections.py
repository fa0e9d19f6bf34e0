import asyncio
import os
import sys
import threading
import time

import pytest

from engine.model.query import Query
from engine.net import connection, kept
from tests.support.proxy import Proxy
from tests.support.services import Reply, Services, fixture, free_port, make_certificate

GOOD = fixture("searxng", "results")


async def until(condition):
    async with asyncio.timeout(15):
        while not condition():
            await asyncio.sleep(0.005)


@pytest.fixture(params=["http", "https"])
def server(request, certificate, setenv):
    with Services(certificate if request.param == "https" else None) as own:
        setenv(SEARXNG_URL=f"{own.url}/searxng", SSL_CERT_FILE=str(certificate))
        yield own


@pytest.fixture
async def engine(make_engine):
    made = make_engine()
    made.connections.switch(on=True)
    yield made
    made.connections.drop()
    await until(lambda: len(asyncio.all_tasks()) == 1)


@pytest.fixture
def ask(search):
    async def run(plan="searxng", **options):
        return (await search(plan=plan, fresh=True, **options)).attempts[0].verdict

    return run


async def type_ahead(engine, text="asy", plan="auto"):
    await engine.searcher.connect_early(Query(text), plan)


async def test_searches_share_a_connection_and_no_cookie(server, ask):
    server.serve("searxng", GOOD.but(headers={"Set-Cookie": "id=1; Path=/"}))
    assert [await ask() for _ in range(3)] == ["results"] * 3
    assert server.accepted == 1 and not any("Cookie" in each.headers for each in server.seen)


async def test_an_engine_that_was_not_told_to_keeps_none(server, make_engine, ask):
    await ask(on=make_engine())
    await until(lambda: not server.connections)


async def test_an_early_connection_carries_nothing_until_the_search_uses_it(server, engine, ask):
    for _ in range(3):
        await type_ahead(engine)
    await until(lambda: server.connections)
    await asyncio.sleep(0.2)  # for TLS's tickets to arrive, which must not look like a hang-up
    assert not server.seen
    assert await ask() == "results" and server.accepted == 1


async def test_a_search_waits_for_the_connection_that_is_being_opened(server, engine, ask):
    await type_ahead(engine)
    assert await ask() == "results" and server.accepted == 1


async def test_an_early_connection_goes_through_the_proxy(server, engine, ask, setenv):
    with Proxy(server.server_port) as proxy:
        setenv(ALL_PROXY=f"socks5://ann:secret-word@127.0.0.1:{proxy.port}")
        await type_ahead(engine)
        await until(lambda: server.connections)
        assert proxy.logins == [("ann", "secret-word")] and not server.seen
        assert await ask() == "results" and len(proxy.hosts) == server.accepted == 1
        server.drop_connections()


async def test_none_is_opened_for_a_rest_a_setting_a_link_or_a_phone(server, engine, ask):
    for text in ("!g asy", "!phone asy"):
        await type_ahead(engine, text)
    engine.settings_file.change({"connect-early": False})
    await type_ahead(engine)
    assert not engine.connections
    engine.settings_file.change({"connect-early": True})
    server.serve("searxng", Reply(status=429))
    assert await ask() == "rate_limited"
    engine.connections.drop()
    await type_ahead(engine)
    assert not engine.connections


async def test_an_early_connection_that_failed_leaves_the_verdict_to_the_search(
    engine, ask, setenv
):
    setenv(SEARXNG_URL=f"http://127.0.0.1:{free_port()}")
    await type_ahead(engine)
    assert await ask() == "network"


@pytest.mark.parametrize("early", [False, True])
@pytest.mark.parametrize("last_words", [b"", b"HTTP/1.1 408 Idle\r\nContent-Length: 0\r\n\r\n"])
async def test_a_connection_dropped_while_idle_is_no_failure(
    server, engine, ask, early, last_words
):
    await (type_ahead(engine) if early else ask())
    await until(lambda: server.connections)
    await asyncio.sleep(0.2)
    server.drop_connections(last_words * server.url.startswith("http:"))
    await asyncio.sleep(0.1)
    assert await ask() == "results" and server.accepted == 2


async def test_one_dropped_as_the_request_arrives_is_opened_again_and_only_once(server, ask):
    await ask()
    old = server.seen[0].connection
    server.serve("searxng", lambda seen: GOOD.but(breaks="reset" if seen.connection == old else ""))
    assert await ask() == "results" and len(server.seen) == 3
    server.serve("searxng", GOOD.but(breaks="reset"))
    assert await ask() == "network" and len(server.seen) == 5
    assert await ask() == "network" and len(server.seen) == 6  # a new one is not tried twice


async def test_a_private_search_neither_uses_nor_leaves_one(server, ask):
    for private in (False, True, True, False):
        await ask(private=private)
    first, second, third, fourth = (each.connection for each in server.seen)
    assert first == fourth and len({first, second, third}) == 3
    await until(lambda: list(server.connections) == [first])


async def test_one_that_is_in_use_when_they_are_dropped_is_not_kept(server, engine, ask):
    server.serve("searxng", GOOD.but(gate=(gate := threading.Event())))
    asking = asyncio.create_task(ask())
    await until(lambda: server.seen)
    engine.connections.drop()
    gate.set()
    assert await asking == "results"
    await until(lambda: not server.connections)


@pytest.mark.parametrize("change", ["proxy", "key"])
async def test_another_proxy_or_key_drops_it(tavily, services, ask, setenv, change):
    with Proxy(services.server_port) as proxy:
        await ask("tavily")
        if change == "proxy":
            setenv(ALL_PROXY=f"socks5://127.0.0.1:{proxy.port}")
        else:
            setenv(TAVILY_API_KEY="tvly-another-key")
        assert await ask("tavily") == "results"
        old, new = (each.connection for each in services.seen)
        await until(lambda: old != new and list(services.connections) == [new])
        services.drop_connections()


async def test_a_certificate_that_is_no_longer_trusted_is_not_used_on(
    certificate, engine, ask, setenv, tmp_path
):
    with Services(certificate) as server:
        setenv(SEARXNG_URL=f"{server.url}/searxng")
        (mine := tmp_path / "ca.pem").write_bytes(certificate.read_bytes())
        engine.settings_file.change({"ca-file": str(mine)})
        assert await ask() == "results"
        mine.write_bytes(make_certificate(tmp_path).read_bytes())
        os.utime(mine, (1, 1))
        assert await ask() == "network" and len(server.seen) == 1


async def test_it_is_kept_for_a_minute_and_not_over_a_nights_sleep(server, ask, monkeypatch):
    now = time.time
    await ask()
    for later, connections in ((60, 1), (8 * 3600, 2)):
        monkeypatch.setattr(time, "time", lambda later=later: now() + later)
        assert await ask() == "results" and server.accepted == connections


async def test_an_unused_one_is_closed_in_the_end(server, ask, monkeypatch):
    monkeypatch.setattr(kept, "KEPT_SECONDS", 0.1)
    await ask()
    await until(lambda: not server.connections)


async def test_searches_cancelled_at_every_step_leave_nothing_behind(server, engine, ask):
    for step in range(120):
        if step % 2:
            engine.connections.drop()
        asking = asyncio.create_task(ask())
        await asyncio.sleep(step / 6000)
        asking.cancel()
        await asyncio.wait([asking])
    server.serve("searxng", "empty")  # so that a reply left on a connection would be noticed
    assert await ask() == "empty"
    engine.connections.drop()
    await until(lambda: not server.connections)


@pytest.mark.skipif(sys.platform != "linux", reason="the packets are lost by a Linux socket filter")
@pytest.mark.parametrize("early", [False, True])
async def test_a_connection_that_a_router_forgot_is_no_failure(
    server, engine, ask, monkeypatch, early
):
    monkeypatch.setattr(connection, "RECEIPT_SECONDS", 0.3)
    await (type_ahead(engine) if early else ask())
    await until(lambda: server.connections)
    await asyncio.sleep(0.2)
    server.forget_connections()
    assert await ask() == "results"
    assert (server.accepted, len(server.seen)) == (2, 1 if early else 2)


async def test_a_slow_answer_on_a_kept_connection_is_not_asked_for_twice(server, ask, monkeypatch):
    monkeypatch.setattr(connection, "RECEIPT_SECONDS", 0.3)
    await ask()
    server.serve("searxng", GOOD.but(delay=1.2))
    assert await ask() == "results"
    assert (server.accepted, len(server.seen)) == (1, 2)
