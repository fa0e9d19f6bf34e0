"""Whether a page loaded, asked of a real Chromium behind a simulated phone."""

import asyncio
import contextlib
import threading
from dataclasses import replace

import pytest

from engine.asking.log import AdbCommand
from engine.phone.courier import PushOptions
from engine.phone.targets import link_target
from tests.support.desktop import until
from tests.support.phone import DEVTOOLS, FIREFOX
from tests.support.services import free_port

SHOP = "http://a.example/shop"
SECRET = f"{SHOP}/x?title=PLANTED"


@pytest.fixture
def browser(chromium):
    return chromium()


@pytest.fixture
def phone(adb, browser):
    return adb.attach(browsers={DEVTOOLS: browser})


@pytest.fixture
def push(engine):
    async def push(link, wait=30):
        options = PushOptions(check=True, remember=lambda: True, wait=wait)
        [delivery] = await engine.courier.push_named([], link_target(link), options)
        assert "PLANTED" not in repr(delivery)
        return delivery.page

    # A busy machine must not pass for a browser that does not answer.
    engine.fleet.deadlines = replace(engine.fleet.deadlines, before_push=20, browser=5)
    return push


async def test_the_log_of_sends_says_what_became_of_the_page(engine, phone, push):
    for name in ("cart", "missing"):
        await push(f"{SHOP}/{name}")
    logged = [each.outcome for each in await engine.courier.sends.latest()]
    assert logged == ["page_failed", "loaded"]


async def test_each_way_that_a_load_ends(phone, push):
    other_site = "http://b.example/shop/cart"
    for link, wanted in {
        f"{SHOP}/cart": ("loaded", "Cart", 200, None),
        "http://A.example:80/shop/x?title=é+<b>#top": ("loaded", "é <b>", 200, None),
        f"{SHOP}/slow": ("loaded", "Slow", 200, None),
        f"{SHOP}/missing": ("failed", "Not found", 404, "HTTP 404"),
        f"{SHOP}/broken": ("failed", None, 500, "HTTP 500"),
        f"http://127.0.0.1:{free_port()}/": ("failed", None, None, "ERR_CONNECTION_REFUSED"),
        f"{SHOP}/moved?to={other_site}": ("loaded", "Cart", 200, None),
        f"{SHOP}/moved?to=missing": ("failed", "Not found", 404, "HTTP 404"),
        f"{SHOP}/script?to={other_site}": ("loaded", "Cart", 200, None),
        f"{SHOP}/later?to=missing": ("failed", "Not found", 404, "HTTP 404"),
        f"{SHOP}/later?to=%23top": ("loaded", "Leaving", 200, None),
        f"{SHOP}/script?to=missing": ("failed", "Not found", 404, "HTTP 404"),
    }.items():
        page = await push(link)
        assert (page.state, page.title, page.http_status, page.error) == wanted, link
        assert other_site not in link or page.url == other_site


@pytest.mark.parametrize("name", ["silent", "endless"])
async def test_a_page_that_has_not_finished_is_loading(phone, push, name):
    assert (await push(f"{SHOP}/{name}", wait=4)).state == "loading"


async def test_an_old_tab_on_the_same_link_proves_nothing(phone, browser, push, services):
    browser.load(f"{SHOP}/cart")
    phone.on_link = lambda link: None
    assert (await push(f"{SHOP}/cart", wait=2)).state == "unknown"
    phone.on_link = None
    services.serve("shop", replace(services.replies["shop"](services.seen[0]), status=503))
    assert (await push(f"{SHOP}/cart")).http_status == 503


async def test_nor_does_it_when_the_browser_was_too_slow_to_list_it(phone, browser, push, engine):
    browser.load(f"{SHOP}/cart")
    phone.on_link = lambda link: None
    engine.fleet.deadlines = replace(engine.fleet.deadlines, before_push=0)
    assert (await push(f"{SHOP}/cart", wait=2)).state == "unknown"


async def test_a_tab_that_is_used_again(phone, browser, push):
    tab = browser.load(f"{SHOP}/cart")
    phone.on_link = lambda link: browser.evaluate(tab, f"setTimeout(() => location = {link!r})")
    for name, state in (("cart", "loaded"), ("moved?to=cart", "loaded"), ("missing", "failed")):
        assert (await push(f"{SHOP}/{name}")).state == state, name

    def navigate(link):
        with contextlib.suppress(OSError, StopIteration):  # it answers only once a page comes
            browser.call(tab, "Page.navigate", url=link)

    phone.on_link = lambda link: threading.Thread(target=navigate, args=[link], daemon=True).start()
    # The tab may leave two questions unanswered, for 5 s each, before it is known to be waiting.
    assert (await push(f"{SHOP}/silent", wait=15)).state == "loading"


async def test_other_tabs_are_never_taken_for_it_shown_logged_or_stored(
    phone, browser, push, engine, home
):
    browser.load(SECRET)
    phone.on_link = lambda link: browser.load(SECRET)
    assert (await push(f"{SHOP}/cart", wait=2)).state == "unknown"
    phone.on_link = lambda link: (browser.open(link), browser.load(SECRET))
    assert (await push(f"{SHOP}/moved?to=cart")).title == "Cart"
    logged = [e.subject for e in engine.log.entries if isinstance(e.subject, AdbCommand)]
    assert logged and "PLANTED" not in repr(logged) and "devtools" not in repr(logged)
    stored = b"".join(each.read_bytes() for each in home.rglob("*") if each.is_file())
    assert b"moved" in stored and b"PLANTED" not in stored


async def test_two_new_tabs_on_the_link_cannot_be_told_apart(phone, browser, push):
    phone.on_link = lambda link: (browser.load(link), browser.load(link))
    page = await push(f"{SHOP}/cart", wait=3)
    assert page.state == "unknown" and "told from the others" in page.error


async def test_a_browser_that_the_push_starts_and_a_second_one(adb, browser, chromium, push):
    phone, second = adb.attach(old=True), chromium()

    def start(link):
        phone.browsers[DEVTOOLS] = browser
        browser.open(link)

    phone.on_link = start
    assert (await push(f"{SHOP}/cart")).state == "loaded"
    phone.browsers[f"{DEVTOOLS}_8985"], phone.on_link = second, second.open
    assert (await push(f"{SHOP}/missing")).state == "failed"


async def test_a_browser_that_cannot_be_asked(adb, browser, push, engine):
    engine.fleet.deadlines = replace(engine.fleet.deadlines, browser_start=0.2)
    phone = adb.attach(browsers={"webview_devtools_remote_77": browser})
    assert "no Chrome answered" in (await push(f"{SHOP}/cart")).error
    phone.packages, phone.browsers = (FIREFOX,), {DEVTOOLS: browser}
    assert (await push(f"{SHOP}/cart")).error == "Firefox cannot be asked"


async def test_a_phone_that_is_unplugged_while_it_loads(adb, phone, push, services):
    pushing = asyncio.create_task(push(f"{SHOP}/silent"))
    await asyncio.to_thread(until, lambda: services.seen)
    adb.detach(phone)
    page = await pushing
    assert page is None or page.state == "unknown"
