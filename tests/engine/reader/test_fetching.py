"""The reader on the wire. Every address here is this test's own server on loopback."""

import gzip

import pytest

from engine.model.result import Result
from engine.reader import limits
from engine.reader.access import Access
from tests.support.pages import HTML, page_reply
from tests.support.proxy import Proxy
from tests.support.services import HANG, Reply, free_port


@pytest.fixture
def url(services):
    services.serve("page", page_reply())
    return f"{services.url}/page"


@pytest.fixture
def allowed(cli):
    assert cli("config", "set", "read-private-addresses", "true").returncode == 0


def redirect(target, **headers):
    return Reply(status=302, headers={"Location": target, **headers})


async def test_a_private_link_is_refused_before_anything_is_sent(engine, services, url):
    page = await engine.reader.read(url)
    [result] = await engine.answerer.with_passages("harbour", [Result("", url)])
    assert (page.verdict, result.page.verdict, services.seen) == ("refused", "refused", [])
    assert "read-private-addresses" in page.message


async def test_a_typed_host_may_redirect_to_itself_and_to_no_other_private_one(
    engine, services, url
):
    services.serve("same", redirect(url))
    services.serve("other", redirect(url.replace("127.0.0.1", "localhost")))
    other = f"{services.url}/other"
    assert (await engine.reader.read(other, typed=True)).verdict == "refused"
    assert not services.asked("page")
    assert (await engine.reader.read(f"{services.url}/same", typed=True)).final_url == url
    assert (await engine.reader.read(other, allow_private=True)).is_article


def test_typing_a_public_host_opens_no_private_one():
    assert not Access.TYPED_HOST.permits_private("https://example.org/", "http://nas.lan/")


async def test_a_cached_page_does_not_get_around_the_rule(engine, services, url):
    await engine.reader.read(url, typed=True)
    again = await engine.reader.read(url, typed=True)
    assert (again.cached, len(services.seen), "granite" in again.text) == (True, 1, True)
    assert (await engine.reader.read(url)).verdict == "refused"
    assert not (await engine.reader.read(url, typed=True, fresh=True)).cached


async def test_going_private_while_a_page_loads_stores_nothing(engine, services, url):
    await engine.reader.read(url, typed=True, private=lambda: bool(services.seen))
    assert not (await engine.reader.read(url, typed=True)).cached


async def test_with_no_history_nothing_is_stored(engine, cli, url):
    cli("config", "set", "history-days", "0")
    assert (await engine.reader.read(url, typed=True)).is_article
    assert await engine.database.read(lambda db: db.execute("SELECT * FROM cache").fetchall()) == []


async def test_no_referrer_or_login_is_sent_and_no_cookie_is_logged(engine, services, url):
    services.serve("hop", redirect(url, **{"Set-Cookie": "id=0123456789abc"}))
    page = await engine.reader.read(f"{services.url}/hop".replace("//", "//u:pw@"), typed=True)
    sent = {name.lower() for each in services.seen for name in each.headers}
    assert sent.isdisjoint({"referer", "authorization"})
    assert dict(page.exchanges[0].headers)["set-cookie"] == "[hidden]"
    assert "pw" not in page.url
    assert [(each.subject, each.origin) for each in engine.log.entries] == [(page, "reader")]


async def test_a_page_goes_through_the_proxy_which_resolves_its_name(
    make_engine, services, setenv, url
):
    with Proxy(services.server_port) as proxy:
        setenv(ALL_PROXY=f"socks5://127.0.0.1:{proxy.port}")
        page = await make_engine().reader.read("http://gazette.test/page")
    assert (page.verdict, proxy.hosts) == ("article", ["gazette.test"])


async def test_a_private_link_is_refused_behind_a_proxy_too(make_engine, services, setenv, url):
    with Proxy(services.server_port) as proxy:
        setenv(ALL_PROXY=f"socks5://127.0.0.1:{proxy.port}")
        page = await make_engine().reader.read("http://printer.lan/page")
    assert (page.verdict, proxy.hosts) == ("refused", [])


@pytest.mark.parametrize(
    ("reply", "verdict", "rule"),
    [
        (redirect("/page"), "http_error", "too-many-redirects"),
        (redirect("file:///nothing"), "http_error", "bad-redirect"),
        (Reply(headers={"Content-Length": 10**9}), "unreadable", "too-large"),
        (
            Reply(gzip.compress(b" " * 9_000_000), headers={**HTML, "Content-Encoding": "gzip"}),
            "unreadable",
            "too-large",
        ),
        (
            Reply(headers={"Content-Type": "video/mp4", "Content-Length": 10**9}),
            "unsupported",
            "content-type",
        ),
        (HANG, "timeout", "timeout"),
    ],
)
async def test_a_bad_reply_is_a_verdict(engine, services, url, monkeypatch, reply, verdict, rule):
    monkeypatch.setattr(limits, "FETCH_SECONDS", 0.2 if reply is HANG else 15)
    services.serve("page", reply)
    page = await engine.reader.read(url, typed=True)
    assert (page.verdict, page.rule) == (verdict, rule)


async def test_a_bad_link_is_a_verdict(engine):
    links = (
        f"http://127.0.0.1:{free_port()}/",
        "http://127.0.0.1:x/",
        "file:///nothing",
        "http://[",
    )
    pages = [await engine.reader.read(each, typed=True) for each in links]
    assert [each.verdict for each in pages] == ["network", "network", "unsupported", "unsupported"]


async def test_an_address_in_a_links_query_is_not_taken_for_a_login(engine, services):
    services.serve("page", page_reply())
    link = f"{services.url}/page?next=https://app.example&email=ann@corp.example"
    assert (await engine.reader.read(link, typed=True)).final_url == link
