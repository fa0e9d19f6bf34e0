import base64
from dataclasses import replace

import pytest

from engine.model.page import Page, PageVerdict, Picture
from engine.pictures.loader import LARGEST_PICTURE
from engine.pictures.own_site import is_same_site
from tests.support.proxy import Proxy
from tests.support.services import Reply

PNG = b"\x89PNG\r\n\x1a\n and its pixels"


def page_at(url):
    return Page(url, PageVerdict.ARTICLE, "extracted", "", final_url=url)


NEWS = page_at("http://www.news.example/story")


def redirect(url, **headers):
    return Reply(status=302, headers={"Location": url, **headers})


@pytest.fixture(autouse=True)
def picture(services):
    services.serve("picture", Reply(PNG))


@pytest.fixture
def proxied(services, home):
    """Leads every name to the loopback server. Call it with any further settings."""
    with Proxy(services.server_port) as proxy:

        def start(settings=""):
            home.mkdir(exist_ok=True)
            line = f'proxy = "socks5://127.0.0.1:{proxy.port}"'
            (home / "settings.toml").write_text(f"{line}\n{settings}")
            return proxy

        yield start


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("www.bbc.co.uk", "img.bbc.co.uk", True),
        ("example.org", "CDN.Example.org.:8443", True),
        ("bücher.de", "img.xn--bcher-kva.de", True),
        ("www.bbc.co.uk", "tracker.co.uk", False),
        ("ann.github.io", "bob.github.io", False),
        ("github.io", "bob.github.io", False),
        ("example.org", "example.org.tracker.net", False),
        ("example.org", "example.org@tracker.net", False),
        ("192.0.2.1", "198.51.2.1", False),
        ("", "", False),
    ],
)
def test_a_shared_suffix_does_not_make_one_site(one, other, is_same):
    assert is_same_site(f"https://{one}/", f"https://{other}/a.png") is is_same


@pytest.mark.parametrize(
    ("setting", "loaded"),
    [
        ("", ["img.news.example"]),
        ('pictures = "all"', ["img.news.example", "ads.example"]),
        ('pictures = "none"', []),
    ],
)
async def test_the_setting_says_which_pictures_load_unasked(engine, proxied, setting, loaded):
    proxy = proxied(setting)
    for host in ("img.news.example", "ads.example"):
        picture = Picture(f"http://{host}/picture")
        fetched = await engine.pictures.fetch(NEWS, picture)
        assert await engine.pictures.loads_by_itself(NEWS, picture) is (host in loaded)
        assert (fetched.data, fetched.needs_click) == (
            (PNG, False) if host in loaded else (b"", True)
        )
    assert proxy.hosts == loaded


async def test_a_redirect_to_another_site_waits_for_a_click(engine, services, proxied):
    proxy, picture = proxied(), Picture("http://www.news.example/moved")
    services.serve("moved", redirect("http://ads.example/picture"))
    waiting = await engine.pictures.fetch(NEWS, picture)
    assert waiting.needs_click and "ads.example" in waiting.reason
    assert proxy.hosts == ["www.news.example"]
    assert (await engine.pictures.fetch(NEWS, picture, asked=True)).data == PNG


async def test_no_cookie_or_referrer_is_sent_and_no_avif_is_asked_for(engine, services, proxied):
    proxied()
    services.serve("moved", redirect("/picture", **{"Set-Cookie": "id=7"}))
    await engine.pictures.fetch(NEWS, Picture("http://www.news.example/moved"))
    [seen] = services.asked("picture")
    assert (seen.headers["Cookie"], seen.headers["Referer"]) == (None, None)
    assert "avif" not in seen.headers["Accept"]


async def test_only_a_private_page_loads_from_its_private_host(engine, services):
    picture, own = Picture(f"{services.url}/picture"), page_at(f"{services.url}/page")
    for page in (NEWS, replace(own, url="saved.html")):
        refused = await engine.pictures.fetch(page, picture, asked=True, typed=True)
        assert "private address" in refused.reason
    assert not services.asked()
    assert (await engine.pictures.fetch(own, picture))[:2] == (PNG, "png")


async def test_a_redirect_to_another_private_host_is_refused(engine, services):
    services.serve("moved", redirect(f"http://localhost:{services.server_port}/picture"))
    own, picture = page_at(f"{services.url}/page"), Picture(f"{services.url}/moved")
    assert "private address" in (await engine.pictures.fetch(own, picture, asked=True)).reason
    assert not services.asked("picture")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply(PNG, 404), "HTTP 404"),
        (Reply(PNG + bytes(LARGEST_PICTURE)), "10 MB"),
        (Reply(PNG * 100, breaks="cut-off"), "cut short"),
        (Reply(b"<html>Log in</html>", headers={"Content-Type": "image/png"}), "not a whole PNG"),
        (Reply(b"\0\0\0\x1cftypavif"), "not a whole PNG"),
    ],
    ids=["missing", "large", "cut", "html", "avif"],
)
async def test_a_bad_reply_gives_a_reason_and_no_bytes(engine, services, reply, reason):
    services.serve("picture", reply)
    fetched = await engine.pictures.fetch(page_at(services.url), Picture(f"{services.url}/picture"))
    assert not fetched.data and reason in fetched.reason


async def test_a_kept_or_embedded_picture_needs_no_request(engine, proxied):
    proxy, kept = proxied('pictures = "none"'), "http://ads.example/picture"
    page = replace(NEWS, pictures={kept: PNG})
    for url in (kept, f"data:image/png;base64,{base64.b64encode(PNG).decode().rstrip('=')}"):
        assert (await engine.pictures.fetch(page, Picture(url))).data == PNG
    drawing = Picture("data:image/svg+xml,%3Csvg%3E%3Cimage href='/a.png'/%3E%3C/svg%3E")
    assert (await engine.pictures.fetch(page, drawing))[:2] == (b"<svg><image/></svg>", "svg")
    assert not proxy.hosts


@pytest.mark.parametrize("url", ["", "file:///a.png", "data:image/png;base64,A", "data:"])
async def test_a_link_that_holds_no_picture_gives_a_reason(engine, url):
    fetched = await engine.pictures.fetch(NEWS, Picture(url), asked=True)
    assert fetched.reason and not fetched.data
