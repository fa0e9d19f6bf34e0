"""What each hop of a fetch is told. A proxy on loopback stands in for every host."""

import asyncio
import base64
import re
import sys

import pytest

from engine.asking.fetcher import Fetcher, Wanted
from engine.config.settings import Settings
from engine.config.snapshot import Config
from engine.net.transport import Transport
from tests.support.pages import PROSE, page_reply
from tests.support.proxy import Proxy
from tests.support.services import Reply, Services

COOKIE = "PLANTED-0123456789"
CONTACT = "ann@example.org"
PASSWORD = "PLANTED-pass-1"


@pytest.fixture(autouse=True)
def proxy(services, setenv):
    services.serve("page", page_reply())
    with Proxy(services.server_port) as server:
        setenv(ALL_PROXY=f"socks5://127.0.0.1:{server.port}")
        yield server


def redirect(target, cookie=None):
    return Reply(status=302, headers={"Location": target, "Set-Cookie": cookie})


@pytest.mark.parametrize("location", ["b?u=https://a.example/", "?u=http://a", "/page?x://y"])
async def test_a_relative_redirect_that_holds_an_address_is_followed(engine, services, location):
    services.serve("page", lambda s: redirect(location) if s.path == "/page/a" else page_reply())
    page = await engine.reader.read("http://gazette.test/page/a")
    assert page.is_article and page.final_url.endswith(location)


async def test_a_cookie_lasts_for_one_read_and_is_kept_nowhere(engine, services, home):
    def gate(seen):
        if cookie := seen.headers["Cookie"]:
            return page_reply(f"{PROSE}<p>You are visitor {cookie}, and very welcome.</p>")
        return redirect(f"/page?sid={COOKIE}", f"id={COOKIE}")

    services.serve("page", gate)
    for _ in range(2):
        page = await engine.reader.read("http://gazette.test/page", fresh=True)
        assert page.is_article and COOKIE not in page.text + page.final_url
    assert [each.headers["Cookie"] for each in services.seen] == [None, f"id={COOKIE}"] * 2
    shown = [(e.request.url, e.request.headers, e.headers, e.body) for e in page.exchanges]
    stored = await engine.database.read(lambda db: db.execute("SELECT * FROM cache").fetchall())
    cached = await engine.reader.read("http://gazette.test/page")
    assert cached.cached and COOKIE not in f"{shown}{stored}{cached.text}"


async def test_a_cookie_that_holds_the_pages_own_address_spoils_no_link(engine, services):
    url = "http://gazette.test/page/1234567890"
    services.serve("hop", redirect(url, "seen=1234567890; Path=/"))
    assert (await engine.reader.read("http://gazette.test/hop")).final_url == url
    assert services.seen[1].headers["Cookie"] == "seen=1234567890"


@pytest.mark.parametrize(
    ("setter", "attributes", "target", "is_sent"),
    [
        ("gazette.test", "", "gazette.test", True),
        ("login.gazette.test", "; Domain=gazette.test", "www.gazette.test", True),
        ("gazette.test", "", "www.gazette.test", False),
        ("gazette.test", "", "other.test", False),
        ("gazette.test", "; Domain=other.test", "other.test", False),
        ("gazette.test", "; Domain=gazette.test", "notgazette.test", False),
        ("gazette.test", "; Domain=test", "other.test", False),
        ("gazette.co.uk", "; Domain=co.uk", "other.co.uk", False),
        ("gazette.test", "; Secure", "gazette.test", False),
        ("gazette.test", "; Path=/hop", "gazette.test", False),
        ("gazette.test", "; Max-Age=0", "gazette.test", False),
    ],
)
async def test_a_cookie_goes_only_to_its_own_site(
    engine, services, setter, attributes, target, is_sent
):
    services.serve("hop", redirect(f"http://{target}/page", f"id=1{attributes}"))
    assert (await engine.reader.read(f"http://{setter}/hop")).is_article
    assert services.seen[1].headers["Cookie"] == ("id=1" if is_sent else None)


@pytest.mark.parametrize("cookie", ["", "=", ";;", "é=ü", 'a="b', "a=b; Expires=x; Max-Age=y"])
async def test_an_odd_cookie_does_not_stop_a_read(engine, services, cookie):
    services.serve("hop", redirect("/page", cookie))
    assert (await engine.reader.read("http://gazette.test/hop")).is_article


