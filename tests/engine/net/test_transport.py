import contextlib
import gzip
import os
import socket

import pytest

from engine.core import Engine
from engine.model.query import Query
from tests.support.proxy import Proxy
from tests.support.services import Reply, Services, fixture, free_port

RESULTS = fixture("wikipedia", "results")
GZIP = {"Content-Encoding": "gzip"}


@pytest.mark.parametrize(
    ("reply", "verdict", "rule"),
    [
        (Reply(gzip.compress(RESULTS.body), headers=GZIP), "results", "search-list"),
        (Reply(gzip.compress(bytes(60_000_000), 1), headers=GZIP), "unreadable", "too-large"),
        (Reply(b" " * 5_000_001), "unreadable", "too-large"),
        (Reply(b"not gzip at all", headers=GZIP), "unreadable", "encoding"),
        (Reply(gzip.compress(RESULTS.body)[:-30], headers=GZIP), "network", "cut-off"),
        (RESULTS.but(breaks="cut-off"), "network", "cut-off"),
        (RESULTS.but(breaks="reset"), "network", "cut-off"),
    ],
)
async def test_a_damaged_or_huge_reply(search, services, reply, verdict, rule):
    services.serve("wikipedia", reply)
    [attempt] = (await search("a", "wikipedia")).attempts
    assert (attempt.verdict, attempt.reading.rule) == (verdict, rule)
    assert len(attempt.exchanges[0].body) <= 5_000_000


async def test_the_deadline_covers_a_reply_that_keeps_dripping(search, services, make_engine):
    services.serve("wikipedia", RESULTS.but(breaks="drip"))
    outcome = await search("a", "wikipedia", on=make_engine(deadline=0.3))
    assert outcome.attempts[0].verdict == "timeout"


async def test_refused_and_dns_are_told_apart(search, setenv, monkeypatch):
    setenv(SEARXNG_URL=f"127.0.0.1:{free_port()}")
    assert "127.0.0.1 refused the connection" in (await search()).message

    def no_such_host(*_, **__):  # a real look-up would leave the machine
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", no_such_host)
    setenv(SEARXNG_URL="search.invalid")
    assert "DNS does not know search.invalid" in (await search()).message


async def test_a_ca_file_is_trusted_for_searxng_alone(search, engine, setenv, certificate):
    with Services(certificate) as private:
        setenv(SEARXNG_URL=f"{private.url}/searxng", **private.env)
        assert (await search()).attempts[0].reading.rule == "tls"
        engine.settings_file.change({"ca-file": str(certificate)})
        assert (await search()).status == "ok"
        assert (await search("a", "wikipedia")).attempts[0].reading.rule == "tls"
        engine.settings_file.change({"ca-file": __file__})
        assert "holds no PEM certificate" in (await search("b")).message


async def test_socks5_is_given_the_host_name_and_the_login(search, engine, services, setenv):
    with Proxy(services.server_port) as proxy:
        setenv(SEARXNG_URL="http://search.invalid/searxng", SEEKPANE_PROXY_PASSWORD="p@ss word")
        engine.settings_file.change({"proxy": f"socks5://ann@127.0.0.1:{proxy.port}"})
        assert (await search()).status == "ok"
    assert (proxy.hosts, proxy.logins) == (["search.invalid"], [("ann", "p@ss word")])


@pytest.mark.parametrize("source", ["setting", "environment"])
async def test_an_http_proxy_carries_the_request(search, engine, services, setenv, source):
    with Proxy(services.server_port) as proxy:
        if source == "setting":
            engine.settings_file.change({"proxy": f"127.0.0.1:{proxy.port}"})
        else:
            setenv(ALL_PROXY=f"http://127.0.0.1:{proxy.port}")
        outcome = await search("a", "wikipedia")
    assert outcome.attempts[0].exchanges[0].proxied
    assert services.seen[0].path.startswith("http://")


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_nothing_goes_around_a_proxy_that_is_down(search, engine, services, setenv, scheme):
    setenv(NO_PROXY="*")
    engine.settings_file.change({"proxy": f"{scheme}://127.0.0.1:{free_port()}"})
    outcome = await search()
    assert {attempt.reading.rule for attempt in outcome.attempts} == {"proxy"}
    assert "offline" not in outcome.message
    assert not services.seen


async def test_cookies_are_not_sent_back(search, services):
    services.serve("wikipedia", RESULTS.but(headers={"Set-Cookie": "id=1"}))
    await search("one", "wikipedia")
    await search("two", "wikipedia")
    assert [seen.headers["Cookie"] for seen in services.seen] == [None, None]


async def test_an_engine_obeys_the_proxy_of_its_own_environment_alone(services, setenv):
    with Proxy(services.server_port) as proxy:
        own = {**os.environ, "ALL_PROXY": f"socks5://127.0.0.1:{proxy.port}"}
        setenv(HTTP_PROXY=f"http://127.0.0.1:{free_port()}")
        with contextlib.closing(Engine(own)) as engine:
            outcome = await engine.search(Query("a"), "wikipedia")
    assert (outcome.status, len(proxy.hosts)) == ("ok", 1)


@pytest.mark.parametrize("same_port", [True, False])
async def test_a_redirect_from_https_down_to_http_is_not_followed(
    search, engine, services, setenv, certificate, same_port
):
    engine.settings_file.change({"ca-file": str(certificate)})
    with Services(certificate) as secure:
        plain = secure.url.replace("https", "http") if same_port else services.url
        secure.serve(
            "searxng", Reply(status=302, headers={"Location": f"{plain}/searxng/search?q=a"})
        )
        setenv(SEARXNG_URL=f"{secure.url}/searxng")
        [attempt] = (await search()).attempts
    assert (attempt.verdict, len(attempt.exchanges), services.seen) == ("http_error", 1, [])
