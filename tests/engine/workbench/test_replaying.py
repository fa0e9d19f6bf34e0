import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.errors import UsageError
from engine.formats import har
from engine.formats.curl import as_curl
from engine.formats.curl_line import parse_curl
from engine.net.exchange import Request
from engine.workbench.request_text import edited, text_of
from tests.support.proxy import Proxy
from tests.support.services import Reply, Services

KEY = "tvly-test-key-0001"


@pytest.fixture
async def shown(tavily, search):
    """A request to Tavily as the inspector has it, with its key hidden."""
    return (await search(plan="tavily")).attempts[0].exchanges[0]


def change(request, **parts):
    return edited(request, text_of(request)._replace(**parts))


async def test_an_edited_request_gets_the_stored_key_at_its_own_address(shown, engine, services):
    request = change(shown.request, body='{"query": "other"}')
    attempt = await engine.replayer.send(request, "tavily")
    assert (attempt.backend, attempt.verdict, attempt.query.text) == ("tavily", "results", "other")
    assert services.seen[1].headers["Authorization"] == f"Bearer {KEY}"
    assert len(services.seen) == 2 and KEY not in har.export([attempt])
    assert engine.log.entries[-1].subject is attempt


async def test_our_own_curl_line_is_sent_again_with_the_key(shown, engine, services):
    line = as_curl(shown, engine.catalog["tavily"])
    await engine.replayer.send(parse_curl(line, engine.replayer.variables).request)
    first, second = services.seen
    assert (second.body, second.headers["Authorization"]) == (first.body, f"Bearer {KEY}")


@pytest.mark.parametrize("trick", ["port", "path", "backend", "host header", "login", "redirect"])
async def test_a_stored_key_goes_nowhere_else(shown, engine, services, trick):
    with Services() as other:
        for server in (other, services):
            server.serve("elsewhere", Reply(b"{}"))
        text, own = text_of(shown.request), services.url.removeprefix("http://")
        parts = {
            "port": {"address": f"{other.url}/tavily"},
            "path": {"address": f"{services.url}/elsewhere", "fields": "key = <hidden>"},
            "backend": {"address": f"{services.url}/brave"},
            "host header": {"headers": f"{text.headers}\nHost: other.example"},
            "login": {"address": other.url.replace("//", f"//{own}@") + "/tavily"},
            "redirect": {},
        }[trick]
        services.serve("tavily", Reply(status=307, headers={"Location": f"{other.url}/tavily"}))
        attempt = await engine.replayer.send(change(shown.request, **parts), "tavily")
        [seen] = services.seen[1:] + other.seen
    assert (KEY in f"{seen.path}{seen.headers}{seen.body}") == (trick == "redirect")
    assert trick == "redirect" or "Sent without Authorization" in attempt.reading.warning


async def test_cookies_and_credentials_are_sent_and_kept_nowhere(engine, services, home):
    services.serve("x", lambda seen: Reply(f"{seen.path}{seen.headers}".encode() + seen.body))
    line = (
        f"curl '{services.url}/x?access_token=PLANTED-value-1' -b sid=PLANTED-value-2 "
        "-d password=PLANTED-value-3 "
        "-H 'Authorization: Bearer PLANTED-value-4' -H 'X-CSRF-Token: PLANTED-value-5'"
    )
    attempt = await engine.replayer.send(parse_curl(line).request)
    [seen] = services.seen
    assert f"{seen.path}{seen.headers}{seen.body}".count("PLANTED") == 5
    assert "PLANTED" not in har.export([attempt]) + repr(attempt.reading)
    await engine.replayer.send(Request("GET", f"{services.url}/x"))
    assert "Cookie" not in services.seen[1].headers
    engine.close()
    assert not any(b"PLANTED" in each.read_bytes() for each in home.rglob("*") if each.is_file())


async def test_it_keeps_the_pace_of_searches(make_engine, search, services):
    engine = make_engine(pace=0.5)
    request = (await search(plan="ddg-html", on=engine)).attempts[0].exchanges[0].request
    await asyncio.gather(*(engine.replayer.send(request) for _ in range(2)))
    assert len(services.seen) == 3 and services.seen[2].at - services.seen[0].at > 0.6


async def test_it_goes_through_the_proxy(engine, services, setenv):
    with Proxy(services.server_port) as proxy:
        setenv(ALL_PROXY=f"socks5://127.0.0.1:{proxy.port}")
        attempt = await engine.replayer.send(Request("GET", "http://far.invalid/ddg-html"))
    assert proxy.hosts == ["far.invalid"] and attempt.verdict == "results"


@pytest.mark.parametrize(
    "request_",
    [
        Request("GET", "file:///etc/hostname"),
        Request("GET /", "{}"),
        Request("GET", "{}", (("A", "b\r\nC: d"),)),
    ],
)
async def test_a_request_that_http_cannot_carry_is_not_sent(engine, services, request_):
    url = request_.url.format(f"{services.url}/tavily")
    with pytest.raises(UsageError):
        await engine.replayer.send(Request(request_.method, url, request_.headers))
    assert not services.seen


@given(st.binary(max_size=20), st.text("a=&%+ 1", max_size=12).filter(bool))
def test_what_is_not_edited_is_sent_as_it_was(body, query):
    form = (("Content-Type", "application/x-www-form-urlencoded"),)
    request = Request("POST", f"https://a.example/?{query}", form, body)
    assert change(request) == request


async def test_it_neither_uses_nor_leaves_a_kept_connection(engine, search, services):
    engine.connections.switch(on=True)
    request = (await search(plan="wikipedia")).attempts[0].exchanges[0].request
    for _ in range(2):
        await engine.replayer.send(request)
    await search(plan="wikipedia", fresh=True)
    engine.connections.drop()
    first, second, third, fourth = (each.connection for each in services.seen)
    assert first == fourth and len({first, second, third}) == 3


async def test_the_ca_file_is_trusted_only_for_the_users_own_server(engine, setenv, certificate):
    engine.settings_file.change({"ca-file": str(certificate)})
    with Services(certificate) as own, Services(certificate) as other:
        setenv(SEARXNG_URL=f"{own.url}/searxng")
        mine, theirs = [
            await engine.replayer.send(Request("GET", f"{each.url}/searxng/search?q=a"), "searxng")
            for each in (own, other)
        ]
    assert (mine.verdict, theirs.reading.rule, other.seen) == ("results", "tls", [])


def test_editing_one_field_leaves_the_bytes_of_the_others():
    others = "city=M%FCnchen&pad=+x+&flag&lines=a%0D%0Ab"
    form = (("Content-Type", "application/x-www-form-urlencoded"),)
    old = Request("POST", f"https://a.example/?q=rope&{others}", form, f"q=rope&{others}".encode())
    text = text_of(old)
    text = text._replace(
        fields=text.fields.replace("rope", "a b"), body=text.body.replace("rope", "a b")
    )
    new = edited(old, text)
    assert new.url.partition("?")[2] == new.body.decode() == f"q=a+b&{others}"


async def test_a_credential_in_the_address_is_hidden_whatever_signs_its_name_has(engine, services):
    services.serve("other", Reply(b"{}"))
    attempt = await engine.replayer.send(Request("GET", f"{services.url}/other?$token=PLANTED-1"))
    assert "PLANTED" not in har.export([attempt])