async def test_the_contact_goes_to_wikimedias_hosts_alone_at_each_hop(services, proxy):
    hosts = {
        "short.test": False,
        "en.wikipedia.org": True,
        "notwikipedia.org": False,
        "upload.wikimedia.org": True,
        "wikipedia.org.other.test": False,
        "FR.Wiktionary.org.": True,
    }
    later = iter(list(hosts)[1:])
    services.serve(
        "hop", lambda _: redirect(f"http://{h}/hop") if (h := next(later, "")) else Reply()
    )
    transport = Transport({"ALL_PROXY": f"socks5://127.0.0.1:{proxy.port}"})
    wanted = Wanted(accept="*/*", largest=1000, deadline=10)
    config = Config(settings=Settings(wikipedia_contact=CONTACT))
    await Fetcher(transport, None).fetch("http://short.test/hop", wanted, config)
    assert [CONTACT in str(each.headers) for each in services.seen] == list(hosts.values())


@pytest.mark.parametrize(
    ("backend", "filters", "then"),
    [
        ("wikipedia", {}, "results"),
        ("commons", {"type": "images"}, "results"),
        ("mwmbl", {}, "resting"),
    ],
)
async def test_a_new_contact_ends_wikimedias_rests_alone(
    engine, search, services, backend, filters, then
):
    async def verdict():
        return (await search("a", backend, filters=filters)).attempts[0].verdict

    services.serve(backend, Reply(status=429))
    assert [await verdict(), await verdict()] == ["rate_limited", "resting"]
    services.serve(backend, "results")
    engine.settings_file.change({"wikipedia-contact": CONTACT})
    assert await verdict() == then


@pytest.mark.parametrize("status", [200, 407])
@pytest.mark.parametrize("source", ["setting", "environment"])
async def test_the_proxys_password_is_masked_in_a_page(
    engine, services, setenv, proxy, source, status
):
    if source == "setting":
        setenv(SEEKPANE_PROXY_PASSWORD=PASSWORD)
        engine.settings_file.change({"proxy": f"http://anne@127.0.0.1:{proxy.port}"})
    else:
        setenv(ALL_PROXY=f"http://anne:{PASSWORD}@127.0.0.1:{proxy.port}")
    login = base64.b64encode(f"anne:{PASSWORD}".encode()).decode()
    services.serve("page", page_reply(f"<p>Bad login {PASSWORD} {login}</p>{PROSE}", status=status))
    page = await engine.reader.read("http://gazette.test/page")
    assert services.seen[0].headers["Proxy-Authorization"] == f"Basic {login}"
    shown = f"{page.message} {page.evidence} {page.exchanges[0].text}"
    assert "[hidden]" in shown and PASSWORD not in shown and login.rstrip("=") not in shown
    assert PASSWORD not in page.text


async def test_the_proxys_password_is_masked_when_it_refuses_a_tunnel(engine, setenv):
    async def refuse(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(f"HTTP/1.1 407 Not {PASSWORD}\r\nContent-Length: 0\r\n\r\n".encode())
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as server:
        setenv(ALL_PROXY=f"http://anne:{PASSWORD}@127.0.0.1:{server.sockets[0].getsockname()[1]}")
        page = await engine.reader.read("https://gazette.test/page")
    assert "407 Not [hidden]" in page.message
    assert PASSWORD not in f"{page.evidence} {page.exchanges[0].fault}"


@pytest.mark.skipif(sys.platform != "linux", reason="the refusal is in OpenSSL's words")
async def test_the_ca_file_vouches_for_no_public_page(engine, proxy, certificate):
    engine.settings_file.change({"ca-file": str(certificate)})
    with Services(certificate) as secure:
        proxy.target_port = secure.server_port
        secure.serve("page", page_reply())
        own = await engine.reader.read(f"{secure.url}/page", typed=True)
        public = await engine.reader.read("https://gazette.test/page", typed=True)
    assert own.is_article and re.search("self.signed certificate", public.message)


async def test_a_page_whose_refresh_names_a_broken_address_is_read_as_it_is(engine, services):
    head = '<meta http-equiv="refresh" content="0; url=http://[broken/">'
    services.serve("page", page_reply(PROSE, "Harbour reopens", head))
    page = await engine.reader.read("http://gazette.test/page")
    assert page.is_article and len(services.seen) == 1
